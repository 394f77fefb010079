add_executable(serrate_demo demo/events.cpp demo/main.cpp demo/on_kokkos.cpp demo/on_reference.cpp)
set_target_properties(serrate_demo PROPERTIES OUTPUT_NAME serrate-demo)
serrate_configure(serrate_demo)
target_link_libraries(serrate_demo PRIVATE Serrate::serrate)

# consumer/ is a project of its own, which tests/package builds against an installed Serrate.
add_executable(serrate_consumer EXCLUDE_FROM_ALL consumer/main.cpp)
serrate_configure(serrate_consumer)
target_link_libraries(serrate_consumer PRIVATE Serrate::serrate)

serrate_builds_families(complete combinations reducers_extrema reducers_sums)
if(NOT complete)
  set_target_properties(serrate_demo PROPERTIES EXCLUDE_FROM_ALL ON)
elseif(SERRATE_TESTS)
  add_test(NAME demo COMMAND serrate_demo 50000)
  add_test(NAME demo.bad_count COMMAND serrate_demo many)
  set_tests_properties(demo.bad_count PROPERTIES PASS_REGULAR_EXPRESSION "\"many\" is not a number")
endif()
