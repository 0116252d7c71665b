fixstep_need_cli11()
fixstep_need_spdlog()

# What the tools, and tests of them, build on.
add_library(fixstep_tool_base INTERFACE)
target_include_directories(fixstep_tool_base INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
fixstep_link(fixstep_tool_base INTERFACE fixstep_lockstep fixstep_import fixstep_io fixstep_core fixstep_internals
             fixstep_json fixstep_cli11 fixstep_spdlog)

fixstep_find_sources(net_sources net)
if(net_sources)
  add_library(fixstep_net_tools STATIC)
  fixstep_add_sources(fixstep_net_tools ${net_sources})
  fixstep_configure(fixstep_net_tools)
  fixstep_optimize_lightly(fixstep_net_tools)
  fixstep_trace_for_fuzzing(fixstep_net_tools)
  target_link_libraries(fixstep_net_tools PUBLIC fixstep_tool_base fixstep_net)
endif()

fixstep_find_sources(cli_sources cli)
if(cli_sources)
  add_executable(fixstep_cli)
  fixstep_add_sources(fixstep_cli ${cli_sources})
  set_target_properties(fixstep_cli PROPERTIES OUTPUT_NAME fixstep)
  fixstep_configure(fixstep_cli)
  fixstep_optimize_lightly(fixstep_cli)
  fixstep_link(fixstep_cli PRIVATE fixstep_net_tools fixstep_tool_base)
endif()

add_subdirectory(bench EXCLUDE_FROM_ALL)
