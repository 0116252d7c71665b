# What a shared library with a C interface needs, on each platform, for a game to ship it.

# An empty source for a library that has only objects, of which Xcode's generator would make nothing.
set(fixstep_empty_source "${PROJECT_BINARY_DIR}/library.cpp")
file(CONFIGURE OUTPUT "${fixstep_empty_source}" CONTENT "// The code is in object libraries.\n")

get_property(fixstep_has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(EMSCRIPTEN OR IOS)
  set(fixstep_has_shared_libraries OFF)
endif()

function(fixstep_hold_runtime target)
  # A game ships this library, and its players may have an older C++ runtime or none. Only C crosses the boundary, so the
  # library can hold its own. Not every GCC comes with a static one, and a sanitizer brings a runtime of its own.
  if(MINGW)
    target_link_options(${target} PRIVATE -static)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT FIXSTEP_SANITIZE)
    include(CheckLinkerFlag)
    check_linker_flag(CXX "-static-libstdc++;-static-libgcc" FIXSTEP_HAVE_STATIC_RUNTIME)
    if(FIXSTEP_HAVE_STATIC_RUNTIME)
      target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
    endif()
  endif()
endfunction()

# fixstep_ship_c_library(TARGET HEADER_PATTERN...) exports only the functions that the headers declare.
function(fixstep_ship_c_library target)
  fixstep_hold_runtime(${target})

  # Devices with 16 KB pages refuse a library that is aligned for 4 KB, which is the default before NDK r28.
  if(CMAKE_SYSTEM_NAME STREQUAL "Android")
    target_link_options(${target} PRIVATE LINKER:-z,max-page-size=16384 LINKER:-z,common-page-size=16384)
  endif()

  if(WIN32)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/include/fixstep/" OUTPUT_VARIABLE patterns)
    file(GLOB headers CONFIGURE_DEPENDS ${patterns})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    set(text "")
    foreach(header IN LISTS headers)
      file(READ "${header}" part)
      string(APPEND text "${part}")
    endforeach()
    string(REGEX MATCHALL "\n[a-z][a-z0-9_* ]* fxs_[a-z0-9_]+[(]" names "${text}")
    list(TRANSFORM names REPLACE ".* (fxs_[a-z0-9_]+)[(]" "\\1")
    list(JOIN names "\n" names)
    file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${target}.def" CONTENT "EXPORTS\n${names}\n" @ONLY)
    target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${target}.def")
    set_target_properties(${target} PROPERTIES PREFIX "")
  elseif(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_fxs_*")
  else()
    # Hidden visibility alone would still export the standard library's templates.
    set(script "${PROJECT_SOURCE_DIR}/src/capi/exports.map")
    target_link_options(${target} PRIVATE "LINKER:--version-script=${script}" LINKER:--gc-sections)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS "${script}")
  endif()
endfunction()
