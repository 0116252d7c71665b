# The C API: fixstep::c is shared and exports only what fixstep.h declares; fixstep::c_static is made of the same objects.
fixstep_find_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(fixstep_c_objects OBJECT)
fixstep_add_sources(fixstep_c_objects ${sources})
fixstep_configure(fixstep_c_objects)
fixstep_optimize_lightly(fixstep_c_objects)
target_link_libraries(fixstep_c_objects PRIVATE fixstep_internals fixstep_lockstep)
fixstep_make_embeddable(fixstep_c_objects)
if(NOT MSVC)
  target_compile_options(fixstep_c_objects PRIVATE -ffunction-sections -fdata-sections)
endif()

# Xcode's generator makes nothing of a library that has only objects, so each also compiles a file of its own.
set(own_file "${CMAKE_CURRENT_BINARY_DIR}/library.cpp")
file(CONFIGURE OUTPUT "${own_file}" CONTENT "// The code is in fixstep_c_objects.\n")

function(fixstep_add_c_library name kind)
  add_library(fixstep_${name} ${kind} "${own_file}" $<TARGET_OBJECTS:fixstep_c_objects>)
  add_library(fixstep::${name} ALIAS fixstep_${name})
  set_target_properties(fixstep_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(fixstep_${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(fixstep_${name} PRIVATE fixstep_lockstep)
endfunction()

fixstep_add_c_library(c_static STATIC)

get_property(has_shared_libraries GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(EMSCRIPTEN OR IOS OR NOT has_shared_libraries)
  return()
endif()

fixstep_add_c_library(c SHARED)
# The SOVERSION stays as long as the header only grows. The command is named fixstep too, hence the PDB's name.
set_target_properties(fixstep_c PROPERTIES OUTPUT_NAME fixstep SOVERSION 1 PDB_NAME fixstep_c)

# A game ships this library, and its players may have an older C++ runtime or none. Only C crosses the boundary, so the
# library can hold its own. Not every GCC comes with a static one, and a sanitizer brings a runtime of its own.
if(MINGW)
  target_link_options(fixstep_c PRIVATE -static)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND NOT FIXSTEP_SANITIZE)
  include(CheckLinkerFlag)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" FIXSTEP_HAVE_STATIC_RUNTIME)
  if(FIXSTEP_HAVE_STATIC_RUNTIME)
    target_link_options(fixstep_c PRIVATE -static-libstdc++ -static-libgcc)
  endif()
endif()

# Devices with 16 KB pages refuse a library that is aligned for 4 KB, which is the default before NDK r28.
if(CMAKE_SYSTEM_NAME STREQUAL "Android")
  target_link_options(fixstep_c PRIVATE LINKER:-z,max-page-size=16384 LINKER:-z,common-page-size=16384)
endif()

if(WIN32)
  file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/include/fixstep/*.h" "${PROJECT_SOURCE_DIR}/include/fixstep/c/*.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(text "")
  foreach(header IN LISTS headers)
    file(READ "${header}" part)
    string(APPEND text "${part}")
  endforeach()
  string(REGEX MATCHALL "\n[a-z][a-z0-9_* ]* fxs_[a-z0-9_]+[(]" names "${text}")
  list(TRANSFORM names REPLACE ".* (fxs_[a-z0-9_]+)[(]" "\\1")
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/fixstep.def" CONTENT "EXPORTS\n${names}\n" @ONLY)
  target_sources(fixstep_c PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/fixstep.def")
  set_target_properties(fixstep_c PROPERTIES PREFIX "")
elseif(APPLE)
  target_link_options(fixstep_c PRIVATE "LINKER:-exported_symbol,_fxs_*")
else()
  # Hidden visibility alone would still export the standard library's templates.
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(fixstep_c PRIVATE "LINKER:--version-script=${script}" LINKER:--gc-sections)
  set_property(TARGET fixstep_c APPEND PROPERTY LINK_DEPENDS "${script}")
endif()
