# consumer/ is a project of its own, which tests/package builds against an installed Serrate.
add_executable(serrate_consumer EXCLUDE_FROM_ALL consumer/main.cpp)
serrate_configure(serrate_consumer)
target_link_libraries(serrate_consumer PRIVATE Serrate::serrate)

if(SERRATE_FAMILIES OR NOT TARGET serrate_arrays)
  return()
endif()

foreach(source closest.cpp graph.cpp jobs/main.cpp)
  string(REGEX MATCH "^[a-z]+" example ${source})
  add_executable(serrate_${example} ${source})
  set_target_properties(serrate_${example} PROPERTIES OUTPUT_NAME ${example})
  serrate_configure(serrate_${example})
  target_link_libraries(serrate_${example} PRIVATE Serrate::arrays)
endforeach()

if(TARGET serrate_files)
  add_library(adl_command OBJECT adl/histogram.cpp adl/main.cpp)  # Without Kokkos, and so nvcc.
  serrate_configure(adl_command)

  add_executable(adl adl/events.cpp adl/queries.cpp)
  serrate_configure(adl)
  set_target_properties(adl PROPERTIES UNITY_BUILD OFF)
  target_compile_options(adl PRIVATE -fno-math-errno)  # Else every square root has a branch.
  target_link_libraries(adl PRIVATE adl_command)
  if(SERRATE_HAS_GPU)
    add_library(adl_on_gpu OBJECT adl/queries.cpp)
    serrate_configure_kokkos(adl_on_gpu)
    target_compile_definitions(adl_on_gpu PRIVATE ADL_ON_GPU)
    target_link_libraries(adl PRIVATE adl_on_gpu Serrate::arrow)
  else()
    # The parts of Serrate::arrow that it uses, so that the demo does not wait for the other half.
    target_link_libraries(adl PRIVATE Kokkos::kokkos serrate_host_kernels serrate_host_arrays
                          serrate_host_arrow serrate_nanoarrow serrate_files)
  endif()
endif()
