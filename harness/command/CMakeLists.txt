serrate_require(CLI11)
serrate_require(nlohmann_json)

add_executable(serrate_command
  bench.cpp choices.cpp fuzz.cpp inputs.cpp list.cpp main.cpp output.cpp progress.cpp run.cpp)
set_target_properties(serrate_command PROPERTIES OUTPUT_NAME serrate)
serrate_configure(serrate_command)
target_link_libraries(serrate_command PRIVATE
  serrate_benchmarks serrate_harness CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES
  COMPILE_DEFINITIONS "SERRATE_VERSION_TEXT=\"${PROJECT_VERSION}\"")
