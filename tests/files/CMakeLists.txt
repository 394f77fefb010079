# A libFuzzer target over the readers of files, which it compiles again with instrumentation.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang" OR NOT SERRATE_TOOLS)
  return()
endif()
set(readers
  benchmarks/merge.cpp benchmarks/report.cpp benchmarks/results.cpp benchmarks/table.cpp
  harness/input_file.cpp harness/json_field.cpp harness/literal.cpp harness/names.cpp
  harness/parallel.cpp harness/read_cases.cpp harness/values.cpp)
list(TRANSFORM readers PREPEND "${PROJECT_SOURCE_DIR}/")
add_executable(serrate_file_fuzzer EXCLUDE_FROM_ALL file_fuzzer.cpp ${readers})
serrate_configure(serrate_file_fuzzer)
set(checks -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(serrate_file_fuzzer PRIVATE -O1 ${checks})
target_link_options(serrate_file_fuzzer PRIVATE ${checks})
target_link_libraries(serrate_file_fuzzer PRIVATE serrate_catalog nlohmann_json::nlohmann_json)
