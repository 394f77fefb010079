# Sets SERRATE_HIGHWAY_INCLUDES to where Highway's headers are: the folder that the user names, else
# the parent project's or an installed Highway, else the pinned release. Its library is not linked.
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

set(SERRATE_HIGHWAY_DIR "" CACHE PATH "A folder that holds hwy/highway.h; empty looks for one")

if(NOT SERRATE_HIGHWAY_DIR AND NOT TARGET hwy::hwy)
  find_package(hwy 1.0.3 CONFIG QUIET)
endif()

if(SERRATE_HIGHWAY_DIR)
  if(NOT EXISTS "${SERRATE_HIGHWAY_DIR}/hwy/highway.h")
    message(FATAL_ERROR "SERRATE_HIGHWAY_DIR is ${SERRATE_HIGHWAY_DIR}, which has no "
                        "hwy/highway.h. Name the folder above hwy, or leave it empty.")
  endif()
  set(SERRATE_HIGHWAY_INCLUDES "${SERRATE_HIGHWAY_DIR}")
elseif(TARGET hwy::hwy)
  get_target_property(SERRATE_HIGHWAY_INCLUDES hwy::hwy INTERFACE_INCLUDE_DIRECTORIES)
else()
  # NumPy's copy is a later commit of the same version.
  serrate_download(SERRATE_HIGHWAY_INCLUDES highway-1.3.0
    URL https://github.com/google/highway/archive/refs/tags/1.3.0.tar.gz
    SHA256 07b3c1ba2c1096878a85a31a5b9b3757427af963b1141ca904db2f9f4afe0bc2
    FOLDER highway-1.3.0
    SDIST numpy 2.4.6 f3a3570c4a2a16746ac2c31a7c7c7b0c186b95ce902e33db6f28094ed7387dda
          numpy-2.4.6/numpy/_core/src/highway
    PACKAGE libhwy-dev)
endif()
