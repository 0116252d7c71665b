# One function for each library. It makes the target fixstep_NAME from the game's copy, the installed one or a pinned
# release.
include("${CMAKE_CURRENT_LIST_DIR}/Locate.cmake")

# fixstep_wrap(TARGET HEADERS [LIBRARY...]). As system headers, they are spared our warnings.
function(fixstep_wrap target headers)
  add_library(${target} INTERFACE)
  target_include_directories(${target} SYSTEM INTERFACE "${headers}")
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

# fixstep_compile(TARGET HEADERS PATTERN) builds a fetched library from the files that match.
function(fixstep_compile target headers pattern)
  file(GLOB sources "${pattern}")
  add_library(${target} STATIC EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${target} SYSTEM PUBLIC "${headers}")
endfunction()

# Sets RESULT to the linker flag, if one is needed, that keeps an archive's symbols out of a shared library's exports.
# Debian's archives can go into a shared library only so.
function(fixstep_hide_archive result archive)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    set(${result} "-Wl,--exclude-libs,${archive}" PARENT_SCOPE)
  endif()
endfunction()

# Only the headers: src/base/simd chooses the instruction set.
function(fixstep_need_highway)
  fixstep_locate(highway HEADERS hwy/highway.h hwy/base.h VERSION_MACROS HWY_ MINIMUM 1.0.3
                 TARGETS hwy::hwy hwy PACKAGE hwy FETCH google/highway 1.4.0)
  fixstep_wrap(fixstep_highway "${found_headers}")
endfunction()

# Only the header: sources define XXH_INLINE_ALL. Before 0.8, XXH3 gave other hashes.
function(fixstep_need_xxhash)
  fixstep_locate(xxhash HEADERS xxhash.h VERSION_MACROS XXH_VERSION_ MINIMUM 0.8
                 TARGETS xxHash::xxhash xxhash FETCH Cyan4973/xxHash v0.8.3)
  fixstep_wrap(fixstep_xxhash "${found_headers}")
endfunction()

function(fixstep_need_json)
  fixstep_locate(json HEADERS nlohmann/json.hpp nlohmann/detail/abi_macros.hpp VERSION_MACROS NLOHMANN_JSON_VERSION_
                 MINIMUM 3.11 TARGETS nlohmann_json::nlohmann_json nlohmann_json PACKAGE nlohmann_json
                 FETCH nlohmann/json v3.11.3 INCLUDE /include)
  fixstep_wrap(fixstep_json "${found_headers}")
endfunction()

# fixstep_take_archive(NAME PATTERN...) follows fixstep_locate, for a library that is always static, so that nothing
# which links it needs it at run time. If it came as sources, the patterns name those to compile.
function(fixstep_take_archive name)
  set(target fixstep_${name})
  if(found_sources)
    list(TRANSFORM ARGN PREPEND "${found_headers}/" OUTPUT_VARIABLE patterns)
    file(GLOB sources ${patterns})
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} SYSTEM PUBLIC "${found_headers}")
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                          CXX_VISIBILITY_PRESET hidden)
    set(archive $<TARGET_FILE:${target}>)
  elseif(TARGET "${found_library}")
    fixstep_wrap(${target} "${found_headers}" ${found_library})
    set(archive $<TARGET_FILE:${found_library}>)
  else()
    cmake_path(GET found_library FILENAME file)
    fixstep_hide_archive(hide ${file})
    fixstep_wrap(${target} "${found_headers}" "${found_library}" ${hide})
    set(archive "${found_library}")
  endif()
  set_property(GLOBAL PROPERTY ${target}_archive "${archive}")  # It is installed with our library that uses it.
endfunction()

