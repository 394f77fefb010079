# Provides the objects serrate_nanoarrow: the pinned nanoarrow, whose symbols get a prefix so that a
# program may link its own too. LZ4 and Zstandard are the user's, and then listed in SERRATE_CODECS,
# or else pinned releases among those objects.
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

# nanoarrow's Python source distribution holds all four releases.
function(serrate_download_for_arrow result name path sha256 folder subproject)
  serrate_download(source ${name} URL https://github.com/${path} SHA256 ${sha256} FOLDER ${folder}
    SDIST nanoarrow 0.9.0 1ce15bbed8532839347faa78824c5dbd3769bff60661003e34c6fba5dd881bd3
          nanoarrow-0.9.0/subprojects/${subproject}
    OPTION SERRATE_ARROW ${ARGN})
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

serrate_download_for_arrow(nanoarrow arrow-nanoarrow-0.9.0
  apache/arrow-nanoarrow/archive/refs/tags/apache-arrow-nanoarrow-0.9.0.tar.gz
  22c3edeaa5cb384c6da091f32a4e1c937779f2d62f84d646028de658b03d4385
  arrow-nanoarrow-apache-arrow-nanoarrow-0.9.0 arrow-nanoarrow)
set(commit fd3c4ae5cd39f0651eda6a3a1a374278070135d6)
serrate_download_for_arrow(flatcc flatcc-${commit} dvidelabs/flatcc/archive/${commit}.tar.gz
  353cb04a619865383b87c8077eb39b63b01a3fc44f7bebd558a88f139c6b6f77
  flatcc-${commit} flatcc-${commit})

set(NANOARROW_VERSION 0.9.0)
set(NANOARROW_VERSION_MAJOR 0)
set(NANOARROW_VERSION_MINOR 9)
set(NANOARROW_VERSION_PATCH 0)
set(NANOARROW_NAMESPACE_DEFINE
    "#define NANOARROW_NAMESPACE Serrate\n#define nanoarrow serrate_nanoarrow")
configure_file("${nanoarrow}/src/nanoarrow/nanoarrow_config.h.in" nanoarrow/nanoarrow_config.h)

set(sources common/array.c common/array_stream.c common/schema.c common/utils.c ipc/codecs.c
            ipc/decoder.c ipc/encoder.c ipc/reader.c ipc/writer.c)
list(TRANSFORM sources PREPEND "${nanoarrow}/src/nanoarrow/")
foreach(name builder emitter refmap verifier)
  list(APPEND sources "${flatcc}/src/runtime/${name}.c")
endforeach()
add_library(serrate_nanoarrow OBJECT ${sources})
set_target_properties(serrate_nanoarrow PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_include_directories(serrate_nanoarrow SYSTEM PUBLIC
  "${nanoarrow}/src" "${flatcc}/include" "${CMAKE_CURRENT_BINARY_DIR}")
# With assertions, flatcc would abort on a corrupt file where it should report it.
target_compile_definitions(serrate_nanoarrow PRIVATE
  NDEBUG NANOARROW_IPC_WITH_LZ4 NANOARROW_IPC_WITH_ZSTD)

# This limits the depth of the types in a file, each of which takes two levels.
target_compile_definitions(serrate_nanoarrow PRIVATE FLATCC_VERIFIER_MAX_LEVELS=40)

set(SERRATE_CODECS "")
function(serrate_add_codec name header)
  find_path(SERRATE_${name}_INCLUDE_DIR ${header})
  find_library(SERRATE_${name}_LIBRARY ${name})
  mark_as_advanced(SERRATE_${name}_INCLUDE_DIR SERRATE_${name}_LIBRARY)
  if(SERRATE_${name}_INCLUDE_DIR AND SERRATE_${name}_LIBRARY)
    target_include_directories(serrate_nanoarrow SYSTEM PRIVATE "${SERRATE_${name}_INCLUDE_DIR}")
    set(SERRATE_CODECS ${SERRATE_CODECS} "${SERRATE_${name}_LIBRARY}" PARENT_SCOPE)
    return()
  endif()
  if(name STREQUAL "lz4")
    serrate_download_for_arrow(source lz4-1.10.0 lz4/lz4/archive/v1.10.0.tar.gz
      537512904744b35e232912055ccf8ec66d768639ff3abe5788d90d792ec5f48b
      lz4-1.10.0 lz4-1.10.0 PACKAGE liblz4-dev)
    file(GLOB sources "${source}/lib/*.c")
  else()
    serrate_download_for_arrow(source zstd-1.5.6
      facebook/zstd/releases/download/v1.5.6/zstd-1.5.6.tar.gz
      8c29e06cf42aacc1eafc4077ae2ec6c6fcb96a626157e0593d5e82a34fd403c1
      zstd-1.5.6 zstd-1.5.6 PACKAGE libzstd-dev)
    file(GLOB sources "${source}/lib/common/*.c" "${source}/lib/decompress/*.c")
    target_compile_definitions(serrate_nanoarrow PRIVATE ZSTD_DISABLE_ASM)
  endif()
  target_sources(serrate_nanoarrow PRIVATE ${sources})
  target_include_directories(serrate_nanoarrow SYSTEM PRIVATE "${source}/lib")
endfunction()
serrate_add_codec(lz4 lz4frame.h)
serrate_add_codec(zstd zstd.h)
