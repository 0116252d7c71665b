# Real C callers of the shared library. The GoogleTest files here link the static one.
# A sanitized library needs a C++ program, which brings the sanitizer's whole runtime.
if(NOT TARGET fixstep_c OR FIXSTEP_SANITIZE)
  return()
endif()

foreach(name first_game match net_match)
  add_executable(capi_${name} ${name}.c)
  add_dependencies(fixstep_tests capi_${name})
  target_link_libraries(capi_${name} PRIVATE fixstep::c)
  set_target_properties(capi_${name} PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  if(NOT MSVC)
    # -Wpadded holds the header to its promise of no hidden padding.
    target_compile_options(capi_${name} PRIVATE -pedantic-errors -Wall -Wextra -Wconversion -Wstrict-prototypes
                           -Werror=padded $<$<BOOL:${FIXSTEP_WERROR}>:-Werror>)
  endif()
endforeach()
add_test(NAME capi.match COMMAND capi_match)
target_link_libraries(capi_net_match PRIVATE fixstep::c_net)
add_test(NAME capi.net_match COMMAND capi_net_match)

add_test(NAME capi.shared_library COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/shared_library.py")
set(programs "FIXSTEP=$<TARGET_FILE:fixstep_cli>" "FIXSTEP_FIRST_GAME=$<TARGET_FILE:capi_first_game>"
    "FIXSTEP_LIBRARY=$<TARGET_FILE:fixstep_c>" "FIXSTEP_NET_LIBRARY=$<TARGET_FILE:fixstep_c_net>" "NM=${CMAKE_NM}")
set_tests_properties(capi.shared_library PROPERTIES ENVIRONMENT "${programs}")

# Each release's C program, compiled against that release's own header, must run with today's shared library.
set(releases "${PROJECT_SOURCE_DIR}/tools/api/released")
set(programs_folder "${PROJECT_SOURCE_DIR}/tests/released")
file(GLOB versions CONFIGURE_DEPENDS RELATIVE "${programs_folder}" "${programs_folder}/[0-9]*")
foreach(version IN LISTS versions)
  if(NOT EXISTS "${releases}/${version}/fixstep/fixstep.h")
    message(FATAL_ERROR "Copy the C headers of release ${version} to ${releases}/${version}/fixstep")
  endif()
  string(MAKE_C_IDENTIFIER "capi_program_${version}" target)
  add_executable(${target} "${programs_folder}/${version}/program.c")
  add_dependencies(fixstep_tests ${target})
  target_include_directories(${target} BEFORE PRIVATE "${releases}/${version}")
  target_link_libraries(${target} PRIVATE fixstep::c)
  set_target_properties(${target} PROPERTIES C_STANDARD 99)
  add_test(NAME capi.program_${version} COMMAND ${target})
endforeach()

if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
  foreach(name released_abi growth)
    add_test(NAME capi.${name} COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}.py")
    set_tests_properties(capi.${name} PROPERTIES ENVIRONMENT "CC=${CMAKE_C_COMPILER}")
  endforeach()
endif()
