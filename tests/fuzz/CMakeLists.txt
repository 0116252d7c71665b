# One program holds every target, since each would compile the same headers. docs/fuzzing.md describes it.
fixstep_find_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_executable(fixstep_fuzz)
fixstep_add_sources(fixstep_fuzz ${sources})
fixstep_configure(fixstep_fuzz)
fixstep_skip_optimizer(fixstep_fuzz 1)
target_include_directories(fixstep_fuzz PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(fixstep_fuzz PRIVATE fixstep_net_tools fixstep_zlib)
target_link_options(fixstep_fuzz PRIVATE -fsanitize=fuzzer)

# The mutators know the formats, so libFuzzer need not watch comparisons.
option(FIXSTEP_FUZZ_FAST "Optimize the readers, which repays its time only in a long run" OFF)
if(FIXSTEP_FUZZ_FAST)
  foreach(reader fixstep_io fixstep_import fixstep_lockstep)
    target_compile_options(${reader} PRIVATE -O1 -fno-sanitize-coverage=trace-cmp)
  endforeach()
endif()

set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
add_test(NAME fuzz.seeds COMMAND fixstep_fuzz "--write-seeds=${seeds}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(fuzz.seeds PROPERTIES FIXTURES_SETUP fuzz_seeds)
foreach(target scene replay snapshot state network connection tiled surface)
  add_test(NAME fuzz.${target} COMMAND fixstep_fuzz --target=${target} -seed=1 -runs=300 -max_len=32768 -verbosity=0 -entropic=0
                                       "-dict=${seeds}/dictionary" "${seeds}/${target}")
  set_tests_properties(fuzz.${target} PROPERTIES FIXTURES_REQUIRED fuzz_seeds)
endforeach()
