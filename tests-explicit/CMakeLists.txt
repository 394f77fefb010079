add_executable(serrate_explicit_tests runner.cpp)
serrate_configure(serrate_explicit_tests)
target_link_libraries(serrate_explicit_tests PRIVATE serrate_harness_testing)
target_compile_definitions(serrate_explicit_tests PRIVATE
  SERRATE_CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cases")

# One process runs them all: starting CUDA takes longer than any kernel's cases.
add_test(NAME explicit COMMAND serrate_explicit_tests --gtest_brief=1)
set_tests_properties(explicit PROPERTIES
  LABELS explicit TIMEOUT 900 ENVIRONMENT "OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
