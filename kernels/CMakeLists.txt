serrate_family_sources(families "${CMAKE_CURRENT_SOURCE_DIR}")
file(GLOB host_parts CONFIGURE_DEPENDS
     primitives/host/*.cpp engine/arena.cpp engine/host_engine.cpp)
file(GLOB kokkos_parts CONFIGURE_DEPENDS
     primitives/kokkos/*.cpp chains/run_chain.cpp engine/kokkos_engine.cpp)

# Host kernels do not link Kokkos, so the host compiler builds them even in a CUDA build.
add_library(serrate_host_kernels OBJECT ${families} ${host_parts})
serrate_configure(serrate_host_kernels)
serrate_precompile(serrate_host_kernels kernels/primitives/primitives.hpp ${host_parts})
if(NOT SERRATE_LIBRARY)
  return()
endif()

add_library(serrate_kokkos_kernels OBJECT ${families} ${kokkos_parts})
serrate_configure_kokkos(serrate_kokkos_kernels)
serrate_precompile(serrate_kokkos_kernels kernels/primitives/primitives.hpp ${kokkos_parts})
# An object for each file, so that check_cuda_lambdas in .ci/steps.sh can compare them.
set_target_properties(serrate_kokkos_kernels PROPERTIES UNITY_BUILD OFF)

add_library(serrate STATIC
  $<TARGET_OBJECTS:serrate_host_kernels> $<TARGET_OBJECTS:serrate_kokkos_kernels>)
add_library(Serrate::serrate ALIAS serrate)
target_link_libraries(serrate PUBLIC serrate_reference Kokkos::kokkos)
