# The part that knows no engine, which tests/bench checks.
set(model_sources model.cpp outline.cpp quality.cpp)
add_library(fixstep_bench_model STATIC ${model_sources})
fixstep_configure(fixstep_bench_model)
target_include_directories(fixstep_bench_model PUBLIC "${PROJECT_SOURCE_DIR}/tools")

file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cpp)
list(REMOVE_ITEM sources ${model_sources})
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
add_executable(fixstep_bench)
fixstep_add_sources(fixstep_bench ${sources})
fixstep_configure(fixstep_bench)
fixstep_skip_optimizer(fixstep_bench $<CONFIG:Dev>)
fixstep_link(fixstep_bench PRIVATE fixstep_bench_model fixstep_net fixstep_enet fixstep_internals fixstep_cli11)

# The sizes of replays come from a game with rules, which no scene holds.
add_executable(fixstep_bench_replays replays/main.cpp stopwatch.cpp table.cpp)
fixstep_configure(fixstep_bench_replays)
target_include_directories(fixstep_bench_replays PRIVATE "${PROJECT_SOURCE_DIR}/tools")
target_link_libraries(fixstep_bench_replays PRIVATE fixstep_lockstep fixstep_internals)

# fixstep_add_peer(NAME LIBRARY TEXT), where only a build with assertions holds TEXT.
function(fixstep_add_peer name library assertion_text)
  get_target_property(file ${library} LOCATION)
  file(STRINGS "${file}" assertions REGEX "${assertion_text}" LIMIT_COUNT 1)
  set(remark "")
  if(assertions)
    set(remark ", BUILT WITH ASSERTIONS, which slow it")
  endif()
  message(STATUS "Benchmark peer ${name}: ${file}${remark}")
  add_library(fixstep_bench_${name} STATIC peer.cpp)
  fixstep_configure(fixstep_bench_${name})
  string(TOUPPER ${name} upper_name)
  target_compile_definitions(fixstep_bench_${name} PRIVATE "FIXSTEP_PEER_BUILD=\"${remark}\""
                             INTERFACE FIXSTEP_HAS_${upper_name})
  target_link_libraries(fixstep_bench_${name} PRIVATE fixstep_bench_model ${library} Threads::Threads)
  target_link_libraries(fixstep_bench PRIVATE fixstep_bench_${name})
endfunction()

# The two Box2Ds share their target and header names, so each peer is found and compiled in a folder of its own.
add_subdirectory(peers/box2d3)
add_subdirectory(peers/box2d2)
add_subdirectory(peers/chipmunk)
add_subdirectory(peers/fastfiz)
add_subdirectory(volumes)
