# Added by python/CMakeLists.txt. A module that linked CUDA could not load without a GPU.
if(SERRATE_HAS_GPU OR NOT Kokkos_ENABLE_OPENMP)
  return()
endif()

# The module takes the generators, and from an archive only what they need. The rest of the harness
# uses RapidCheck, whose packaged library cannot be linked into a shared object.
set(harness "$<TARGET_OBJECTS:serrate_harness_objects>")
set(generator "/generators/[^/]*$")
add_library(serrate_harness_archive STATIC "$<FILTER:${harness},EXCLUDE,${generator}>")
set_target_properties(serrate_harness_archive PROPERTIES LINKER_LANGUAGE CXX)

serrate_add_module(_serrate_harness "${PROJECT_BINARY_DIR}/python" harness_module.cpp
  "$<FILTER:${harness},INCLUDE,${generator}>")
target_link_libraries(_serrate_harness PRIVATE
  serrate_harness_archive serrate_catalog Kokkos::kokkos)
