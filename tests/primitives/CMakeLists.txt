# The probes are compiled as kernels are, once for each engine. Only they and the runtime see
# Kokkos, so nvcc never compiles a test.
add_library(serrate_primitive_suites OBJECT
  allocations.cpp engine_test.cpp for_each_item_test.cpp inverse_test.cpp main.cpp map_test.cpp
  partition_test.cpp probes.cpp reduce_test.cpp rig.cpp scan_test.cpp segmented_reduce_test.cpp
  segmented_sort_test.cpp select_test.cpp shapes.cpp)
serrate_configure(serrate_primitive_suites)
target_link_libraries(serrate_primitive_suites PRIVATE GTest::gtest)

add_executable(serrate_primitive_tests probes.cpp runtime.cpp)
serrate_configure_kokkos(serrate_primitive_tests)
target_link_libraries(serrate_primitive_tests PRIVATE serrate_primitive_suites serrate GTest::gtest)

foreach(engine host portable device)
  add_test(NAME primitives.${engine}
    COMMAND serrate_primitive_tests --gtest_filter=*/${engine}*:-*Wild*)
endforeach()
add_test(NAME primitives.wild COMMAND serrate_primitive_tests --gtest_filter=*Wild*)
set_tests_properties(
  primitives.host primitives.portable primitives.device primitives.wild PROPERTIES
  ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive" LABELS primitives)
set_tests_properties(primitives.wild PROPERTIES LABELS "primitives;hostile")
