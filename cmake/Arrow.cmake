# Sets SERRATE_ARROW_LIBRARIES to the targets of Arrow's and Parquet's C++ libraries: those in the
# pyarrow folder that the user names, else the parent project's or installed ones, else those in
# Apache's wheel of pyarrow, which need no Python. SERRATE_PYARROW_LIBRARIES has pyarrow's files.
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

set(SERRATE_PYARROW_DIR "" CACHE PATH "A folder of pyarrow, to take Arrow from; empty looks for Arrow")
set(least_arrow 23)

function(serrate_download_pyarrow result)
  set(version 27.0.0)
  set(sha256_x86_64 b7c4215d1230d7af4f53c88010bd94a30d91c5b6fc75b4e2dbc49dd366e9fd69)
  set(sha256_aarch64 445cf09ebd76cd75afa74d1950ad77b6cd74b3be6a0daa8eb454a186d0989001)
  set(sha256 ${sha256_${CMAKE_SYSTEM_PROCESSOR}})
  string(CONCAT advice "install Arrow and Parquet ${least_arrow} or later and add their prefix to "
    "CMAKE_PREFIX_PATH, set SERRATE_PYARROW_DIR to an installed pyarrow, or do without files: "
    "-DSERRATE_ARROW_FILES=OFF.")
  if(NOT sha256 OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    message(FATAL_ERROR "Serrate cannot download Arrow for this system. Please ${advice}")
  endif()

  set(platform manylinux_2_28_${CMAKE_SYSTEM_PROCESSOR})
  set(target "${SERRATE_DEPS_DIR}/pyarrow-${version}-${CMAKE_SYSTEM_PROCESSOR}")
  set(wheel "${SERRATE_DEPS_DIR}/pyarrow-${version}-cp312-cp312-${platform}.whl")
  set(${result} "${target}/pyarrow" PARENT_SCOPE)
  file(MAKE_DIRECTORY "${SERRATE_DEPS_DIR}")
  file(LOCK "${target}.lock" GUARD FUNCTION)
  if(EXISTS "${target}")
    return()
  endif()
  serrate_has_archive(found "${wheel}" ${sha256})
  if(NOT found)
    message(STATUS "Serrate: downloading Arrow ${version}")
    find_package(Python3 COMPONENTS Interpreter QUIET)
    file(REMOVE "${wheel}")
    execute_process(
      COMMAND "${Python3_EXECUTABLE}" -m pip download --no-deps --only-binary :all:
              --python-version 3.12 --platform ${platform} --dest "${SERRATE_DEPS_DIR}"
              pyarrow==${version}
      OUTPUT_VARIABLE log ERROR_VARIABLE log)
    serrate_has_archive(found "${wheel}" ${sha256})
  endif()
  if(NOT found)
    message(FATAL_ERROR "${log}\npip could not download Arrow. Save ${wheel} yourself, ${advice}")
  endif()
  file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${target}.unpacked"
       PATTERNS pyarrow/include "pyarrow/libarrow.so.*" "pyarrow/libparquet.so.*" "*/licenses")
  file(RENAME "${target}.unpacked" "${target}")
endfunction()

# The Arrow of an active conda environment is found even if it needs a newer compiler than this one.
function(serrate_check_parquet_links result)
  include(CheckCXXSourceCompiles)
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_REQUIRED_LIBRARIES Parquet::parquet_shared Arrow::arrow_shared)
  check_cxx_source_compiles([[
    #include <parquet/properties.h>
    int main() { return parquet::default_reader_properties().buffer_size() == 0; }
  ]] ${result})
endfunction()

set(pyarrow "${SERRATE_PYARROW_DIR}")
if(NOT pyarrow AND NOT TARGET Parquet::parquet_shared)
  find_package(Parquet CONFIG QUIET GLOBAL)
endif()
if(NOT pyarrow AND TARGET Parquet::parquet_shared AND NOT Parquet_VERSION VERSION_LESS least_arrow)
  serrate_check_parquet_links(SERRATE_INSTALLED_ARROW_LINKS)
endif()
set(libraries "")
if(NOT pyarrow AND SERRATE_INSTALLED_ARROW_LINKS)
  set(SERRATE_ARROW_LIBRARIES Parquet::parquet_shared Arrow::arrow_shared)
else()
  if(NOT pyarrow)
    serrate_download_pyarrow(pyarrow)
  endif()
  foreach(name parquet arrow)
    file(GLOB library "${pyarrow}/lib${name}.so.????" "${pyarrow}/lib${name}.????.dylib")
    if(NOT library MATCHES "[.]([0-9][0-9])[0-9][0-9]([.]dylib)?$" OR CMAKE_MATCH_1 LESS least_arrow)
      message(FATAL_ERROR "${pyarrow} is no folder of pyarrow ${least_arrow} or later.")
    endif()
    add_library(Serrate::lib${name} SHARED IMPORTED GLOBAL)
    set_target_properties(Serrate::lib${name} PROPERTIES
      IMPORTED_LOCATION "${library}" INTERFACE_INCLUDE_DIRECTORIES "${pyarrow}/include")
    list(APPEND libraries "${library}")
  endforeach()
  set(SERRATE_ARROW_LIBRARIES Serrate::libparquet Serrate::libarrow)
endif()
set(SERRATE_PYARROW_LIBRARIES "${libraries}" CACHE INTERNAL "The libraries taken from pyarrow")