function(fixstep_need_zstd)
  fixstep_locate(zstd HEADERS zstd.h VERSION_MACROS ZSTD_VERSION_ MINIMUM 1.4.5 TARGETS zstd::libzstd_static libzstd_static
                 LIBRARY libzstd.a zstd_static.lib FETCH facebook/zstd v1.5.7 INCLUDE /lib)
  fixstep_take_archive(zstd common/*.c compress/*.c decompress/*.c)
  if(found_sources)
    target_compile_definitions(fixstep_zstd PRIVATE ZSTD_DISABLE_ASM ZSTD_TRACE=0 XXH_NAMESPACE=ZSTD_ ZSTDLIB_VISIBLE=
                               ZSTDLIB_VISIBILITY= ZSTDERRORLIB_VISIBLE= ZSTDERRORLIB_VISIBILITY=)
  endif()
endfunction()

# Only what decompresses.
function(fixstep_need_zlib)
  fixstep_locate(zlib HEADERS zlib.h VERSION_MACROS ZLIB_VER_ MINIMUM 1.2 TARGETS ZLIB::ZLIBSTATIC zlibstatic
                 LIBRARY libz.a zlibstatic.lib FETCH madler/zlib v1.3.1)
  fixstep_take_archive(zlib adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
  if(found_sources)
    target_compile_options(fixstep_zlib PRIVATE -w)  # Before 1.3 it has K&R definitions, of which Clang warns.
  endif()
endfunction()

function(fixstep_need_pugixml)
  fixstep_locate(pugixml HEADERS pugixml.hpp VERSION_MACROS PUGIXML_VERSION MINIMUM 1100
                 TARGETS pugixml::static pugixml-static LIBRARY libpugixml.a FETCH zeux/pugixml v1.15 INCLUDE /src)
  fixstep_take_archive(pugixml pugixml.cpp)
  if(found_sources)
    target_compile_definitions(fixstep_pugixml PUBLIC PUGIXML_NO_XPATH PUGIXML_NO_STL)
  endif()
endfunction()

# Only stb_image.h, for PNG. It has no releases, and its version macro is always 1.
function(fixstep_need_stb)
  fixstep_locate(stb HEADERS stb_image.h VERSION_MACROS STBI_VERSION MINIMUM 1 TARGETS stb::stb
                 FETCH nothings/stb f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31)
  fixstep_wrap(fixstep_stb "${found_headers}")
endfunction()

function(fixstep_need_cli11)
  fixstep_locate(cli11 HEADERS CLI/CLI.hpp CLI/Version.hpp VERSION_MACROS CLI11_VERSION_ MINIMUM 2.1
                 TARGETS CLI11::CLI11 CLI11 PACKAGE CLI11 FETCH CLIUtils/CLI11 v2.4.2 INCLUDE /include)
  fixstep_wrap(fixstep_cli11 "${found_headers}")
endfunction()

function(fixstep_need_spdlog)
  fixstep_locate(spdlog HEADERS spdlog/version.h VERSION_MACROS SPDLOG_VER_ MINIMUM 1.10
                 TARGETS spdlog::spdlog spdlog PACKAGE spdlog LIBRARY spdlog FETCH gabime/spdlog v1.15.3 INCLUDE /include)
  if(NOT found_sources)
    add_library(fixstep_spdlog INTERFACE)
    target_link_libraries(fixstep_spdlog INTERFACE ${found_library})
    return()
  endif()
  fixstep_compile(fixstep_spdlog "${found_headers}" "${found_sources}/src/*.cpp")
  target_compile_features(fixstep_spdlog PUBLIC cxx_std_20)
  target_compile_definitions(fixstep_spdlog PUBLIC SPDLOG_COMPILED_LIB)
  target_compile_options(fixstep_spdlog PRIVATE $<$<BOOL:${MSVC}>:/utf-8>)
  target_link_libraries(fixstep_spdlog PUBLIC Threads::Threads)
  if(NOT EXISTS "${found_headers}/spdlog/fmt/bundled")  # Distributions take {fmt} out of the sources.
    find_package(fmt CONFIG REQUIRED)
    target_compile_definitions(fixstep_spdlog PUBLIC SPDLOG_FMT_EXTERNAL=1)
    target_link_libraries(fixstep_spdlog PUBLIC fmt::fmt)
  endif()
endfunction()

function(fixstep_need_enet)
  fixstep_locate(enet HEADERS enet/enet.h VERSION_MACROS ENET_VERSION_ MINIMUM 1.3
                 TARGETS enet::enet enet LIBRARY enet FETCH lsalzman/enet v1.3.18 INCLUDE /include)
  set(system_libraries $<$<BOOL:${WIN32}>:ws2_32> $<$<BOOL:${WIN32}>:winmm>)
  if(NOT found_sources)
    fixstep_wrap(fixstep_enet "${found_headers}" "${found_library}" ${system_libraries})
    return()
  endif()
  fixstep_compile(fixstep_enet "${found_headers}" "${found_sources}/*.c")
  target_link_libraries(fixstep_enet PUBLIC ${system_libraries})
  # ENet's own build probes for these. All are in POSIX.1-2001, and its Windows code reads none.
  target_compile_definitions(fixstep_enet PRIVATE HAS_FCNTL HAS_POLL HAS_GETADDRINFO HAS_GETNAMEINFO HAS_INET_PTON
                             HAS_INET_NTOP HAS_MSGHDR_FLAGS HAS_SOCKLEN_T)
endfunction()

function(fixstep_need_sodium)
  # In the sources, only the folder for MSVC has the header with the version.
  set(version_header ../../../builds/msvc/version.h)
  fixstep_locate(sodium HEADERS sodium.h sodium/version.h ${version_header} VERSION_MACROS SODIUM_LIBRARY_VERSION_
                 MINIMUM 10 TARGETS unofficial-sodium::sodium sodium LIBRARY sodium
                 FETCH jedisct1/libsodium 1.0.20-RELEASE INCLUDE /src/libsodium/include)
  if(NOT found_sources)
    fixstep_wrap(fixstep_sodium "${found_headers}" "${found_library}")
    return()
  endif()
  file(GLOB_RECURSE sources "${found_sources}/src/libsodium/*.c")
  add_library(fixstep_sodium STATIC EXCLUDE_FROM_ALL ${sources})
  set(generated "${PROJECT_BINARY_DIR}/libraries/sodium")
  if(EXISTS "${found_headers}/${version_header}")
    configure_file("${found_headers}/${version_header}" "${generated}/sodium/version.h" COPYONLY)
  endif()
  target_include_directories(fixstep_sodium SYSTEM PUBLIC "${found_headers}" "${found_headers}/sodium" "${generated}"
                             PRIVATE "${generated}/sodium")
  # Told nothing of the processor, it builds its portable code, which is as quick for short messages.
  target_compile_definitions(fixstep_sodium PUBLIC SODIUM_STATIC PRIVATE CONFIGURED=1)
  target_link_libraries(fixstep_sodium PUBLIC $<$<BOOL:${WIN32}>:advapi32>)
endfunction()

# Neither Boost nor OpenSSL is fetched. Without them there is no target, and the network is UDP alone.
function(fixstep_find_websocket)
  find_package(Boost 1.74 CONFIG QUIET)
  find_package(OpenSSL 1.1.1 QUIET)
  if(NOT TARGET Boost::headers OR NOT TARGET OpenSSL::SSL)
    message(WARNING "Fixstep is built without WebSocket, which needs Boost's headers (1.74) and OpenSSL (1.1.1)")
    return()
  endif()
  add_library(fixstep_websocket INTERFACE)
  target_link_libraries(fixstep_websocket INTERFACE Boost::headers OpenSSL::SSL $<$<BOOL:${WIN32}>:mswsock>)
  set_property(GLOBAL PROPERTY fixstep_openssl_libraries ${OPENSSL_LIBRARIES})
endfunction()

# The rest are for the tests alone.

function(fixstep_fetch_sources result name repository revision)
  fixstep_given_sources(sources ${name})
  if(NOT sources)
    fixstep_download(sources ${name} ${repository} ${revision})
  endif()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

# Runs a library's own CMake files. Its targets are built only for ours, and are never installed.
function(fixstep_add_subproject name repository revision)
  fixstep_fetch_sources(sources ${name} ${repository} ${revision})
  # Our variables overrule the library's options and cache entries.
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
  add_subdirectory("${sources}" "${PROJECT_BINARY_DIR}/libraries/${name}" EXCLUDE_FROM_ALL)
endfunction()

function(fixstep_need_googletest)
  if(NOT TARGET GTest::gmock_main)
    find_package(GTest 1.12 CONFIG QUIET)
  endif()
  if(NOT TARGET GTest::gmock_main)
    set(INSTALL_GTEST OFF)
    set(gtest_force_shared_crt ON)
    fixstep_add_subproject(googletest google/googletest v1.15.2)
  endif()
endfunction()

function(fixstep_need_rapidcheck)
  if(NOT TARGET rapidcheck_gtest)
    find_package(rapidcheck CONFIG QUIET)
  endif()
  if(NOT TARGET rapidcheck_gtest)
    set(RC_ENABLE_GTEST ON)
    fixstep_add_subproject(rapidcheck emil-e/rapidcheck ff6af6fc683159deb51c543b065eba14dfcf329b)
    foreach(target rapidcheck rapidcheck_gtest)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_SYSTEM_INCLUDE_DIRECTORIES
                   "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>")
    endforeach()
  endif()
endfunction()

function(fixstep_need_fixmath)
  find_path(FIXSTEP_FIXMATH_HEADERS libfixmath/fix16.h)
  find_library(FIXSTEP_FIXMATH_LIBRARY NAMES libfixmath fixmath)
  if(FIXSTEP_FIXMATH_HEADERS AND FIXSTEP_FIXMATH_LIBRARY)
    fixstep_wrap(fixstep_fixmath "${FIXSTEP_FIXMATH_HEADERS}" "${FIXSTEP_FIXMATH_LIBRARY}")
  else()
    fixstep_fetch_sources(sources fixmath PetteriAimonen/libfixmath e929442f7113dd321057293b8addd7b6e781d77f)
    fixstep_compile(fixstep_fixmath "${sources}" "${sources}/libfixmath/*.c")
  endif()
endfunction()
