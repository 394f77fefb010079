serrate_require(GTest)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(folder "${suite}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

# Only what compiles the lines of reference/ and kernels/ is slowed: the harness stays optimised.
option(SERRATE_COVERAGE "Count the lines of the kernels that run, for tests/coverage.sh" OFF)
if(SERRATE_COVERAGE)
  foreach(target host_kernels kokkos_kernels catalog_objects harness_kokkos primitive_suites
                 primitive_tests tuples_tests api_tests)
    if(TARGET serrate_${target})
      target_compile_options(serrate_${target} PRIVATE -O0 --coverage -fprofile-update=atomic)
    endif()
  endforeach()
  target_link_options(serrate_reference INTERFACE --coverage)
  target_link_options(serrate_tuples_tests PRIVATE --coverage)
endif()
