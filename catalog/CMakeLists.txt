serrate_family_sources(families "${CMAKE_CURRENT_SOURCE_DIR}/families")
add_library(serrate_catalog_objects OBJECT catalog.cpp ${families})
serrate_configure(serrate_catalog_objects)
serrate_precompile(serrate_catalog_objects catalog/entry.hpp catalog.cpp)
if(NOT SERRATE_LIBRARY)
  return()
endif()

# Families enter themselves, so their objects are linked whole. Users of the catalog do not inherit
# Kokkos' flags, and so are not compiled by nvcc.
add_library(serrate_catalog INTERFACE)
target_link_libraries(serrate_catalog INTERFACE
  "$<FILTER:$<TARGET_OBJECTS:serrate_catalog_objects>,EXCLUDE,cmake_pch>" $<LINK_ONLY:serrate>)
add_dependencies(serrate_catalog serrate_catalog_objects)
