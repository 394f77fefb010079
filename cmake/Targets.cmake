# What all of Serrate's own targets share.
include_guard(GLOBAL)

# Headers are included as <serrate/folder/file.hpp>, in the build tree as when installed.
set(SERRATE_INCLUDE_DIR "${PROJECT_BINARY_DIR}/include")
file(MAKE_DIRECTORY "${SERRATE_INCLUDE_DIR}/serrate")
foreach(path core reference kernels arrays catalog plans files harness kernels/serrate.hpp
             reference/reference.hpp arrays/arrays.hpp arrays/arrow.hpp)
  get_filename_component(name "${path}" NAME)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${path}" "${SERRATE_INCLUDE_DIR}/serrate/${name}"
       SYMBOLIC)
endforeach()

set(SERRATE_HAS_GPU OFF)
foreach(space CUDA HIP SYCL)
  if(Kokkos_ENABLE_${space})
    set(SERRATE_HAS_GPU ON)
  elseif(SERRATE_${space})
    message(FATAL_ERROR "SERRATE_${space} is on, but the Kokkos in ${Kokkos_DIR} has no ${space}. "
                        "Pass -DSERRATE_OWN_KOKKOS=ON to build one that has.")
  endif()
endforeach()

# Gives a target of ours its language, headers and warnings. None of that reaches its users.
# Results are equal on all spaces only if no compiler fuses a product with a sum.
function(serrate_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${SERRATE_INCLUDE_DIR}")
  target_include_directories(${target} SYSTEM PRIVATE ${SERRATE_HIGHWAY_INCLUDES})
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=off)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
    target_compile_options(${target} PRIVATE -Wno-restrict)  # GCC bug 105651, in std::string.
  elseif(CMAKE_CXX_COMPILER_ID MATCHES "Clang|IntelLLVM")
    target_compile_options(${target} PRIVATE -Wno-bitwise-instead-of-logical)  # It saves a branch.
  endif()
  target_compile_definitions(${target} PRIVATE
    $<$<BOOL:${SERRATE_ONE_TYPE}>:SERRATE_ONE_TYPE>
    $<$<BOOL:${SERRATE_LIBRARY}>:SERRATE_HAS_KOKKOS>)
  # For test programs only, so that the library compiles alike with any choice of families.
  if(SERRATE_FAMILIES AND target MATCHES "_tests$")
    target_compile_definitions(${target} PRIVATE SERRATE_SOME_FAMILIES)
  endif()
endfunction()

# As serrate_configure, for a target whose primitives run through Kokkos.
function(serrate_configure_kokkos target)
  serrate_configure(${target})
  target_link_libraries(${target} PRIVATE Kokkos::kokkos)
  target_compile_definitions(${target} PRIVATE SERRATE_FOR_KOKKOS)
  # An installed Kokkos sets the first variable, and one in the parent project the second.
  if(Kokkos_ENABLE_CUDA AND "${Kokkos_CXX_COMPILER_ID}${KOKKOS_CXX_COMPILER_ID}" MATCHES NVIDIA)
    target_compile_options(${target} PRIVATE --fmad=false)
  endif()
endfunction()

# serrate_precompile(<target> <header in the checkout> <sources that do not begin with it>...)
#
# Parsing that header takes a third of each file's time. A GPU's compiler cannot reuse that work,
# and the planted faults of tests/mutants, which take one type, replace headers.
function(serrate_precompile target header)
  if(NOT SERRATE_HAS_GPU AND NOT SERRATE_ONE_TYPE AND NOT SERRATE_FAMILIES)
    target_precompile_headers(${target} PRIVATE "<serrate/${header}>")
    set_property(SOURCE ${ARGN} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# Sets `result` to the sources in `folder`, one for each family of kernels that is being built.
function(serrate_family_sources result folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(SERRATE_FAMILIES)
    list(FILTER sources INCLUDE REGEX "/(${SERRATE_FAMILIES})[^/]*$")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Sets `result` to whether all the named families are being built.
function(serrate_builds_families result)
  serrate_family_sources(sources "${PROJECT_SOURCE_DIR}/kernels")
  set(${result} TRUE PARENT_SCOPE)
  foreach(family ${ARGN})
    if(NOT "${PROJECT_SOURCE_DIR}/kernels/${family}.cpp" IN_LIST sources)
      set(${result} FALSE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()
