# Real C callers of the shared library. The GoogleTest files here link the static one.
# A sanitized library needs a C++ program, which brings the sanitizer's whole runtime.
if(NOT TARGET fixstep_c OR FIXSTEP_SANITIZE)
  return()
endif()

add_executable(capi_first_game first_game.c)
add_dependencies(fixstep_tests capi_first_game)
target_link_libraries(capi_first_game PRIVATE fixstep::c)
set_target_properties(capi_first_game PROPERTIES C_STANDARD 99 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
if(NOT MSVC)
  # -Wpadded holds the header to its promise of no hidden padding.
  target_compile_options(capi_first_game PRIVATE -pedantic-errors -Wall -Wextra -Wconversion -Wstrict-prototypes
                         -Werror=padded $<$<BOOL:${FIXSTEP_WERROR}>:-Werror>)
endif()

add_test(NAME capi.shared_library COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/shared_library.py")
set(programs "FIXSTEP=$<TARGET_FILE:fixstep_cli>" "FIXSTEP_FIRST_GAME=$<TARGET_FILE:capi_first_game>"
    "FIXSTEP_LIBRARY=$<TARGET_FILE:fixstep_c>" "NM=${CMAKE_NM}")
set_tests_properties(capi.shared_library PROPERTIES ENVIRONMENT "${programs}")
