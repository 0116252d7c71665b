# The C API: fixstep::c is shared and exports only what fixstep.h declares; fixstep::c_static is made of the same objects.
fixstep_find_sources(sources "${CMAKE_CURRENT_SOURCE_DIR}")
add_library(fixstep_c_objects OBJECT)
fixstep_add_sources(fixstep_c_objects ${sources})
fixstep_configure(fixstep_c_objects)
fixstep_optimize_lightly(fixstep_c_objects)
target_link_libraries(fixstep_c_objects PRIVATE fixstep_internals fixstep_lockstep)
fixstep_make_embeddable(fixstep_c_objects)
if(NOT MSVC)
  target_compile_options(fixstep_c_objects PRIVATE -ffunction-sections -fdata-sections)
endif()

function(fixstep_add_c_library name kind)
  add_library(fixstep_${name} ${kind} "${fixstep_empty_source}" $<TARGET_OBJECTS:fixstep_c_objects>)
  add_library(fixstep::${name} ALIAS fixstep_${name})
  set_target_properties(fixstep_${name} PROPERTIES EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(fixstep_${name} INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(fixstep_${name} PRIVATE fixstep_lockstep fixstep_import)
endfunction()

fixstep_add_c_library(c_static STATIC)

if(NOT fixstep_has_shared_libraries)
  return()
endif()

fixstep_add_c_library(c SHARED)
# The SOVERSION stays as long as the header only grows. The command is named fixstep too, hence the PDB's name.
set_target_properties(fixstep_c PROPERTIES OUTPUT_NAME fixstep SOVERSION 1 PDB_NAME fixstep_c)
fixstep_ship_c_library(fixstep_c fixstep.h c/*.h)
