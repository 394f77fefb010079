# The one file here that includes Kokkos, and so the only one that nvcc compiles.
add_library(serrate_size_sweep OBJECT sweep.cpp)
serrate_configure(serrate_size_sweep)
target_link_libraries(serrate_size_sweep PRIVATE Kokkos::kokkos)

add_executable(serrate_size_tests
  families_test.cpp large_call.cpp limits_test.cpp $<TARGET_OBJECTS:serrate_size_sweep>)
serrate_configure(serrate_size_tests)
target_link_libraries(serrate_size_tests PRIVATE serrate_harness_testing)

# Scaled down, to keep the tests themselves right. docs/contributing/testing.md has the full size.
add_test(NAME size COMMAND serrate_size_tests --gtest_brief=1)
set_tests_properties(size PROPERTIES
  LABELS size TIMEOUT 900 ENVIRONMENT "OMP_NUM_THREADS=2;OMP_WAIT_POLICY=passive")
