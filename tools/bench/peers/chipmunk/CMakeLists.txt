find_package(Chipmunk QUIET)
if(Chipmunk_FOUND)
  fixstep_add_peer(chipmunk Chipmunk::Chipmunk "Debug Enabled")
endif()
