# A game of its own, outside Fixstep's build. -DFROM chooses how it gets the engine.
cmake_minimum_required(VERSION 3.21)
project(my_game LANGUAGES C CXX)

if(FROM STREQUAL "package")
  find_package(fixstep 1.0 REQUIRED)
elseif(FROM STREQUAL "git")
  include(FetchContent)
  FetchContent_Declare(fixstep GIT_REPOSITORY "${FIXSTEP_URL}" GIT_TAG "${FIXSTEP_COMMIT}")
  FetchContent_MakeAvailable(fixstep)
elseif(FROM STREQUAL "folder")
  add_subdirectory("${FIXSTEP_FOLDER}" fixstep)
else()
  message(FATAL_ERROR "FROM must be package, git or folder")
endif()

add_executable(my_game ../first_game.cpp)
target_link_libraries(my_game PRIVATE fixstep::core)

if(TARGET fixstep::lockstep)
  add_executable(my_match ../rollback.cpp)
  target_link_libraries(my_match PRIVATE fixstep::lockstep)
endif()

if(TARGET fixstep::c)
  add_executable(my_c_game ../../tests/capi/first_game.c)
  target_link_libraries(my_c_game PRIVATE fixstep::c)
endif()
