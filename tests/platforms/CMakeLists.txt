# The programs of the platform matrix, which scripts/matrix builds and runs. They need no sockets, so that
# they build for every target. docs/platforms.md describes them.

function(fixstep_add_platform_program target)
  add_executable(${target} EXCLUDE_FROM_ALL)
  fixstep_add_sources(${target} ${ARGN})
  fixstep_configure(${target})
  target_link_libraries(${target} PRIVATE fixstep_import fixstep_internals)
endfunction()

# Each runner compiles main.cpp itself: Xcode's generator cannot link a program that has only objects.
set(runner_main "${CMAKE_CURRENT_SOURCE_DIR}/runner/main.cpp")
fixstep_find_sources(runner_sources runner)
list(REMOVE_ITEM runner_sources "${runner_main}")
add_library(fixstep_platform_objects OBJECT EXCLUDE_FROM_ALL)
fixstep_add_sources(fixstep_platform_objects ${runner_sources})
fixstep_configure(fixstep_platform_objects)
target_link_libraries(fixstep_platform_objects PRIVATE fixstep_import fixstep_internals)
target_include_directories(fixstep_platform_objects PRIVATE "${PROJECT_SOURCE_DIR}/tests")

fixstep_add_platform_program(fixstep_platform "${runner_main}")
target_link_libraries(fixstep_platform PRIVATE fixstep_platform_objects)
if(EMSCRIPTEN)
  target_link_options(fixstep_platform PRIVATE -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME)
  # Emscripten writes CommonJS, where the root's package.json would have Node expect a module.
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/bin/package.json" CONTENT [[{"type": "commonjs"}]])
endif()

if(WIN32 AND TARGET fixstep_c)
  add_executable(fixstep_dll_user EXCLUDE_FROM_ALL dll_user.cpp)
  fixstep_configure(fixstep_dll_user)
  target_link_libraries(fixstep_dll_user PRIVATE fixstep::c)
endif()

if(MINGW)
  add_executable(fixstep_intrinsics EXCLUDE_FROM_ALL intrinsics.cpp)
  fixstep_configure(fixstep_intrinsics)
  target_include_directories(fixstep_intrinsics PRIVATE "${PROJECT_SOURCE_DIR}/include")
  target_compile_definitions(fixstep_intrinsics PRIVATE FIXSTEP_NO_INT128)
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

fixstep_find_sources(recorder_sources recorder)
fixstep_add_platform_program(fixstep_record_replays ${recorder_sources})
fixstep_skip_optimizer(fixstep_record_replays 1)

# Never run: the functions that the linker keeps in it are those that a replay might reach.
fixstep_add_platform_program(fixstep_verify_only "${CMAKE_CURRENT_SOURCE_DIR}/verify_only.cpp")
target_link_options(fixstep_verify_only PRIVATE LINKER:--gc-sections)

# The runner with one rounding changed: a vector that is cut to a length is rounded toward zero, not to nearest. It has
# a copy of all of src/math, so the linker never takes the library's.
set(original "${PROJECT_SOURCE_DIR}/src/math/unit.cpp")
set(changed "${CMAKE_CURRENT_BINARY_DIR}/mutant_unit.cpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
file(READ "${original}" text)
string(REPLACE "along(polar(v).direction, limit)" [[Vec{
    static_cast<int64_t>(mul_wide(polar(v).direction.x, limit) / unit_one),
    static_cast<int64_t>(mul_wide(polar(v).direction.y, limit) / unit_one)}]] text "${text}")
file(CONFIGURE OUTPUT "${changed}" CONTENT "${text}" @ONLY)
fixstep_find_sources(math_sources "${PROJECT_SOURCE_DIR}/src/math")
list(REMOVE_ITEM math_sources "${original}")
fixstep_add_platform_program(fixstep_platform_mutant "${runner_main}" ${math_sources})
target_sources(fixstep_platform_mutant PRIVATE "${changed}")
target_link_libraries(fixstep_platform_mutant PRIVATE fixstep_platform_objects)
