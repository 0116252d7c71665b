# What differs when a game adds Fixstep to its own build, and we inherit its settings.

# The game builds only the libraries that it links, unless it asks for more.
if(NOT (FIXSTEP_INSTALL OR FIXSTEP_BUILD_TOOLS OR FIXSTEP_BUILD_EXAMPLES OR FIXSTEP_BUILD_TESTS))
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
endif()

# The game's include folders may have files named as ours are, such as src/world/world.cpp or math/unit.hpp.
include_directories(BEFORE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")

# FIXSTEP_UNITY knows which files can be compiled as one. CMake's own unity build does not.
set(CMAKE_UNITY_BUILD OFF)
