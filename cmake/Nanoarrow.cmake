# Provides the objects serrate_nanoarrow: the pinned nanoarrow, for Arrow's C interfaces. Its symbols
# get a prefix, so that a program may link its own too.
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

serrate_download(nanoarrow arrow-nanoarrow-0.9.0
  URL https://github.com/apache/arrow-nanoarrow/archive/refs/tags/apache-arrow-nanoarrow-0.9.0.tar.gz
  SHA256 22c3edeaa5cb384c6da091f32a4e1c937779f2d62f84d646028de658b03d4385
  FOLDER arrow-nanoarrow-apache-arrow-nanoarrow-0.9.0
  SDIST nanoarrow 0.9.0 1ce15bbed8532839347faa78824c5dbd3769bff60661003e34c6fba5dd881bd3
        nanoarrow-0.9.0/subprojects/arrow-nanoarrow
  OPTION SERRATE_ARROW)

set(NANOARROW_VERSION 0.9.0)
set(NANOARROW_VERSION_MAJOR 0)
set(NANOARROW_VERSION_MINOR 9)
set(NANOARROW_VERSION_PATCH 0)
set(NANOARROW_NAMESPACE_DEFINE
    "#define NANOARROW_NAMESPACE Serrate\n#define nanoarrow serrate_nanoarrow")
configure_file("${nanoarrow}/src/nanoarrow/nanoarrow_config.h.in" nanoarrow/nanoarrow_config.h)

set(sources array.c array_stream.c schema.c utils.c)
list(TRANSFORM sources PREPEND "${nanoarrow}/src/nanoarrow/common/")
add_library(serrate_nanoarrow OBJECT ${sources})
set_target_properties(serrate_nanoarrow PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_include_directories(serrate_nanoarrow SYSTEM PUBLIC
  "${nanoarrow}/src" "${CMAKE_CURRENT_BINARY_DIR}")
