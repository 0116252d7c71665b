# Programs that were written against each release. Later compilers may warn about them, so warnings are not errors.
function(fixstep_add_released_program release file)
  string(MAKE_C_IDENTIFIER "released_${release}_${file}" target)
  add_executable(${target} ${release}/${file})
  add_dependencies(fixstep_tests ${target})
  fixstep_skip_optimizer(${target} 1)
  target_link_libraries(${target} PRIVATE ${ARGN})
  # A sanitized library needs the C++ runtime of its sanitizer, also under a C program.
  set_target_properties(${target} PROPERTIES C_STANDARD 99 LINKER_LANGUAGE CXX)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A game under -Wextra may leave out any field of a definition.
    target_compile_options(${target} PRIVATE -Werror=missing-field-initializers)
  endif()
  add_test(NAME released.${release}.${file} COMMAND ${target} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/${release}")
endfunction()

fixstep_add_released_program(1.0 program.c fixstep::c_static)
fixstep_add_released_program(1.0 program.cpp fixstep::lockstep)
fixstep_add_released_program(1.0 files.cpp fixstep::io)
