# Downloads by hash into SERRATE_DEPS_DIR, a folder that all builds share.
include_guard(GLOBAL)

set(SERRATE_DEPS_DIR "${CMAKE_CURRENT_LIST_DIR}/../.deps" CACHE PATH
    "Where downloaded dependencies are kept and built")
get_filename_component(SERRATE_DEPS_DIR "${SERRATE_DEPS_DIR}" ABSOLUTE)

# Sets `result` to whether `archive` exists with the given hash.
function(serrate_has_archive result archive sha256)
  set(actual "")
  if(EXISTS "${archive}")
    file(SHA256 "${archive}" actual)
  endif()
  string(COMPARE EQUAL "${actual}" "${sha256}" matches)
  set(${result} ${matches} PARENT_SCOPE)
endfunction()

# serrate_download(<result> <name> URL <url> SHA256 <hash> FOLDER <folder in the archive>
#                  [SDIST <project> <version> <hash> <folder in the archive>]
#                  [PACKAGE <Debian package, to name if the download fails>])
#
# Unpacks a dependency to SERRATE_DEPS_DIR/<name> and sets <result> to that folder. SDIST names a
# Python source distribution that holds the same release, for machines that reach only a Python
# package index.
function(serrate_download result name)
  cmake_parse_arguments(ARG "" "URL;SHA256;FOLDER;PACKAGE" "SDIST" ${ARGN})
  set(target "${SERRATE_DEPS_DIR}/${name}")
  set(${result} "${target}" PARENT_SCOPE)
  file(MAKE_DIRECTORY "${SERRATE_DEPS_DIR}")
  file(LOCK "${target}.lock" GUARD FUNCTION)
  if(EXISTS "${target}")
    return()
  endif()

  set(archive "${target}.tar.gz")
  set(folder "${ARG_FOLDER}")
  serrate_has_archive(found "${archive}" ${ARG_SHA256})
  if(NOT found)
    message(STATUS "Serrate: downloading ${name}")
    file(DOWNLOAD "${ARG_URL}" "${archive}" STATUS status INACTIVITY_TIMEOUT 20)
    serrate_has_archive(found "${archive}" ${ARG_SHA256})
  endif()
  if(NOT found)
    file(REMOVE "${archive}")
  endif()
  if(NOT found AND ARG_SDIST)
    list(POP_FRONT ARG_SDIST project version sha256 folder)
    set(archive "${SERRATE_DEPS_DIR}/${project}-${version}.tar.gz")
    serrate_has_archive(found "${archive}" ${sha256})
    if(NOT found)
      message(STATUS "Serrate: taking ${name} from the source distribution of ${project}")
      find_package(Python3 COMPONENTS Interpreter QUIET)
      file(WRITE "${target}.txt" "${project}==${version} --hash=sha256:${sha256}\n")
      execute_process(
        COMMAND "${Python3_EXECUTABLE}" -m pip download --quiet --no-deps --no-binary ${project}
                --dest "${SERRATE_DEPS_DIR}" --requirement "${target}.txt")
      serrate_has_archive(found "${archive}" ${sha256})
    endif()
  endif()
  if(NOT found)
    set(hint "")
    if(ARG_PACKAGE)
      set(hint " (on Debian or Ubuntu: apt-get install ${ARG_PACKAGE})")
    endif()
    message(FATAL_ERROR
      "Could not download ${name} (${status}). Install it${hint} and add its prefix to "
      "CMAKE_PREFIX_PATH, or save ${ARG_URL} as ${target}.tar.gz.")
  endif()

  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${target}.unpacked" PATTERNS "${folder}")
  file(RENAME "${target}.unpacked/${folder}" "${target}")
  file(REMOVE_RECURSE "${target}.unpacked")
endfunction()
