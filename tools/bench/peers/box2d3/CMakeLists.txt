find_package(box2d3 3.2 CONFIG QUIET NAMES box2d)
if(box2d3_FOUND)
  fixstep_add_peer(box2d3 box2d::box2d "b2InternalAssert")
endif()
