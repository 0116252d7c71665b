# The engine as one WebAssembly module, with none of Emscripten's JavaScript: src/engine.ts instantiates it. The
# importers are a second module, made of the same objects: the linker keeps only what each one exports.
# cmake/ModuleLevels.cmake says which sources are built for speed, and which for size.

# The loops that gain from vectors are written with them, and unrolling the rest makes a step no faster.
target_compile_options(fixstep_core PRIVATE -fno-unroll-loops -fno-vectorize -fno-slp-vectorize)

# zstd's own switches for a small build.
target_compile_options(fixstep_zstd PRIVATE -Oz)
target_compile_definitions(fixstep_zstd PRIVATE HUF_FORCE_DECOMPRESS_X1 ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
                           ZSTD_NO_INLINE ZSTD_STRIP_ERROR_STRINGS)
target_compile_options(fixstep_zlib PRIVATE -Oz)
target_compile_options(fixstep_pugixml PRIVATE -Oz)

# Nothing is linked dynamically, and position-independent code would reach all data through a global.
set_target_properties(fixstep_core fixstep_io fixstep_import fixstep_lockstep fixstep_c_objects fixstep_zstd fixstep_zlib
                      fixstep_pugixml PROPERTIES POSITION_INDEPENDENT_CODE OFF)

function(fixstep_add_module target name exports)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/${exports}")
  # The linker keeps the first copy of an inline function that it meets, so the fast objects go first.
  add_executable(${target} "$<FILTER:$<TARGET_OBJECTS:fixstep_core>,INCLUDE,_O2[.]cpp>"
                 "$<FILTER:$<TARGET_OBJECTS:fixstep_core>,INCLUDE,_Os[.]cpp>" $<TARGET_OBJECTS:fixstep_c_objects>
                 runtime.cpp)
  target_link_libraries(${target} PRIVATE fixstep_lockstep fixstep_import)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .wasm LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" LINK_DEPENDS "${exports}")
  # With -Os, Emscripten runs wasm-opt on the module. A long function compresses better apart than inside its one caller.
  target_link_options(${target} PRIVATE -Os --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB
                      -sINITIAL_MEMORY=4MB "-sEXPORTED_FUNCTIONS=@${exports}" -Wl,--wrap=__cxa_rethrow_primary_exception
                      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=30)
endfunction()

fixstep_add_module(fixstep_wasm fixstep exports.txt)
fixstep_add_module(fixstep_import_wasm fixstep-import import-exports.txt)
add_custom_target(fixstep_modules)
add_dependencies(fixstep_modules fixstep_wasm fixstep_import_wasm)
