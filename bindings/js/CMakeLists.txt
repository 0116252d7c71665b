# The engine as one WebAssembly module, with none of Emscripten's JavaScript: src/engine.ts instantiates it.

# The folders in which a step spends its time are built for speed, and the rest for size.
target_compile_options(fixstep_core PRIVATE -O2)
get_target_property(cold_sources fixstep_core SOURCES)
list(FILTER cold_sources INCLUDE REGEX "/src_(state|world|drivers)[.]cpp$")  # Each folder is one file: FIXSTEP_UNITY.
set_source_files_properties(${cold_sources} TARGET_DIRECTORY fixstep_core PROPERTIES COMPILE_OPTIONS -Oz)
get_target_property(side_sources fixstep_core SOURCES)
list(FILTER side_sources INCLUDE REGEX "/src_dynamics_side[.]cpp$")
set_source_files_properties(${side_sources} TARGET_DIRECTORY fixstep_core PROPERTIES COMPILE_OPTIONS -Os)
target_compile_options(fixstep_io PRIVATE -Oz)
target_compile_options(fixstep_c_objects PRIVATE -Oz)

# Nothing is linked dynamically, and position-independent code would reach all data through a global.
set_target_properties(fixstep_core fixstep_io fixstep_c_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.txt")
add_executable(fixstep_wasm $<TARGET_OBJECTS:fixstep_c_objects>)
target_link_libraries(fixstep_wasm PRIVATE fixstep_io)
set_target_properties(fixstep_wasm PROPERTIES OUTPUT_NAME fixstep SUFFIX .wasm LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" LINK_DEPENDS "${exports}")
# With -Os, Emscripten runs wasm-opt on the module.
target_link_options(fixstep_wasm PRIVATE -Os --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                    -sINITIAL_MEMORY=4MB "-sEXPORTED_FUNCTIONS=@${exports}")
