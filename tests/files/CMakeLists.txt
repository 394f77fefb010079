# libFuzzer targets over the readers of files and of Arrow input, which they compile again with
# instrumentation. The target serrate_fuzzers builds them all.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  if(TARGET serrate_arrow AND NOT SERRATE_HAS_GPU)
    # Never built here: it gives clang-tidy a command line for the sources.
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(serrate_fuzzer_sources OBJECT EXCLUDE_FROM_ALL ${sources})
    serrate_configure(serrate_fuzzer_sources)
    target_link_libraries(serrate_fuzzer_sources PRIVATE serrate_nanoarrow)
  endif()
  return()
endif()
add_custom_target(serrate_fuzzers)

function(serrate_instrument target)
  set(checks -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(${target} PRIVATE -O1 -gline-tables-only ${checks})
  target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  target_link_options(${target} PRIVATE ${checks})
endfunction()

# serrate_add_fuzzer(<name> <libraries>...), from <name>_fuzzer.cpp.
function(serrate_add_fuzzer name)
  set(target serrate_${name}_fuzzer)
  add_executable(${target} EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  serrate_configure(${target})
  serrate_instrument(${target})
  target_link_libraries(${target} PRIVATE ${ARGN})
  add_dependencies(serrate_fuzzers ${target})
endfunction()

if(SERRATE_TOOLS)
  set(readers
    benchmarks/merge.cpp benchmarks/report.cpp benchmarks/results.cpp benchmarks/table.cpp
    harness/input_file.cpp harness/json_field.cpp harness/literal.cpp harness/names.cpp
    harness/parallel.cpp harness/read_cases.cpp harness/values.cpp)
  list(TRANSFORM readers PREPEND "${PROJECT_SOURCE_DIR}/")
  serrate_add_fuzzer(file serrate_catalog nlohmann_json::nlohmann_json)
  target_sources(serrate_file_fuzzer PRIVATE ${readers})
endif()

if(SERRATE_FAMILIES OR NOT TARGET serrate_files)
  return()
endif()

# nanoarrow too, since what it takes on trust is ours to check. Its own pointer arithmetic is not.
enable_language(C)
add_library(serrate_fuzzed_nanoarrow OBJECT EXCLUDE_FROM_ALL)
foreach(property SOURCES INCLUDE_DIRECTORIES COMPILE_DEFINITIONS C_STANDARD)
  get_property(value TARGET serrate_nanoarrow PROPERTY ${property})
  set_property(TARGET serrate_fuzzed_nanoarrow PROPERTY ${property} "${value}")
endforeach()
serrate_instrument(serrate_fuzzed_nanoarrow)
target_compile_options(serrate_fuzzed_nanoarrow PRIVATE
  -w -fno-sanitize=pointer-overflow,nonnull-attribute)

get_target_property(readers serrate_host_arrow SOURCES)
list(FILTER readers EXCLUDE REGEX "/export[.]cpp$")
foreach(name source/runtime source/structure launches/layouts)
  list(APPEND readers "${PROJECT_SOURCE_DIR}/arrays/${name}.cpp")
endforeach()
add_library(serrate_fuzzed_arrow OBJECT EXCLUDE_FROM_ALL arrow_reading.cpp ${readers})
serrate_configure(serrate_fuzzed_arrow)
serrate_instrument(serrate_fuzzed_arrow)
target_include_directories(serrate_fuzzed_arrow SYSTEM PUBLIC
  $<TARGET_PROPERTY:serrate_nanoarrow,INTERFACE_INCLUDE_DIRECTORIES>)

foreach(name arrow_file arrow_c)
  serrate_add_fuzzer(${name} serrate_fuzzed_arrow serrate_fuzzed_nanoarrow
                     $<LINK_ONLY:serrate_arrays> $<LINK_ONLY:serrate_arrow>)
endforeach()
