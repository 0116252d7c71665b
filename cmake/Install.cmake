# What `cmake --install` and CPack deliver. docs/install.md describes it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/fixstep")

foreach(name core io import lockstep net c c_static c_net c_net_static cli)
  if(TARGET fixstep_${name})
    set_target_properties(fixstep_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS fixstep_${name} EXPORT fixstep_targets BUNDLE DESTINATION "${CMAKE_INSTALL_BINDIR}"
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  endif()
endforeach()

# The core is a static library, so a game also links what it links.
target_link_libraries(fixstep_core PRIVATE $<INSTALL_INTERFACE:Threads::Threads>)

# A library of ours brings the archives that it was built with, so that a game has no more to find. Sets `flags_of_NAME`
# for pkg-config.
function(fixstep_install_archive target name)
  get_property(archive GLOBAL PROPERTY fixstep_${name}_archive)
  set(file ${CMAKE_STATIC_LIBRARY_PREFIX}fixstep_${name}${CMAKE_STATIC_LIBRARY_SUFFIX})
  install(FILES "${archive}" TYPE LIB RENAME ${file})
  set(folder "${CMAKE_INSTALL_LIBDIR}")
  if(NOT IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
    set(folder "$<INSTALL_PREFIX>/${folder}")
  endif()
  fixstep_hide_archive(hide ${file})
  target_link_libraries(${target} INTERFACE "$<INSTALL_INTERFACE:${folder}/${file}>" "$<INSTALL_INTERFACE:${hide}>")
  set(flags_of_${name} "-lfixstep_${name} ${hide}" PARENT_SCOPE)
endfunction()

if(TARGET fixstep_io)
  fixstep_install_archive(fixstep_io zstd)
  fixstep_install_archive(fixstep_import pugixml)
  fixstep_install_archive(fixstep_import zlib)
endif()

install(EXPORT fixstep_targets NAMESPACE fixstep:: DESTINATION "${package_dir}" FILE fixstep-targets.cmake)
configure_package_config_file(cmake/fixstep-config.cmake.in fixstep-config.cmake INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(fixstep-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/fixstep-config.cmake" "${PROJECT_BINARY_DIR}/fixstep-config-version.cmake"
        DESTINATION "${package_dir}")

# The file finds the prefix from its own place, so that a package can be unpacked anywhere.
function(fixstep_install_pkg_config target module summary requires libraries)
  if(NOT TARGET ${target})
    return()
  endif()
  file(RELATIVE_PATH includes_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/fixstep.pc.in ${module}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${module}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

fixstep_install_pkg_config(fixstep_c fixstep "the C API" "" -lfixstep)
fixstep_install_pkg_config(fixstep_core fixstep-core "the C++ core" "" "-lfixstep_core -pthread")
fixstep_install_pkg_config(fixstep_io fixstep-io "scenes, replays and snapshots" fixstep-core
                           "-lfixstep_io ${flags_of_zstd}")
fixstep_install_pkg_config(fixstep_import fixstep-import "levels from other tools" fixstep-io
                           "-lfixstep_import ${flags_of_pugixml} ${flags_of_zlib}")
fixstep_install_pkg_config(fixstep_lockstep fixstep-lockstep "lockstep and rollback" fixstep-io -lfixstep_lockstep)
get_property(net_libraries GLOBAL PROPERTY fixstep_net_libraries)
list(TRANSFORM net_libraries PREPEND -l REGEX "^[^/]+$")
list(JOIN net_libraries " " net_libraries)
fixstep_install_pkg_config(fixstep_net fixstep-net "the server and the client" fixstep-lockstep
                           "-lfixstep_net ${net_libraries}")
fixstep_install_pkg_config(fixstep_c_net fixstep-c-net "the C API's sockets" fixstep -lfixstep_c_net)

install(DIRECTORY include/fixstep TYPE INCLUDE)
install(DIRECTORY schemas examples/scenes DESTINATION "${CMAKE_INSTALL_DATADIR}/fixstep")
install(FILES LICENSE NOTICE.md README.md DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/fixstep")
install(DIRECTORY docs DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/fixstep")

# A library that is compiled in brings its license: from its fetched source, or else from its Debian package.
function(fixstep_install_license name package)
  get_property(fetched GLOBAL PROPERTY fixstep_${name}_sources)
  set(license "/usr/share/doc/${package}/copyright")
  if(fetched)
    file(GLOB license "${fetched}/LICENSE" "${fetched}/LICENSE.MIT" "${fetched}/LICENSE.md")
  endif()
  if(EXISTS "${license}")
    install(FILES "${license}" DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/fixstep/licenses" RENAME ${name}.txt)
  endif()
endfunction()

fixstep_install_license(highway libhwy-dev)
fixstep_install_license(xxhash libxxhash-dev)
fixstep_install_license(json nlohmann-json3-dev)
fixstep_install_license(zstd libzstd-dev)
fixstep_install_license(zlib zlib1g-dev)
fixstep_install_license(pugixml libpugixml-dev)
fixstep_install_license(stb libstb-dev)
fixstep_install_license(cli11 libcli11-dev)
fixstep_install_license(spdlog libspdlog-dev)
fixstep_install_license(enet libenet-dev)
fixstep_install_license(sodium libsodium-dev)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  if(WIN32)
    set(CPACK_GENERATOR ZIP)
  endif()
  set(CPACK_PACKAGE_VENDOR "The Fixstep contributors")
  set(CPACK_PACKAGE_CONTACT "${CPACK_PACKAGE_VENDOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  include(CPack)
endif()
