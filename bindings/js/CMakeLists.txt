# The engine as one WebAssembly module, with none of Emscripten's JavaScript: src/engine.ts instantiates it.
find_program(FIXSTEP_NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# The folders in which a step spends its time are built for speed, and the rest for size.
target_compile_options(fixstep_core PRIVATE -O2)
get_target_property(cold_sources fixstep_core SOURCES)
list(FILTER cold_sources INCLUDE REGEX "/src_(state|world|drivers)[.]cpp$")  # Each folder is one file: FIXSTEP_UNITY.
set_source_files_properties(${cold_sources} TARGET_DIRECTORY fixstep_core PROPERTIES COMPILE_OPTIONS -Oz)
target_compile_options(fixstep_io PRIVATE -Oz)
target_compile_options(fixstep_c_objects PRIVATE -Oz)

# Nothing is linked dynamically, and position-independent code would reach all data through a global.
set_target_properties(fixstep_core fixstep_io fixstep_c_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)

file(GLOB typescript CONFIGURE_DEPENDS src/*.ts)
list(FILTER typescript EXCLUDE REGEX "/abi[.]ts$")
set(generator "${CMAKE_CURRENT_SOURCE_DIR}/tools/generate-abi.js")
add_custom_command(
  OUTPUT abi_checks.c exports.txt
  COMMAND "${FIXSTEP_NODE}" "${generator}" checks abi_checks.c
  COMMAND "${FIXSTEP_NODE}" "${generator}" exports exports.txt
  DEPENDS "${generator}" "${PROJECT_SOURCE_DIR}/include/fixstep/fixstep.h" ${typescript}
  VERBATIM)

set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.txt")
add_executable(fixstep_wasm abi_checks.c)
target_link_libraries(fixstep_wasm PRIVATE fixstep_c_static)
set_target_properties(fixstep_wasm PROPERTIES OUTPUT_NAME fixstep SUFFIX .wasm LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" LINK_DEPENDS "${exports}")
# With -O2, Emscripten runs wasm-opt on the module.
target_link_options(fixstep_wasm PRIVATE -O2 --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                    -sINITIAL_MEMORY=4MB "-sEXPORTED_FUNCTIONS=@${exports}")
