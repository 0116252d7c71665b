find_package(box2d2 2.4...<3 CONFIG QUIET NAMES box2d)
if(box2d2_FOUND)
  fixstep_add_peer(box2d2 box2d::box2d "__assert_fail")
endif()
