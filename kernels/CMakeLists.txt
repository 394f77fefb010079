serrate_family_sources(families "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB host_primitives CONFIGURE_DEPENDS primitives/*.cpp primitives/host/*.cpp)
file(GLOB device_primitives CONFIGURE_DEPENDS primitives/device/*.cpp)

# Host kernels do not link Kokkos, so the host compiler builds them even in a CUDA build.
add_library(serrate_host_kernels OBJECT ${families} ${host_primitives})
serrate_configure(serrate_host_kernels)
if(NOT SERRATE_LIBRARY)
  return()
endif()

add_library(serrate_device_kernels OBJECT ${device_primitives})
serrate_configure_device(serrate_device_kernels)
if(SERRATE_HAS_DEVICE_KERNELS)
  target_sources(serrate_device_kernels PRIVATE ${families})
endif()

add_library(serrate STATIC
  $<TARGET_OBJECTS:serrate_host_kernels> $<TARGET_OBJECTS:serrate_device_kernels>)
add_library(Serrate::serrate ALIAS serrate)
target_link_libraries(serrate PUBLIC serrate_reference Kokkos::kokkos)
