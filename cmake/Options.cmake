# What to build, and the build types. docs/building.md describes them.
include(CMakeDependentOption)

# MPFR cannot be fetched, and a machine without it should still build the command.
set(tests_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  find_package(MPFR)
  set(tests_by_default ${MPFR_FOUND})
endif()

# A browser or an iPhone has no terminal to run the command or the examples in.
set(programs_by_default ${PROJECT_IS_TOP_LEVEL})
if(EMSCRIPTEN OR IOS)
  set(programs_by_default OFF)
endif()

option(FIXSTEP_BUILD_IO "Build the scene, replay and lockstep libraries" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(FIXSTEP_BUILD_TOOLS "Build the fixstep command" ${programs_by_default} FIXSTEP_BUILD_IO OFF)
cmake_dependent_option(FIXSTEP_BUILD_NET "Build the network libraries, even without the command" OFF FIXSTEP_BUILD_IO OFF)
cmake_dependent_option(FIXSTEP_BUILD_EXAMPLES "Build the examples" ${programs_by_default} FIXSTEP_BUILD_IO OFF)
cmake_dependent_option(FIXSTEP_BUILD_NPM "Build the npm package's module" OFF "FIXSTEP_BUILD_IO;EMSCRIPTEN" OFF)
option(FIXSTEP_BUILD_TESTS "Build the tests" ${tests_by_default})
option(FIXSTEP_INSTALL "Make install rules" ${PROJECT_IS_TOP_LEVEL})
option(FIXSTEP_UNITY "Compile the files of a folder as one" ON)
option(FIXSTEP_WERROR "Treat warnings in Fixstep's own code as errors" OFF)
option(FIXSTEP_FUZZ "Build the fuzzers. Needs Clang and FIXSTEP_SANITIZE" OFF)
set(FIXSTEP_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them: address,undefined or thread")
set(FIXSTEP_HEADERS_DIR "" CACHE PATH "A folder with hwy/, nlohmann/ and xxhash.h, to use before any other copy")
set(FIXSTEP_GODOT_HEADERS "" CACHE PATH "A folder with gdextension_interface.h, to build the Godot add-on's library")

if(FIXSTEP_BUILD_TESTS AND NOT FIXSTEP_BUILD_TOOLS)
  message(FATAL_ERROR "FIXSTEP_BUILD_TESTS needs FIXSTEP_BUILD_IO and FIXSTEP_BUILD_TOOLS")
endif()

# The rest is for the top-level project to decide.
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT FIXSTEP_BUILD_TESTS)
  message(STATUS "The tests are left out: they need MPFR and -DFIXSTEP_BUILD_TESTS=ON")
endif()

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Dev, Debug or RelWithDebInfo" FORCE)
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
# The generator expression stops multi-config generators from adding a folder for the configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/bin>")

if(CMAKE_BUILD_TYPE STREQUAL "Dev" AND NOT MSVC)
  set(CMAKE_C_FLAGS_DEV "-O1")
  set(CMAKE_CXX_FLAGS_DEV "-O1 -pipe")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=mold FIXSTEP_HAVE_MOLD)
  if(FIXSTEP_HAVE_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
