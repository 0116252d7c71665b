# The engine as one WebAssembly module, with none of Emscripten's JavaScript: src/engine.ts instantiates it.
# cmake/ModuleLevels.cmake says which sources are built for speed, and which for size.

# The loops that gain from vectors are written with them, and unrolling the rest makes a step no faster.
target_compile_options(fixstep_core PRIVATE -fno-unroll-loops -fno-vectorize -fno-slp-vectorize)

# zstd's own switches for a small build.
target_compile_options(fixstep_zstd PRIVATE -Oz)
target_compile_definitions(fixstep_zstd PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
                           ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS)
set_target_properties(fixstep_zstd PROPERTIES POSITION_INDEPENDENT_CODE OFF)

# Nothing is linked dynamically, and position-independent code would reach all data through a global.
set_target_properties(fixstep_core fixstep_io fixstep_lockstep fixstep_c_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)

set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.txt")
# The linker keeps the first copy of an inline function that it meets, so the fast objects go first.
add_executable(fixstep_wasm "$<FILTER:$<TARGET_OBJECTS:fixstep_core>,INCLUDE,_O2[.]cpp>"
               "$<FILTER:$<TARGET_OBJECTS:fixstep_core>,INCLUDE,_Os[.]cpp>" $<TARGET_OBJECTS:fixstep_c_objects>
               runtime.cpp)
target_link_libraries(fixstep_wasm PRIVATE fixstep_lockstep)
set_target_properties(fixstep_wasm PROPERTIES OUTPUT_NAME fixstep SUFFIX .wasm LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" LINK_DEPENDS "${exports}")
# With -Os, Emscripten runs wasm-opt on the module. A long function compresses better apart than inside its one caller.
target_link_options(fixstep_wasm PRIVATE -Os --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                    -sINITIAL_MEMORY=4MB "-sEXPORTED_FUNCTIONS=@${exports}" -Wl,--wrap=__cxa_rethrow_primary_exception
                    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30)
