if(SERRATE_FAMILIES OR NOT TARGET serrate_files)
  return()
endif()
set(threads "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive")

# misuse.cpp compiles as it is, and with NARROW gets an error for each of its calls.
add_library(serrate_array_use OBJECT misuse.cpp)
add_library(serrate_array_misuse OBJECT EXCLUDE_FROM_ALL misuse.cpp)
foreach(target serrate_array_use serrate_array_misuse)
  serrate_configure(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE Serrate::arrays)
endforeach()
set_target_properties(serrate_array_misuse PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_definitions(serrate_array_misuse PRIVATE NARROW)
add_test(NAME arrays.refuses_narrowing
         COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target serrate_array_misuse)
set(narrower "a parameter of this function is narrower")
set(unfit "this_value_does_not_fit")
string(REPEAT ".*${narrower}" 11 others)
# nvcc has the first two in the other order.
set_tests_properties(arrays.refuses_narrowing PROPERTIES RESOURCE_LOCK build LABELS compiler
  PASS_REGULAR_EXPRESSION "${unfit}.*${narrower}${others};${narrower}.*${unfit}${others}")

# For each MISTAKE of mistakes.cpp, the words of its first error. It needs two host spaces.
if(Kokkos_ENABLE_SERIAL AND Kokkos_ENABLE_OPENMP AND NOT SERRATE_HAS_GPU)
  set(uncallable "cannot be called with the values")
  set(number 0)
  foreach(words "" "${uncallable}" "${uncallable}" "${uncallable}" "must return a value"
                "cannot hold this type" "cannot hold this type" "on different spaces"
                "on different spaces" "a mask is an array of bools" "takes numbers")
    set(target serrate_mistake_${number})
    add_library(${target} OBJECT mistakes.cpp)
    serrate_configure(${target})
    target_compile_options(${target} PRIVATE -O0 -Wfatal-errors)
    target_compile_definitions(${target} PRIVATE MISTAKE=${number})
    target_link_libraries(${target} PRIVATE Serrate::arrays)
    if(words)
      set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
      add_test(NAME arrays.mistake_${number}
               COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target ${target})
      set_tests_properties(arrays.mistake_${number} PROPERTIES RESOURCE_LOCK build LABELS compiler
        PASS_REGULAR_EXPRESSION "error: static.assert[^\n]*${words}")
    endif()
    math(EXPR number "${number} + 1")
  endforeach()
endif()

# Python cannot load a module that needs AddressSanitizer.
find_package(Python3 COMPONENTS Interpreter QUIET)
set(with_python OFF)
if(Python3_FOUND AND NOT CMAKE_CXX_FLAGS MATCHES "sanitize=[a-z,]*address")
  set(with_python ON)
endif()

function(serrate_add_pytest name files)
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
           COMMAND Python3::Interpreter -B run.py ${files})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${threads};OMP_NUM_THREADS=3;${ARGN}" SKIP_RETURN_CODE 77 LABELS arrays)
endfunction()

# With the suffix _teams, the default space runs the device's forms on the host. The arrays are
# compiled for that as they are for a GPU.
set(suffixes "")
if(NOT SERRATE_HAS_GPU)
  set(suffixes _teams)
  file(GLOB sources CONFIGURE_DEPENDS
       "${PROJECT_SOURCE_DIR}/arrays/source/*.cpp" "${PROJECT_SOURCE_DIR}/arrays/arrow/*.cpp")
  add_library(serrate_teams_arrays OBJECT ${sources})
  serrate_configure(serrate_teams_arrays)
  serrate_precompile(serrate_teams_arrays arrays/source/dispatch.hpp)
  target_compile_definitions(serrate_teams_arrays PRIVATE SERRATE_DEVICE_ARRAYS)
  target_link_libraries(serrate_teams_arrays PRIVATE serrate_nanoarrow)
endif()
foreach(suffix "" ${suffixes})
  add_executable(serrate_array_tests${suffix}
    arrays_test.cpp arrow_test.cpp grouping_test.cpp loops_test.cpp narrowing_test.cpp
    owning_test.cpp)
  add_library(serrate_array_bridge${suffix} MODULE bridge.cpp)
  foreach(target serrate_array_tests${suffix} serrate_array_bridge${suffix})
    if(suffix)
      serrate_configure_kokkos(${target})
      target_link_libraries(${target} PRIVATE serrate_teams_arrays serrate_kokkos_arrays)
    else()
      serrate_configure(${target})
    endif()
    target_link_libraries(${target} PRIVATE Serrate::arrow)
  endforeach()
  target_link_libraries(serrate_array_tests${suffix} PRIVATE GTest::gtest)
  set_property(SOURCE arrow_test.cpp PROPERTY
    COMPILE_DEFINITIONS "SERRATE_RELEASED_FILES=\"${CMAKE_CURRENT_SOURCE_DIR}/released\"")
  target_include_directories(serrate_array_tests${suffix} SYSTEM PRIVATE
    $<TARGET_PROPERTY:serrate_nanoarrow,INTERFACE_INCLUDE_DIRECTORIES>)

  foreach(count 1 5)
    add_test(NAME arrays${suffix}.threads_${count} COMMAND serrate_array_tests${suffix})
    set_tests_properties(arrays${suffix}.threads_${count} PROPERTIES
      ENVIRONMENT "${threads};OMP_NUM_THREADS=${count}" LABELS arrays)
  endforeach()
  if(with_python)
    serrate_add_pytest(arrays${suffix}.python
                       "test_operations.py;test_keys.py;test_arrow.py;test_files.py"
                       "SERRATE_BRIDGE=$<TARGET_FILE:serrate_array_bridge${suffix}>")
  endif()
endforeach()

if(TARGET adl)
  add_test(NAME examples.adl COMMAND adl --events 2000)
  add_test(NAME examples.closest COMMAND serrate_closest)
  add_test(NAME examples.graph COMMAND serrate_graph)
  add_test(NAME examples.jobs COMMAND serrate_jobs 50000)
  set_tests_properties(examples.adl PROPERTIES PASS_REGULAR_EXPRESSION "Q8: .*#.*\nQ1 +2000 ")
  set_tests_properties(examples.closest PROPERTIES PASS_REGULAR_EXPRESSION
    "..0, 3, 3., .., .1, 7..\n.9, 0, 10.\n..1, 2., None, .0, 1..\n")
  set_tests_properties(examples.graph PROPERTIES PASS_REGULAR_EXPRESSION
    "away: ..1, 2, 3, 3., .0, 2, 2, 3, 4., .*triangles: .1, 2, 2, 1, 0., 2 in all")
  if(Python3_FOUND)
    serrate_add_pytest(examples.adl_python test_adl.py "SERRATE_ADL=$<TARGET_FILE:adl>")
  endif()
endif()
