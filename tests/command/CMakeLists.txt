# The tests call kernels of the family `lists`.
if(NOT SERRATE_TOOLS OR (SERRATE_FAMILIES AND NOT "lists" MATCHES "^(${SERRATE_FAMILIES})"))
  return()
endif()

add_library(serrate_mock_peer MODULE mock_peer.cpp)
serrate_configure(serrate_mock_peer)

add_executable(serrate_benchmarks_test
  best_cases_test.cpp merge_test.cpp output_test.cpp peer_test.cpp plan_test.cpp race_test.cpp
  results_test.cpp timer_test.cpp upload_test.cpp)
serrate_configure(serrate_benchmarks_test)
target_link_libraries(serrate_benchmarks_test PRIVATE
  serrate_benchmarks serrate_harness GTest::gtest_main)
target_compile_definitions(serrate_benchmarks_test PRIVATE
  "SERRATE_MOCK_PEER=\"$<TARGET_FILE:serrate_mock_peer>\"")
add_dependencies(serrate_benchmarks_test serrate_mock_peer)
gtest_discover_tests(serrate_benchmarks_test TEST_PREFIX benchmarks.)

set(files "${CMAKE_CURRENT_SOURCE_DIR}/files")
set(serrate "$<TARGET_FILE:serrate_command>")
set(expect -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake" --)

# expect(<name> <exit status> <expression for the output> <arguments of serrate>...)
function(expect name status pattern)
  add_test(NAME command.${name} COMMAND "${CMAKE_COMMAND}" -DSTATUS=${status} "-DPATTERN=${pattern}"
                                        ${expect} "${serrate}" ${ARGN})
endfunction()

function(expect_file name file)
  add_test(NAME command.${name} COMMAND "${CMAKE_COMMAND}" -DSTATUS=0 "-DSAME_AS=${file}"
                                        ${expect} "${serrate}" ${ARGN})
endfunction()

function(runs_after name earlier)
  set_property(TEST command.${earlier} PROPERTY FIXTURES_SETUP ${earlier})
  set_property(TEST command.${name} PROPERTY FIXTURES_REQUIRED ${earlier})
endfunction()

set(validity --kernel ListArray_validity)
set(quick --size 1000 --repetitions 2 --threads 2)

expect(version 0 "^${PROJECT_VERSION}\n$" --version)
expect(no_command 2 "list.*run.*fuzz.*bench.*report")
expect(mistyped_command 2 "nearest is \"bench\"" bnech)
expect(unknown_option 2 "--cases" list --cases 3)

expect(list_glob 0 "^ListArray_validity +serrate::list_array::validity\n$" list --kernel "L*_valid*")
expect(list_json 0 "^{.*\"name\": \"starts\",\n +\"role\": \"in\".*uint32.*}\n$"
       list ${validity} --json -)
expect(list_mistyped_kernel 2 "nearest is \"ListArray_validity\"" list --kernel ListArray_valdity)
expect(list_unwritable_json 2 "absent/out.json: cannot be written" list --json absent/out.json)
if(NOT SERRATE_FAMILIES AND NOT SERRATE_ONE_TYPE)
  expect_file(kernel_reference "${PROJECT_SOURCE_DIR}/docs/kernels.md" list --markdown)
  expect(inputs_only_awkwards 0 "^{.kernel.:.localindex[^\n]*\n$"
         inputs --kernel gather --kernel localindex)
endif()

expect(run 0 "reference: 2 of 2 cases passed.*serial: 2 of 2" run "${files}/right.json" --threads 2)
expect(run_mismatch 1 "FAILED on serial: .*\"a wrong total\".*offsets.*serial: 1 of 2"
       run --space serial "${files}/wrong.json")
expect(run_json 1 "^{.*\"a wrong total\".*offsets.*}\n$" run "${files}/wrong.json" --json -)
file(COPY files/right.json files/wrong.json files/report.md DESTINATION folder)
expect(run_folder 1 "serial: 3 of 4 cases passed" run folder --space serial)
expect(run_bad_field 2 "bad_field.json.*stops" run "${files}/bad_field.json")
expect(run_absent_file 2 "absent.json" run absent.json)
expect(run_no_case 2 "no case" run "${files}/right.json" ${validity})
expect(run_mistyped_space 2 "nearest is \"serial\"" run "${files}/right.json" --space seriel)

set(fuzz fuzz ${validity} --cases 40 --no-edges --threads 2)
expect(fuzz 0 "serial: 1 of 1 kernels passed, in 40 cases with seed 7" ${fuzz} --seed 7)
expect(fuzz_hostile 0 "reference: 1 of 1 kernels passed" ${fuzz} --hostile --space reference)
expect(fuzz_json 0 "^{.*\"space\": \"serial\",\n +\"cases\": 40.*}\n$" ${fuzz} --json -)
expect(fuzz_reference 2 "compared with itself" ${fuzz} --space reference)
expect(fuzz_negative_seed 2 "--seed: \"-1\" is not a whole number" ${fuzz} --seed -1)

expect(bench 0 "tuned, size 1000.*vs reference.*validity . int64 . skewed.*geometric mean"
       bench ${validity} ${quick} --reference --json bench.json)
expect(bench_json 0 "^{.*\"uint32\",\"shape\":\"short\".*\"portable\".*\"bytes\":8000,.*}\n$"
       bench ${validity} ${quick} --all-types --shape short --form portable --json -)
expect(bench_mistyped_shape 2 "nearest is \"skewed\"" bench --shape skewd)
expect(bench_mistyped_form 2 "nearest is \"portable\"" bench --form potrable)
expect(bench_no_such_shape 2 "no chosen kernel has" bench ${validity} --shape long)
expect(bench_bad_size 2 "--size: \"1e6\" is not a whole number" bench --size 1e6)
expect(bench_huge_size 2 "needs more than" bench --size 2^40)
expect(bench_bad_peer 2 "not a file that python -m benchmarks peer wrote"
       bench --peer "${files}/right.json")
expect(bench_unwritable_json 2 "absent/out.json: cannot be written" bench --json absent/out.json)
expect(bench_share 0 "^{[^[]*.\n[^\n]*\"shape\":\"skewed\"[^\n]*\n]}\n$"
       bench ${validity} ${quick} --share 2 --shares 2 --json -)
expect(bench_no_such_share 2 "no share 3 of 2" bench ${validity} --share 3 --shares 2)
expect(bench_without 2 "no chosen kernel has" bench ${validity} --without "*_validity")
expect(bench_mistyped_without 2 "nearest is \"ListArray_validity\""
       bench --without ListArray_valdity)
expect(bench_cub_on_the_host 2 "--cub needs the space cuda" bench --cub --space serial)
expect(bench_mistyped_inputs 2 "nearest is \"best\"" bench --inputs bets)
expect(bench_forms 0 "portable, size 1000.*tuned, size 1000"
       bench ${validity} ${quick} --form tuned --form portable)

expect(inputs 0 "^{[^\n]*\"role\":\"in\"[^\n]*\n[^\n]*skewed[^\n]*\n$" inputs ${validity})
set(localindex inputs --kernel ListArray_localindex --shape short)
expect(inputs_usual 0 "^{[^\n]*\"variant\":\"\"[^\n]*\n$" ${localindex} --inputs usual)
expect(inputs_best 0 "^{[^\n]*equal lengths[^\n]*\n$" ${localindex} --inputs best)
expect(inputs_no_such_row 2 "--row must be below 2" inputs ${validity} --row 2)

expect_file(report "${files}/report.md" report "${files}/results.json")
expect_file(report_baseline "${files}/comparison.md"
            report "${files}/results.json" --baseline "${files}/baseline.json")
expect(report_of_bench 0 "vs baseline +. 1.00x" report bench.json --baseline bench.json)
runs_after(report_of_bench bench)
expect(report_nothing_in_common 2 "no measurement in common"
       report bench.json --baseline "${files}/baseline.json")
runs_after(report_nothing_in_common bench)
expect(report_merged 0 "\"even\"[^\n]*\"seconds\":0.0004,.*\"sort\".*\"gone\""
       report "${files}/results.json" "${files}/baseline.json" --json -)
expect_file(report_growth "${files}/growth.md"
            report "${files}/baseline.json" "${files}/larger.json" --growth)
expect(report_one_size 2 "at two sizes" report "${files}/baseline.json" --growth)
expect(report_losses 0 "rival is faster[^#]*even[^\n]*peer +. +1600.0 . +800.0 . +0.50x .\n$"
       report "${files}/larger.json")
expect(report_bad_file 2 "right.json: \"setting\" is missing" report "${files}/right.json")

# Python's side. Each test is skipped where Python lacks a package that it needs.
find_package(Python3 COMPONENTS Interpreter QUIET)
if(NOT Python3_FOUND)
  return()
endif()
function(expect_python name pattern)
  add_test(NAME command.${name} COMMAND "${CMAKE_COMMAND}" -DSTATUS=0 "-DPATTERN=${pattern}"
                                        ${expect} "${Python3_EXECUTABLE}" ${ARGN})
  set_tests_properties(command.${name} PROPERTIES
    SKIP_REGULAR_EXPRESSION "No module named"
    ENVIRONMENT_MODIFICATION "PYTHONPATH=path_list_append:${PROJECT_SOURCE_DIR}")
endfunction()

expect_python(workers " passed" "${CMAKE_CURRENT_SOURCE_DIR}/workers_test.py")
expect_python(driver " passed" "${CMAKE_CURRENT_SOURCE_DIR}/driver_test.py")
expect_python(outputs " passed" "${CMAKE_CURRENT_SOURCE_DIR}/outputs_test.py" "${serrate}")

# A run fails if its engines disagree.
function(expect_suite name pattern)
  expect_python(against_awkward_${name} "${pattern}" -m benchmarks ${name} ${ARGN})
endfunction()

set(mean " +. [^\n]*[0-9]x .\n")
expect_suite(kernels "not timed: 0.*_validity.*serrate vs awkward${mean}"
             "${serrate}" --size 1000 --shape skewed --repetitions 1)
expect_suite(operations "not timed: 0.*all_nonzero.*serrate vs awkward${mean}"
             --size 1000 --repetitions 1 --time kernels)
expect_python(against_awkward_and_polars "serrate vs polars${mean}" -m benchmarks operations
              --engine serrate --engine polars --size 1000 --shape skewed --repetitions 1)
expect_suite(install "serrate vs unrepaired${mean}" --repetitions 1)
if(TARGET adl)
  expect_suite(adl "Q8.*c.. vs awkward${mean}. fused vs awkward${mean}. serrate vs awkward${mean}.*peak memory"
               "$<TARGET_FILE:adl>" --size 2000 --repetitions 1)
endif()

expect_python(against_awkward_peer "^$" -m benchmarks peer peer.txt)
expect(against_awkward_cpp 0 "\n. vs awkward-cpp${mean}"
       bench ${quick} --shape short --peer peer.txt)
runs_after(against_awkward_cpp against_awkward_peer)
set_tests_properties(command.against_awkward_cpp PROPERTIES
                     SKIP_REGULAR_EXPRESSION "peer.txt: cannot be read")
