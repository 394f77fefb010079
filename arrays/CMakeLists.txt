option(SERRATE_ARRAYS "Build the jagged arrays" ON)
option(SERRATE_ARROW "Build their import from and export to Arrow" ${PROJECT_IS_TOP_LEVEL})
if(NOT SERRATE_ARRAYS OR SKBUILD)
  return()
endif()

# Only the cutting of long lists into pieces runs through Kokkos. The rest does not include Kokkos.
file(GLOB sources CONFIGURE_DEPENDS source/*.cpp)
add_library(serrate_host_arrays OBJECT ${sources})
serrate_configure(serrate_host_arrays)

add_library(serrate_arrays STATIC $<TARGET_OBJECTS:serrate_host_arrays>)
add_library(Serrate::arrays ALIAS serrate_arrays)
set_target_properties(serrate_arrays PROPERTIES EXPORT_NAME arrays)
target_link_libraries(serrate_arrays PUBLIC serrate)
add_library(serrate_kokkos_arrays OBJECT source/pieces.cpp)
serrate_configure_kokkos(serrate_kokkos_arrays)
target_sources(serrate_arrays PRIVATE $<TARGET_OBJECTS:serrate_kokkos_arrays>)

if(SERRATE_ARROW)
  enable_language(C)
  include("${PROJECT_SOURCE_DIR}/cmake/Nanoarrow.cmake")
  file(GLOB sources CONFIGURE_DEPENDS arrow/*.cpp)
  add_library(serrate_host_arrow OBJECT ${sources})
  serrate_configure(serrate_host_arrow)
  target_link_libraries(serrate_host_arrow PRIVATE serrate_nanoarrow)

  add_library(serrate_arrow STATIC
    $<TARGET_OBJECTS:serrate_host_arrow> $<TARGET_OBJECTS:serrate_nanoarrow>)
  add_library(Serrate::arrow ALIAS serrate_arrow)
  set_target_properties(serrate_arrow PROPERTIES EXPORT_NAME arrow)
  target_link_libraries(serrate_arrow PUBLIC serrate_arrays PRIVATE ${SERRATE_CODECS})
endif()
