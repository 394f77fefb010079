serrate_require(nlohmann_json)
serrate_require(rapidcheck)
find_package(Threads REQUIRED)

# The one file that includes Kokkos, and so the only one that nvcc compiles.
add_library(serrate_harness_kokkos OBJECT kokkos/backend.cpp)
serrate_configure(serrate_harness_kokkos)
target_link_libraries(serrate_harness_kokkos PRIVATE Kokkos::kokkos)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
serrate_family_sources(generators "${CMAKE_CURRENT_SOURCE_DIR}/generators")
add_library(serrate_harness_objects OBJECT ${sources} ${generators})
serrate_configure(serrate_harness_objects)
serrate_precompile(serrate_harness_objects harness/draws.hpp ${sources})
target_link_libraries(serrate_harness_objects PRIVATE nlohmann_json::nlohmann_json rapidcheck)

# What a program links. Generators enter themselves, so their objects are linked whole.
add_library(serrate_harness INTERFACE)
target_link_libraries(serrate_harness INTERFACE
  "$<FILTER:$<TARGET_OBJECTS:serrate_harness_objects>,EXCLUDE,cmake_pch>"
  $<TARGET_OBJECTS:serrate_harness_kokkos> serrate_catalog $<LINK_ONLY:rapidcheck> Threads::Threads)
add_dependencies(serrate_harness serrate_harness_objects serrate_harness_kokkos)

if(SERRATE_TESTS)
  # The same for a test program, with GoogleTest and a `main` that starts Kokkos.
  serrate_require(GTest)
  add_library(serrate_harness_main STATIC testing/main.cpp)
  serrate_configure(serrate_harness_main)
  target_link_libraries(serrate_harness_main PUBLIC GTest::gtest)
  add_library(serrate_harness_testing INTERFACE)
  target_link_libraries(serrate_harness_testing INTERFACE serrate_harness serrate_harness_main)
endif()

if(SERRATE_TOOLS)
  add_subdirectory(command)
endif()
