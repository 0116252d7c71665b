# How Fixstep's own targets are made. Sources are found by folder, and an empty folder makes no target.

function(fixstep_find_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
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
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion
                           -Wno-missing-field-initializers $<$<BOOL:${FIXSTEP_WERROR}>:-Werror>)
  endif()
  if(FIXSTEP_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=${FIXSTEP_SANITIZE} -fno-sanitize-recover=all
                           -fno-omit-frame-pointer)
    target_link_options(${target} PUBLIC -fsanitize=${FIXSTEP_SANITIZE})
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

# Parsing shared headers is half the time of a sanitizer build. The other builds go without, and so prove the includes.
function(fixstep_precompile_for_sanitizers target)
  if(FIXSTEP_SANITIZE AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_precompile_headers(${target} PRIVATE <algorithm> <atomic> <chrono> <mutex> <thread> ${ARGN})
    target_compile_options(${target} PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
  endif()
endfunction()

# fixstep_add_library(NAME FOLDERS folder... [PUBLIC library...] [PRIVATE library...]) makes fixstep::NAME.
function(fixstep_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;PUBLIC;PRIVATE")
  list(TRANSFORM arg_FOLDERS PREPEND "${PROJECT_SOURCE_DIR}/src/")
  fixstep_find_sources(sources ${arg_FOLDERS})
  if(NOT sources)
    return()
  endif()
  add_library(fixstep_${name} STATIC ${sources})
  add_library(fixstep::${name} ALIAS fixstep_${name})
  fixstep_configure(fixstep_${name})
  fixstep_precompile_for_sanitizers(fixstep_${name} "${PROJECT_SOURCE_DIR}/src/world/state.hpp")
  list(FILTER sources INCLUDE REGEX "/src/(math|geometry)/")
  set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_include_directories(fixstep_${name} PUBLIC "${PROJECT_SOURCE_DIR}/include")
  fixstep_link(fixstep_${name} PUBLIC ${arg_PUBLIC})
  fixstep_link(fixstep_${name} PRIVATE fixstep_internals ${arg_PRIVATE})
endfunction()
