add_executable(serrate_fuzz_tests fuzz_test.cpp)
serrate_configure(serrate_fuzz_tests)
target_link_libraries(serrate_fuzz_tests PRIVATE serrate_harness_testing)
target_compile_definitions(serrate_fuzz_tests PRIVATE
  SERRATE_FAILURES_FOLDER="${PROJECT_BINARY_DIR}/fuzz-failures")

# One process for many kernels, named LABEL.NAME. There may be more threads than cores, so idle ones
# must sleep. The time limit is what fails a call that never ends.
function(serrate_add_fuzz_test label name filter threads)
  add_test(NAME ${label}.${name} COMMAND serrate_fuzz_tests --gtest_filter=${filter})
  set_tests_properties(${label}.${name} PROPERTIES LABELS ${label} TIMEOUT 1800 ENVIRONMENT
    "OMP_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive;SERRATE_FUZZ_SEED=${threads}")
endfunction()

serrate_add_fuzz_test(fuzz benchmark_inputs "BenchmarkInput.*" 1)
serrate_add_fuzz_test(fuzz 1_thread "Fuzz.*_serial" 1)
serrate_add_fuzz_test(hostile 1_thread "Hostile.*_serial" 1)
if(Kokkos_ENABLE_OPENMP)
  serrate_add_fuzz_test(fuzz 2_threads "Fuzz.*_openmp" 2)
  serrate_add_fuzz_test(fuzz 5_threads "Fuzz.*_openmp" 5)
  serrate_add_fuzz_test(hostile 2_threads "Hostile.*_openmp" 2)
endif()
serrate_add_fuzz_test(fuzz device "Fuzz.*-*_serial:*_openmp" 2)
serrate_add_fuzz_test(hostile device "Hostile.*-*_serial:*_openmp" 2)

# The harness's own tests add a toy kernel to the catalog, so they are a program of their own. A
# build of one type for each kernel drops the cases that those tests expect it to refuse.
if(NOT SERRATE_ONE_TYPE)
  add_executable(serrate_harness_tests
    self/cases_test.cpp self/draws_test.cpp self/fuzzing_test.cpp self/toy_kernel.cpp)
  serrate_configure(serrate_harness_tests)
  target_link_libraries(serrate_harness_tests PRIVATE serrate_harness_testing)
  add_test(NAME harness COMMAND serrate_harness_tests)
endif()
