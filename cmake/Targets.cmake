# How Fixstep's own targets are made. Sources are found by folder, and an empty folder makes no target.
include("${CMAKE_CURRENT_LIST_DIR}/ModuleLevels.cmake")

function(fixstep_find_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# With FIXSTEP_UNITY, the files of a folder are compiled as one, in a third of the time. A folder of src/ or tests/
# takes its subfolders with it, so that calls between them are inlined and GoogleTest is parsed once. Unlike CMake's own
# unity files, these name no absolute path, so that ccache serves any checkout. In the npm module's build, a folder
# has one for each level of optimization.
function(fixstep_add_sources target)
  set(folders "")
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" includes_itself REGEX "define HWY_TARGET_INCLUDE")
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${source}")
    fixstep_module_level(level "${path}")
    if(includes_itself OR NOT FIXSTEP_UNITY)
      target_sources(${target} PRIVATE "${source}")
      set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS ${level})
      continue()
    endif()
    cmake_path(GET path PARENT_PATH folder)
    string(REGEX REPLACE "^((src|tests)/[^/]+)/.*" "\\1" folder "${folder}")
    string(MAKE_C_IDENTIFIER "${folder}${level}" folder)
    if(NOT folder IN_LIST folders)
      list(APPEND folders ${folder})
      set(text_of_${folder} "")
      set(level_of_${folder} "${level}")
    endif()
    string(APPEND text_of_${folder} "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  foreach(folder IN LISTS folders)
    set(merged "${CMAKE_CURRENT_BINARY_DIR}/unity/${target}/${folder}.cpp")
    file(CONFIGURE OUTPUT "${merged}" CONTENT "${text_of_${folder}}" @ONLY)
    target_sources(${target} PRIVATE "${merged}")
    set_property(SOURCE "${merged}" APPEND PROPERTY COMPILE_OPTIONS ${level_of_${folder}})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  endforeach()
endfunction()

# As target_link_libraries, but passes over those of our targets that were not made.
function(fixstep_link target scope)
  foreach(library IN LISTS ARGN)
    if(TARGET ${library} OR NOT library MATCHES "^fixstep_")
      target_link_libraries(${target} ${scope} ${library})
    endif()
  endforeach()
endfunction()

# The language, warnings and sanitizers. Warnings stay private, so they never reach a game that embeds us.
function(fixstep_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /permissive- /utf-8 /bigobj $<$<BOOL:${FIXSTEP_WERROR}>:/WX>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                           -Wno-missing-field-initializers $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage -Wno-psabi>
                           $<$<BOOL:${FIXSTEP_WERROR}>:-Werror>)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)  # As /bigobj: templates make more sections than COFF holds.
  endif()
  if(FIXSTEP_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${FIXSTEP_SANITIZE} -fno-sanitize-recover=all
                           -fno-omit-frame-pointer -UNDEBUG)  # Assertions are on, whatever the build type.
    target_link_options(${target} PUBLIC -fsanitize=${FIXSTEP_SANITIZE})
  endif()
endfunction()

# GCC for Windows spills AVX registers to a stack that it has not aligned for them (GCC bug 54412). The assembler can
# make those moves unaligned. If it is too old for that, the build has only the baseline instruction set.
function(fixstep_allow_wide_vectors target)
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    include(CheckCompilerFlag)
    set(flag -Wa,-muse-unaligned-vector-move)
    check_compiler_flag(CXX ${flag} FIXSTEP_HAVE_UNALIGNED_MOVES)
    if(FIXSTEP_HAVE_UNALIGNED_MOVES)
      target_compile_options(${target} PRIVATE ${flag})
    else()
      target_compile_definitions(${target} PRIVATE HWY_COMPILE_ONLY_STATIC)
    endif()
  endif()
endfunction()

# For code that takes longer to optimize than to run. `when` is a generator condition.
function(fixstep_skip_optimizer target when)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<${when}:-O0>)
  endif()
endfunction()

# For file and network code, whose templates take minutes to optimize fully and which no step runs.
function(fixstep_optimize_lightly target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Dev>:-O0>)
  endif()
endfunction()

# Lets libFuzzer see which way a reader goes.
function(fixstep_trace_for_fuzzing target)
  if(FIXSTEP_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# A shared library, ours or a game's, can link the target, and exports none of it.
function(fixstep_make_embeddable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                        VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# fixstep_add_library(NAME FOLDERS folder... [EXCEPT subfolder] [PUBLIC library...] [PRIVATE library...]) makes
# fixstep::NAME.
function(fixstep_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXCEPT" "FOLDERS;PUBLIC;PRIVATE")
  list(TRANSFORM arg_FOLDERS PREPEND "${PROJECT_SOURCE_DIR}/src/")
  fixstep_find_sources(sources ${arg_FOLDERS})
  if(arg_EXCEPT)
    fixstep_find_sources(others "${PROJECT_SOURCE_DIR}/src/${arg_EXCEPT}")
    list(REMOVE_ITEM sources ${others})
  endif()
  if(NOT sources)
    return()
  endif()
  add_library(fixstep_${name} STATIC)
  fixstep_add_sources(fixstep_${name} ${sources})
  add_library(fixstep::${name} ALIAS fixstep_${name})
  fixstep_configure(fixstep_${name})
  fixstep_make_embeddable(fixstep_${name})
  target_include_directories(fixstep_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(fixstep_${name} PUBLIC ${arg_PUBLIC})
  # An installed library needs none of these but threads, which Install.cmake names.
  foreach(library fixstep_internals ${arg_PRIVATE})
    target_link_libraries(fixstep_${name} PRIVATE $<BUILD_INTERFACE:${library}>)
  endforeach()
endfunction()
