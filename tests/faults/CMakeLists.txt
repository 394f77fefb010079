# A program of its own, since it replaces the allocator.
add_executable(serrate_fault_tests allocation_test.cpp allocator.cpp)
serrate_configure(serrate_fault_tests)
target_link_libraries(serrate_fault_tests PRIVATE serrate_harness_testing)
if(Kokkos_ENABLE_CUDA)
  target_compile_definitions(serrate_fault_tests PRIVATE SERRATE_WRAP_CUDA)
  target_link_options(serrate_fault_tests PRIVATE
    -Wl,--wrap=cudaMalloc -Wl,--wrap=cudaMallocAsync -Wl,--wrap=cudaHostAlloc)
endif()

add_test(NAME faults COMMAND serrate_fault_tests --gtest_brief=1)
set_tests_properties(faults PROPERTIES
  LABELS faults TIMEOUT 900 ENVIRONMENT "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
