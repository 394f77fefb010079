add_executable(serrate_concurrency_tests concurrency_test.cpp)
serrate_configure(serrate_concurrency_tests)
target_link_libraries(serrate_concurrency_tests PRIVATE serrate_harness_testing)

function(serrate_add_concurrency_test name filter threads)
  add_test(NAME concurrency.${name}
           COMMAND serrate_concurrency_tests --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(concurrency.${name} PROPERTIES LABELS concurrency TIMEOUT 900 ENVIRONMENT
    "OMP_NUM_THREADS=${threads};OMP_WAIT_POLICY=passive")
endfunction()

serrate_add_concurrency_test(callers "EightCallers.*" 2)
serrate_add_concurrency_test(bits "FloatingBits.*" 16)
serrate_add_concurrency_test(tools "Observed.*" 2)

if(Kokkos_ENABLE_CUDA AND TARGET Serrate::arrays)
  add_executable(serrate_capture_tests capture_test.cpp)
  serrate_configure(serrate_capture_tests)
  target_link_libraries(serrate_capture_tests PRIVATE serrate_harness_testing Serrate::arrays)
  add_test(NAME concurrency.capture COMMAND serrate_capture_tests --gtest_brief=1)
  set_tests_properties(concurrency.capture PROPERTIES LABELS concurrency TIMEOUT 900)
endif()
