cmake_minimum_required(VERSION 3.24)
project(Parent LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)

# FetchContent calls add_subdirectory on the checkout that FETCHCONTENT_SOURCE_DIR_SERRATE names.
include(FetchContent)
FetchContent_Declare(Serrate SOURCE_DIR "${FETCHCONTENT_SOURCE_DIR_SERRATE}")
FetchContent_MakeAvailable(Serrate)

foreach(target GTest::gtest rapidcheck nlohmann_json::nlohmann_json CLI11::CLI11 benchmark::benchmark)
  if(TARGET ${target})
    message(FATAL_ERROR "A parent project should not need ${target}.")
  endif()
endforeach()

if(SERRATE_KERNELS)
  add_executable(consumer "${serrate_SOURCE_DIR}/examples/consumer/main.cpp")
  target_link_libraries(consumer PRIVATE Serrate::serrate Kokkos::kokkos)
else()
  add_executable(consumer ../reference/main.cpp)
  target_link_libraries(consumer PRIVATE Serrate::reference)
endif()
