# Added by python/CMakeLists.txt. A module that linked CUDA could not load without a GPU.
if(SERRATE_HAS_GPU OR NOT Kokkos_ENABLE_OPENMP)
  return()
endif()

serrate_add_module(_serrate_harness "${PROJECT_BINARY_DIR}/python" harness_module.cpp)
target_link_libraries(_serrate_harness PRIVATE serrate_harness Kokkos::kokkos)
