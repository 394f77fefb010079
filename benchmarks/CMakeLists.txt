serrate_require(benchmark)
serrate_require(nlohmann_json)

add_library(serrate_benchmarks STATIC
  merge.cpp peer.cpp plan.cpp race.cpp report.cpp results.cpp suite.cpp supply.cpp table.cpp
  timer.cpp)
serrate_configure(serrate_benchmarks)
target_link_libraries(serrate_benchmarks PRIVATE
  benchmark::benchmark nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
set_source_files_properties(suite.cpp PROPERTIES
  COMPILE_DEFINITIONS "SERRATE_BUILD=\"${PROJECT_VERSION} ($<CONFIG>)\"")

# Its users include "benchmarks/results.hpp" and so on, and link serrate_harness too.
target_include_directories(serrate_benchmarks INTERFACE "${PROJECT_SOURCE_DIR}")

if(Kokkos_ENABLE_CUDA)
  # Kokkos has nvcc compile the targets that link it.
  add_library(serrate_cub_rival STATIC cub.cpp)
  serrate_configure(serrate_cub_rival)
  target_link_libraries(serrate_cub_rival PRIVATE Kokkos::kokkos)
  target_link_libraries(serrate_benchmarks PRIVATE serrate_cub_rival)
  target_compile_definitions(serrate_benchmarks PRIVATE SERRATE_HAS_CUB)
endif()
