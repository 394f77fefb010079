add_test(NAME api.umbrella_headers COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
         -P "${CMAKE_CURRENT_SOURCE_DIR}/umbrella_headers.cmake")

# Each misuse must be refused, in these words.
function(serrate_expect_refusal misuse words)
  string(TOUPPER ${misuse} macro)
  set(target serrate_misuse_${misuse})
  add_library(${target} OBJECT EXCLUDE_FROM_ALL misuse.cpp)
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_definitions(${target} PRIVATE ${macro})
  target_link_libraries(${target} PRIVATE Serrate::serrate)
  add_test(NAME api.refuses_${misuse}
           COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${target})
  set_tests_properties(api.refuses_${misuse} PROPERTIES
    PASS_REGULAR_EXPRESSION "error[^\n]*${words}" RESOURCE_LOCK build LABELS compiler)
endfunction()

serrate_expect_refusal(wrong_space "cannot access this View's memory space")
serrate_expect_refusal(wrong_rank "takes Views of rank 1")
serrate_expect_refusal(strided "takes contiguous Views")
serrate_expect_refusal(not_a_view "takes numbers, Kokkos::Views")
serrate_expect_refusal(const_output "(no matching function|no instance of)")

serrate_builds_families(complete lists combinations)
if(complete)
  # With no misuse chosen, misuse.cpp must compile.
  add_executable(serrate_api_tests kernels_test.cpp misuse.cpp reference_test.cpp)
  serrate_configure(serrate_api_tests)
  target_link_libraries(serrate_api_tests PRIVATE Serrate::serrate GTest::gtest_main)
  add_test(NAME api COMMAND serrate_api_tests)
  set_tests_properties(api PROPERTIES ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")
endif()
