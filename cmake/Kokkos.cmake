# Provides Kokkos::kokkos: the parent project's, else an installed one, else the pinned release,
# built once per configuration in SERRATE_DEPS_DIR. In the last case SERRATE_KOKKOS_PREFIX is its
# prefix, which is installed beside Serrate.
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/Download.cmake")

option(SERRATE_OWN_KOKKOS "Build the pinned Kokkos even if one is installed" OFF)
set(SERRATE_CUDA_ARCH "" CACHE STRING
    "Kokkos architecture of a Kokkos built here, such as HOPPER90; empty detects the GPU")
set(SERRATE_HIP_ARCH "" CACHE STRING "The same for HIP, such as AMD_GFX90A")
set(SERRATE_SYCL_ARCH "" CACHE STRING "The same for SYCL, such as INTEL_PVC; empty is any device")
set(SERRATE_KOKKOS_VERSION "" CACHE STRING
    "The release of a Kokkos built here: 5.0.2 or 4.5.01; empty takes the first that can be had")

# Sets `result` to the source of SERRATE_KOKKOS_VERSION. No package index has 5.0.2, so a machine
# that reaches only an index gets 4.5.01. The cache keeps the choice, so that it is tried once.
function(serrate_download_kokkos result)
  set(releases https://github.com/kokkos/kokkos/releases/download)
  set(version "${SERRATE_KOKKOS_VERSION}")
  set(pinned kokkos-5.0.2 URL ${releases}/5.0.2/kokkos-5.0.2.tar.gz FOLDER kokkos-5.0.2
      SHA256 188817bb452ca805ee8701f1c5adbbb4fb83dc8d1c50624566a18a719ba0fa5e)
  if(NOT version)
    serrate_download(source ${pinned} MAY_FAIL)
    set(version 4.5.01)
    if(source)
      set(version 5.0.2)
    endif()
  endif()
  if(version STREQUAL "5.0.2")
    serrate_download(source ${pinned})
  elseif(version STREQUAL "4.5.01")
    serrate_download(source kokkos-4.5.01
      URL ${releases}/4.5.01/kokkos-4.5.01.tar.gz FOLDER kokkos-4.5.01
      SHA256 52d003ffbbe05f30c89966e4009c017efb1662b02b2b73190670d3418719564c
      SDIST pycompadre 1.7.6 c766ec4d445ce076069be4b8c51a23ffac4ee79ea949ca86446bfd8c299b154c
            pycompadre-1.7.6/kokkos)
  else()
    message(FATAL_ERROR "SERRATE_KOKKOS_VERSION is ${version}, and must be 5.0.2 or 4.5.01. To use "
                        "another Kokkos, install it and pass -DKokkos_ROOT.")
  endif()
  set_property(CACHE SERRATE_KOKKOS_VERSION PROPERTY VALUE ${version})
  set(${result} "${source}" PARENT_SCOPE)
endfunction()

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

# Sets `result` to the options with which Kokkos is configured: our compiler, flags and spaces.
function(serrate_kokkos_options result)
  set(options
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 -DCMAKE_POSITION_INDEPENDENT_CODE=ON
      -DCMAKE_INSTALL_LIBDIR=lib -DKokkos_ENABLE_SERIAL=ON -DKokkos_ENABLE_OPENMP=${SERRATE_OPENMP}
      "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}")
  foreach(name CMAKE_CXX_COMPILER_ARG1 OpenMP_ROOT)
    if(${name})
      list(APPEND options "-D${name}=${${name}}")
    endif()
  endforeach()
  if(CMAKE_TOOLCHAIN_FILE)
    list(APPEND options "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
  elseif(CMAKE_CROSSCOMPILING)
    list(APPEND options -DCMAKE_SYSTEM_NAME=${CMAKE_SYSTEM_NAME}
         -DCMAKE_SYSTEM_PROCESSOR=${CMAKE_SYSTEM_PROCESSOR} "-DCMAKE_SYSROOT=${CMAKE_SYSROOT}")
  endif()
  foreach(space CUDA HIP SYCL)
    if("$CACHE{Kokkos_ENABLE_${space}}" AND NOT SERRATE_${space})
      message(FATAL_ERROR "Kokkos_ENABLE_${space} does not reach the Kokkos that Serrate builds. "
                          "Pass -DSERRATE_${space}=ON, or install your own and pass -DKokkos_ROOT.")
    elseif(SERRATE_${space})
      list(APPEND options -DKokkos_ENABLE_${space}=ON)
      if(SERRATE_${space}_ARCH)
        list(APPEND options -DKokkos_ARCH_${SERRATE_${space}_ARCH}=ON)
      endif()
    endif()
  endforeach()
  if(SERRATE_CUDA)
    list(APPEND options "-DCUDAToolkit_ROOT=${CUDAToolkit_BIN_DIR}/..")
  elseif(SERRATE_HIP OR SERRATE_SYCL)
    # These serve only Kokkos' sorts, and Serrate has its own.
    list(APPEND options -DKokkos_ENABLE_ROCTHRUST=OFF -DKokkos_ENABLE_ONEDPL=OFF)
  endif()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

function(serrate_build_kokkos result)
  if(SERRATE_CUDA)
    find_package(CUDAToolkit REQUIRED)
  endif()
  serrate_download_kokkos(source)
  serrate_kokkos_options(options)
  # Machines with different GPUs may share the folder, and Kokkos builds for the one that it finds.
  set(gpus "")
  if(SERRATE_CUDA AND NOT SERRATE_CUDA_ARCH)
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv OUTPUT_VARIABLE gpus)
  elseif(SERRATE_HIP AND NOT SERRATE_HIP_ARCH)
    execute_process(COMMAND rocm_agent_enumerator OUTPUT_VARIABLE gpus)
  endif()
  string(SHA256 key "${options};${CMAKE_CXX_COMPILER_VERSION};${CUDAToolkit_VERSION}${gpus}")
  string(SUBSTRING ${key} 0 10 key)
  set(prefix "${SERRATE_DEPS_DIR}/kokkos-${SERRATE_KOKKOS_VERSION}-${key}")
  set(${result} "${prefix}" PARENT_SCOPE)

  file(MAKE_DIRECTORY "${SERRATE_DEPS_DIR}")
  file(LOCK "${prefix}.lock" GUARD FUNCTION)
  if(EXISTS "${prefix}.done")
    return()
  endif()
  message(STATUS "Serrate: building Kokkos in ${prefix} (once; a few minutes for a GPU)")
  set(work "${prefix}.work")
  file(REMOVE_RECURSE "${work}")
  file(COPY "${source}/" DESTINATION "${work}/source")
  if(SERRATE_CUDA AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13
     AND SERRATE_KOKKOS_VERSION STREQUAL "4.5.01")
    serrate_adapt_kokkos_to_cuda_13("${work}/source")
  endif()
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  if("$ENV{CMAKE_BUILD_PARALLEL_LEVEL}")
    set(cores $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  endif()
  set(configure -S "${work}/source" -B "${work}/build" -G "${CMAKE_GENERATOR}"
      "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DCMAKE_INSTALL_PREFIX=${prefix}" ${options})
  set(build --build "${work}/build" --target install --config Release --parallel ${cores})
  foreach(step configure build)
    execute_process(COMMAND "${CMAKE_COMMAND}" ${${step}}
                    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
    if(failed AND (SERRATE_CUDA OR SERRATE_HIP))
      message(FATAL_ERROR
        "${log}\nKokkos ${SERRATE_KOKKOS_VERSION} did not ${step}. On a machine without the GPU, "
        "name its architecture: -DSERRATE_CUDA_ARCH=HOPPER90 or -DSERRATE_HIP_ARCH=AMD_GFX90A. "
        "A GPU after Hopper needs -DSERRATE_KOKKOS_VERSION=5.0.2.")
    elseif(failed)
      message(FATAL_ERROR "${log}\nKokkos ${SERRATE_KOKKOS_VERSION} did not ${step}.")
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
