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

# Unpacks a Python source distribution to SERRATE_DEPS_DIR/<project>-<version>, from an archive of
# that name or through pip, and leaves no such folder if it cannot. pip checks the hash and unpacks.
# It would then compile for minutes to learn the metadata, which it cannot without its build tools.
function(serrate_unpack_sdist project version sha256)
  set(target "${SERRATE_DEPS_DIR}/${project}-${version}")
  set(work "${target}.work")
  file(LOCK "${target}.lock" GUARD FUNCTION)
  if(EXISTS "${target}")
    return()
  endif()
  file(REMOVE_RECURSE "${work}")
  serrate_has_archive(found "${target}.tar.gz" ${sha256})
  if(found)
    file(ARCHIVE_EXTRACT INPUT "${target}.tar.gz" DESTINATION "${work}/pip-download")
  else()
    find_package(Python3 COMPONENTS Interpreter QUIET)
    file(WRITE "${work}/requirement.txt" "${project}==${version} --hash=sha256:${sha256}\n")
    # Meson is hidden, since a user who has it would otherwise wait for all of NumPy to compile.
    execute_process(
      COMMAND "${CMAKE_COMMAND}" -E env "TMPDIR=${work}" "MESON=${work}/none"
              "${Python3_EXECUTABLE}" -m pip download --no-deps --no-binary ${project}
              --no-build-isolation --no-clean --ignore-requires-python --dest "${work}"
              --requirement "${work}/requirement.txt"
      OUTPUT_VARIABLE log ERROR_VARIABLE log)
  endif()
  file(GLOB metadata "${work}/pip-download*/${project}*/PKG-INFO")
  if(metadata)
    get_filename_component(unpacked "${metadata}" DIRECTORY)
    file(RENAME "${unpacked}" "${target}")
  else()
    message(STATUS "${log}")
  endif()
  file(REMOVE_RECURSE "${work}")
endfunction()

# serrate_download(<result> <name> URL <url> SHA256 <hash> FOLDER <folder in the archive>
#                  [SDIST <project> <version> <hash> <folder in the archive>]
#                  [PACKAGE <Debian package, to name if the download fails>]
#                  [OPTION <the option that asks for it, to name too>] [MAY_FAIL])
#
# Unpacks a dependency to SERRATE_DEPS_DIR/<name> and sets <result> to that folder. SDIST names a
# Python source distribution that holds the same release, for machines that reach only a Python
# package index. A download that fails is an error, or with MAY_FAIL leaves <result> empty.
function(serrate_download result name)
  cmake_parse_arguments(ARG "MAY_FAIL" "URL;SHA256;FOLDER;PACKAGE;OPTION" "SDIST" ${ARGN})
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
    message(STATUS "Serrate: taking ${name} from the source distribution of ${project}")
    serrate_unpack_sdist(${project} ${version} ${sha256})
    if(EXISTS "${SERRATE_DEPS_DIR}/${folder}")
      file(COPY "${SERRATE_DEPS_DIR}/${folder}/" DESTINATION "${target}.unpacked")
      file(RENAME "${target}.unpacked" "${target}")
      return()
    endif()
  endif()
  if(NOT found AND ARG_MAY_FAIL)
    message(STATUS "Serrate: could not download ${name} (${status})")
    set(${result} "" PARENT_SCOPE)
    return()
  elseif(NOT found)
    set(advice "Save ${ARG_URL} as ${target}.tar.gz")
    if(ARG_PACKAGE OR NOT ARG_OPTION)
      string(APPEND advice ", or install it and add its prefix to CMAKE_PREFIX_PATH")
    endif()
    if(ARG_PACKAGE)
      string(APPEND advice " (on Debian or Ubuntu: apt-get install ${ARG_PACKAGE})")
    endif()
    if(ARG_OPTION)
      string(APPEND advice ", or do without it: -D${ARG_OPTION}=OFF")
    endif()
    message(FATAL_ERROR "Could not download ${name} (${status}). ${advice}.")
  endif()

  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${target}.unpacked" PATTERNS "${folder}")
  file(RENAME "${target}.unpacked/${folder}" "${target}")
  file(REMOVE_RECURSE "${target}.unpacked")
endfunction()
