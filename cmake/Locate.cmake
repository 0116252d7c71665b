# Finds a library, or fetches it, without disturbing a game that embeds Fixstep.
#
# We take only the sources of a fetched library. Its CMake files would add targets, options, tests and install rules to
# the game. The download is named fixstep_NAME, so the game can still fetch a copy of its own as NAME.
include(FetchContent)

# fixstep_download(RESULT NAME OWNER/REPOSITORY REVISION) sets RESULT to the folder of the sources.
function(fixstep_download result name repository revision)
  message(STATUS "Fixstep found no usable ${name}: fetching ${repository} ${revision}")
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  FetchContent_Declare(fixstep_${name} URL "https://github.com/${repository}/archive/${revision}.tar.gz"
                       SOURCE_SUBDIR no-such-folder)
  FetchContent_MakeAvailable(fixstep_${name})
  set(${result} "${fixstep_${name}_SOURCE_DIR}" PARENT_SCOPE)
endfunction()

# Sets RESULT to the folder that FETCHCONTENT_SOURCE_DIR_<NAME> gives, if any.
function(fixstep_given_sources result name)
  string(TOUPPER "FETCHCONTENT_SOURCE_DIR_${name}" variable)
  set(folder "${${variable}}")
  if(folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

function(fixstep_include_folders_of result target)
  get_property(public TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  get_property(private TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)  # ENet's own build sets only these.
  set(folders "${public};${private}")
  list(TRANSFORM folders REPLACE "^[$]<(BUILD_INTERFACE|[$]<CONFIG:[A-Za-z]+>):(.*)>$" "\\2")
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

# Part of fixstep_locate, whose `name` and arguments it reads. Sets `headers` to the first of the folders that has a
# recent enough copy, unless one was found before.
function(fixstep_consider)
  foreach(folder IN LISTS ARGN)
    if(headers OR NOT folder OR NOT EXISTS "${folder}/${main_header}")
      continue()
    endif()
    set(numbers "")
    foreach(header IN LISTS arg_HEADERS)
      if(NOT numbers AND EXISTS "${folder}/${header}")
        file(STRINGS "${folder}/${header}" numbers
             REGEX "^#[ \t]*define ${arg_VERSION_MACROS}(MAJOR|MINOR|PATCH|RELEASE)? +[0-9]")
      endif()
    endforeach()
    list(TRANSFORM numbers REPLACE "#[ \t]*define [A-Z0-9_]+ +([0-9]+).*" "\\1")
    list(JOIN numbers . version)
    if("${version}" VERSION_GREATER_EQUAL "${arg_MINIMUM}")
      set(headers "${folder}" PARENT_SCOPE)
      return()
    endif()
    message(STATUS "Fixstep passes over ${name} ${version} in ${folder}: it needs ${arg_MINIMUM} or later")
  endforeach()
endfunction()

# fixstep_locate(NAME HEADERS header... VERSION_MACROS prefix MINIMUM version TARGETS target... [PACKAGE package]
#                [LIBRARY file...] FETCH owner/repository revision INCLUDE subfolder)
#
# Takes the first copy that is recent enough, from FIXSTEP_HEADERS_DIR, FETCHCONTENT_SOURCE_DIR_<NAME>, the game's own
# targets, the system, or a download. One of the HEADERS gives its version in macros such as <prefix>MAJOR, or in
# <prefix> alone. LIBRARY says that headers alone will not do.
# Sets `found_headers`, and `found_sources` or else `found_library`.
function(fixstep_locate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "VERSION_MACROS;MINIMUM;PACKAGE;INCLUDE" "HEADERS;TARGETS;LIBRARY;FETCH")
  list(GET arg_HEADERS 0 main_header)
  set(headers "")
  set(library "")
  set(sources "")

  if(NOT arg_LIBRARY)
    fixstep_consider("${FIXSTEP_HEADERS_DIR}")
  endif()

  fixstep_given_sources(given ${name})
  if(given AND NOT headers)
    fixstep_consider("${given}${arg_INCLUDE}")
    if(headers)
      set(sources "${given}")
    elseif(NOT EXISTS "${given}${arg_INCLUDE}/${main_header}")
      message(STATUS "Fixstep passes over the sources of ${name} in ${given}: they have no ${main_header}")
    endif()
  endif()

  # A package would fail to define a target that the game has already, so it is looked for only if there is none.
  set(package "${arg_PACKAGE}")
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target})
      set(package "")
    endif()
  endforeach()
  if(package AND NOT headers)
    find_package(${package} ${arg_MINIMUM} CONFIG QUIET)
  endif()
  foreach(target IN LISTS arg_TARGETS)
    if(TARGET ${target} AND NOT headers)
      fixstep_include_folders_of(folders ${target})
      fixstep_consider(${folders})
      set(library ${target})
    endif()
  endforeach()

  # A library without a CMake package is looked for by its files.
  if(NOT headers AND NOT arg_PACKAGE)
    find_path(fixstep_installed_headers ${main_header} PATH_SUFFIXES ${name} NO_CACHE)
    if(arg_LIBRARY)
      find_library(fixstep_installed_library NAMES ${arg_LIBRARY} NO_CACHE)
      set(library "${fixstep_installed_library}")
    endif()
    if(library OR NOT arg_LIBRARY)
      fixstep_consider("${fixstep_installed_headers}")
    endif()
  endif()

  if(NOT headers)
    fixstep_download(sources ${name} ${arg_FETCH})
    set(headers "${sources}${arg_INCLUDE}")
  endif()

  set_property(GLOBAL PROPERTY fixstep_${name}_sources "${sources}")  # For its license.
  set_property(GLOBAL PROPERTY fixstep_${name}_library "${library}")  # For what an installed library links.
  set(found_headers "${headers}" PARENT_SCOPE)
  set(found_library "${library}" PARENT_SCOPE)
  set(found_sources "${sources}" PARENT_SCOPE)
endfunction()
