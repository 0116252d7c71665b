# The engine as one WebAssembly module, with none of Emscripten's JavaScript: src/engine.ts instantiates it.
find_program(FIXSTEP_NODE node REQUIRED NO_CMAKE_FIND_ROOT_PATH)

# The files whose time grows with the bodies and contacts of any world are built for speed, and the rest for size.
set(hot_files
    box_scan broadphase_build impact_queue integrate landing lanes_vector manifold narrow_phase push push_scalar pushers
    resting_solver)
list(JOIN hot_files "|" hot_pattern)

list(TRANSFORM FIXSTEP_CORE_FOLDERS PREPEND "${PROJECT_SOURCE_DIR}/src/" OUTPUT_VARIABLE folders)
fixstep_find_sources(hot_sources ${folders})
set(other_sources ${hot_sources})
list(FILTER hot_sources INCLUDE REGEX "/(${hot_pattern})[.]cpp$")
list(REMOVE_ITEM other_sources ${hot_sources})

add_library(fixstep_hot OBJECT)
fixstep_add_sources(fixstep_hot ${hot_sources})
fixstep_configure(fixstep_hot)
target_link_libraries(fixstep_hot PRIVATE fixstep_internals)
target_compile_options(fixstep_hot PRIVATE -Os)

set_target_properties(fixstep_core PROPERTIES SOURCES $<TARGET_OBJECTS:fixstep_hot>)
fixstep_add_sources(fixstep_core ${other_sources})

target_compile_definitions(fixstep_core PRIVATE FIXSTEP_FOR_SIZE)

# LLVM inlines almost any function that has one caller, and long functions compress badly. Scaling up all its other
# costs leaves that bonus small.
set(size_options -inline-instr-cost=1000 -inline-call-penalty=3000 -inline-threshold=1000 -vectorize-slp=false)
list(TRANSFORM size_options PREPEND "SHELL:-mllvm " OUTPUT_VARIABLE size_compile_options)
list(TRANSFORM size_options PREPEND "LINKER:-mllvm=" OUTPUT_VARIABLE size_link_options)
foreach(target fixstep_core fixstep_io fixstep_c_objects)
  target_compile_options(${target} PRIVATE -Oz -DFIXSTEP_WIDE_INLINE= ${size_compile_options})
endforeach()

foreach(target fixstep_hot fixstep_core fixstep_io fixstep_c_objects)
  target_compile_options(${target} PRIVATE -flto -fno-rtti -fno-threadsafe-statics -fno-c++-static-destructors
                         -fassume-nothrow-exception-dtor
                         "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/module/small_sort.hpp\"")
  # Nothing is linked dynamically, and position-independent code would reach all data through a global.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF CXX_VISIBILITY_PRESET hidden)
endforeach()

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
add_executable(fixstep_wasm abi_checks.c module/no_long_double.c)
target_link_libraries(fixstep_wasm PRIVATE fixstep_c_static)
set_target_properties(fixstep_wasm PROPERTIES OUTPUT_NAME linked SUFFIX .wasm LINKER_LANGUAGE CXX
                      LINK_DEPENDS "${exports}")
# -O1 leaves wasm-opt to the command below.
target_link_options(fixstep_wasm PRIVATE -O1 --no-entry -sSTANDALONE_WASM -sASSERTIONS=0 -sALLOW_MEMORY_GROWTH
                    -sSTACK_SIZE=1MB -sINITIAL_MEMORY=4MB "-sEXPORTED_FUNCTIONS=@${exports}" -sMALLOC=emmalloc
                    LINKER:--wrap=strtod LINKER:--wrap=snprintf
                    ${size_link_options} LINKER:-mllvm=-enable-merge-functions LINKER:-mllvm=-unroll-full-max-count=0)

find_program(FIXSTEP_WASM_OPT wasm-opt REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(shrink "${CMAKE_CURRENT_SOURCE_DIR}/tools/shrink.js")
add_custom_command(
  OUTPUT fixstep.wasm
  COMMAND "${FIXSTEP_NODE}" "${shrink}" "${FIXSTEP_WASM_OPT}" $<TARGET_FILE:fixstep_wasm> fixstep.wasm
  DEPENDS "${shrink}" fixstep_wasm
  VERBATIM)
add_custom_target(fixstep_module DEPENDS fixstep.wasm)
