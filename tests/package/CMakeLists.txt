# Other projects that use Serrate, each configured, built and run by one test.
serrate_builds_families(complete lists)
if(NOT complete OR NOT SERRATE_INSTALL)
  return()
endif()

set(prefix "${CMAKE_CURRENT_BINARY_DIR}/prefix")
add_test(NAME package.clean COMMAND "${CMAKE_COMMAND}" -E rm -rf "${prefix}")
add_test(NAME package.install
         COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --prefix "${prefix}")
set_tests_properties(package.clean package.install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(package.install PROPERTIES DEPENDS package.clean)

# serrate_test_project(<name> <source folder> <expression for the output> <options of CMake>...)
function(serrate_test_project name source pattern)
  add_test(NAME package.${name} COMMAND "${CMAKE_CTEST_COMMAND}"
    --build-and-test "${source}" "${CMAKE_CURRENT_BINARY_DIR}/${name}"
    --build-generator "${CMAKE_GENERATOR}" --build-noclean
    --build-options "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}"
                    "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}" ${ARGN}
    --test-command consumer)
  set_tests_properties(package.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "${pattern}" FIXTURES_REQUIRED installed LABELS compiler)
endfunction()

set(offsets "offsets: 0 0 1 3 6\n")
set(everything
    "${offsets}ranks: 0 0 1 0 1 2\nlist_array::validity: stop.i. > len.content. .at 3.\n")
set(installed "-DCMAKE_PREFIX_PATH=${prefix}")
set(checkout "-DFETCHCONTENT_SOURCE_DIR_SERRATE=${PROJECT_SOURCE_DIR}")
set(no_kokkos -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON)
set(dependencies "-DKokkos_DIR=${Kokkos_DIR}" "-DSERRATE_DEPS_DIR=${SERRATE_DEPS_DIR}"
                 "-Dhwy_DIR=${hwy_DIR}" "-DSERRATE_HIGHWAY_DIR=${SERRATE_HIGHWAY_DIR}")
set(here "${CMAKE_CURRENT_SOURCE_DIR}")

serrate_test_project(installed "${PROJECT_SOURCE_DIR}/examples/consumer" "${everything}"
                     "${installed}")
serrate_test_project(installed_reference "${here}/reference" "${offsets}" "${installed}"
                     ${no_kokkos})
serrate_test_project(subproject "${here}/subproject" "${everything}" "${checkout}"
                     ${dependencies} "-DSERRATE_FAMILIES=lists[.]" -DSERRATE_ARRAYS=OFF)
serrate_test_project(subproject_reference "${here}/subproject" "${offsets}" "${checkout}"
                     ${no_kokkos} -DSERRATE_KERNELS=OFF)

if(TARGET serrate_files AND NOT SERRATE_FAMILIES)
  # Never built here: it gives clang-tidy a command line for that project's source.
  add_library(serrate_arrays_consumer OBJECT EXCLUDE_FROM_ALL arrays/main.cpp)
  target_link_libraries(serrate_arrays_consumer PRIVATE Serrate::arrow)
  target_compile_definitions(serrate_arrays_consumer PRIVATE WITH_ARROW)

  set(arrays "pairs: .3, 0, 1.\n")
  serrate_test_project(installed_arrays "${here}/arrays" "${arrays}read: .3, 0, 1.\n"
                       "${installed}")
  # Without Arrow, which a subproject must ask for, and with only the kernels that it links.
  serrate_test_project(subproject_arrays "${here}/arrays" "${arrays}"
                       "-DCHECKOUT=${PROJECT_SOURCE_DIR}" ${dependencies}
                       "-DSERRATE_FAMILIES=lists[.]|encodings")
endif()
