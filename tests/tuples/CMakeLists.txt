add_executable(serrate_tuples_tests tuples_test.cpp)
serrate_configure(serrate_tuples_tests)
target_link_libraries(serrate_tuples_tests PRIVATE GTest::gtest_main)

add_test(NAME tuples COMMAND serrate_tuples_tests)
set_tests_properties(tuples PROPERTIES LABELS primitives)
