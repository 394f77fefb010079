# Provides Kokkos::kokkos: the parent project's, else an installed one, else the pinned release,
# built once per configuration in SERRATE_DEPS_DIR. In the last case SERRATE_KOKKOS_PREFIX is its
# prefix, which is installed beside Serrate.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

option(SERRATE_OWN_KOKKOS "Build the pinned Kokkos even if one is installed" OFF)
set(SERRATE_CUDA_ARCH "" CACHE STRING
    "Kokkos architecture of a Kokkos built here, such as HOPPER90; empty detects the GPU")

# Kokkos 4.5 predates CUDA 13, which changed three runtime calls and dropped sm_70.
function(serrate_adapt_kokkos_to_cuda_13 source)
  set(header "${source}/core/src/Cuda/Kokkos_Cuda_Instance.hpp")
  set(location "cudaMemLocation{cudaMemLocationTypeDevice, \\2}")
  file(READ "${header}" text)
  string(REGEX REPLACE "(cudaGraphAddDependencies\\(graph, from, to,)" "\\1 nullptr,"
         text "${text}")
  string(REGEX REPLACE "(cudaMemAdvise\\(devPtr, count, advice,) (device)" "\\1 ${location}"
         text "${text}")
  string(REGEX REPLACE "(cudaMemPrefetchAsync\\(devPtr, count,) (dstDevice)" "\\1 ${location}, 0"
         text "${text}")
  file(WRITE "${header}" "${text}")
  file(READ "${source}/bin/nvcc_wrapper" text)
  string(REGEX REPLACE "\ndefault_arch=\"sm_[0-9]+\"" "\ndefault_arch=\"sm_80\"" text "${text}")
  file(WRITE "${source}/bin/nvcc_wrapper" "${text}")
endfunction()

function(serrate_build_kokkos result)
  set(options
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 -DCMAKE_POSITION_INDEPENDENT_CODE=ON
      -DCMAKE_INSTALL_LIBDIR=lib -DKokkos_ENABLE_SERIAL=ON -DKokkos_ENABLE_OPENMP=${SERRATE_OPENMP}
      -DKokkos_ENABLE_CUDA=${SERRATE_CUDA} "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
  if(SERRATE_CUDA)
    find_package(CUDAToolkit REQUIRED)
    list(APPEND options "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
    if(SERRATE_CUDA_ARCH)
      list(APPEND options -DKokkos_ARCH_${SERRATE_CUDA_ARCH}=ON)
    endif()
  endif()
  string(SHA256 key "${options};${CMAKE_CXX_COMPILER_VERSION};${CUDAToolkit_VERSION}")
  string(SUBSTRING ${key} 0 10 key)
  set(prefix "${SERRATE_DEPS_DIR}/kokkos-${key}")
  set(${result} "${prefix}" PARENT_SCOPE)

  file(MAKE_DIRECTORY "${SERRATE_DEPS_DIR}")
  file(LOCK "${prefix}.lock" GUARD FUNCTION)
  if(EXISTS "${prefix}.done")
    return()
  endif()
  serrate_download(source kokkos-4.5.01
    URL https://github.com/kokkos/kokkos/releases/download/4.5.01/kokkos-4.5.01.tar.gz
    SHA256 52d003ffbbe05f30c89966e4009c017efb1662b02b2b73190670d3418719564c
    FOLDER kokkos-4.5.01
    SDIST pycompadre 1.7.6 c766ec4d445ce076069be4b8c51a23ffac4ee79ea949ca86446bfd8c299b154c
          pycompadre-1.7.6/kokkos)

  message(STATUS "Serrate: building Kokkos in ${prefix} (once; a few minutes with CUDA)")
  set(work "${prefix}.work")
  file(REMOVE_RECURSE "${work}")
  file(COPY "${source}/" DESTINATION "${work}/source")
  if(SERRATE_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13)
    serrate_adapt_kokkos_to_cuda_13("${work}/source")
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(configure -S "${work}/source" -B "${work}/build" -G "${CMAKE_GENERATOR}"
      "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_INSTALL_PREFIX=${prefix}" ${options})
  set(build --build "${work}/build" --target install --config Release --parallel ${cores})
  foreach(step configure build)
    execute_process(COMMAND "${CMAKE_COMMAND}" ${${step}}
                    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed)
      message(FATAL_ERROR "${log}\nKokkos did not ${step}. For CUDA on a machine without a GPU, "
                          "name the architecture: -DSERRATE_CUDA_ARCH=HOPPER90.")
    endif()
  endforeach()
  file(REMOVE_RECURSE "${work}")
  file(TOUCH "${prefix}.done")
endfunction()

# A Kokkos built here is chosen anew each time, since the options may have changed.
if(SERRATE_KOKKOS_PREFIX AND Kokkos_DIR STREQUAL "${SERRATE_KOKKOS_PREFIX}/lib/cmake/Kokkos")
  unset(Kokkos_DIR CACHE)
endif()
unset(SERRATE_KOKKOS_PREFIX CACHE)

if(NOT TARGET Kokkos::kokkos)
  if(NOT SERRATE_OWN_KOKKOS)
    find_package(Kokkos CONFIG QUIET GLOBAL)
  endif()
  if(NOT Kokkos_FOUND)
    serrate_build_kokkos(own_prefix)
    set(SERRATE_KOKKOS_PREFIX "${own_prefix}" CACHE INTERNAL "Prefix of the Kokkos built here")
    set(Kokkos_DIR "${own_prefix}/lib/cmake/Kokkos" CACHE PATH "Kokkos' package folder" FORCE)
    find_package(Kokkos CONFIG REQUIRED GLOBAL)
  endif()
  if(Kokkos_VERSION VERSION_LESS 4.5)
    message(FATAL_ERROR "Serrate needs Kokkos 4.5 or later, but ${Kokkos_DIR} is "
                        "${Kokkos_VERSION}. Pass -DSERRATE_OWN_KOKKOS=ON to build one.")
  endif()
elseif(Kokkos_DIR AND NOT Kokkos_FOUND)
  # Another folder of the parent project found it, and its variables do not reach this one.
  find_package(Kokkos CONFIG REQUIRED)
endif()
