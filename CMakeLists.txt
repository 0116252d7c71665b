cmake_minimum_required(VERSION 3.21)
project(fixstep VERSION 0.1.0 DESCRIPTION "Deterministic fixed-point 2D physics" LANGUAGES C CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Options)
include(Targets)
include(Dependencies)

find_package(Threads REQUIRED)
fixstep_need_highway()
fixstep_need_xxhash()

# What code needs to include the headers in src/. Users of the libraries never see it.
add_library(fixstep_internals INTERFACE)
target_include_directories(fixstep_internals INTERFACE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(fixstep_internals INTERFACE hwy::hwy fixstep_xxhash Threads::Threads)

set(FIXSTEP_CORE_FOLDERS math geometry bodies broadphase dynamics world tick)
fixstep_add_library(core FOLDERS ${FIXSTEP_CORE_FOLDERS})

if(FIXSTEP_BUILD_IO)
  fixstep_need_json()
  fixstep_add_library(io FOLDERS io PUBLIC fixstep_core PRIVATE nlohmann_json::nlohmann_json)
  fixstep_add_library(lockstep FOLDERS lockstep PUBLIC fixstep_core fixstep_io)
endif()

if(FIXSTEP_BUILD_TESTS)
  enable_testing()
endif()
if(FIXSTEP_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(FIXSTEP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(FIXSTEP_BUILD_TESTS)
  add_subdirectory(tests)
endif()
