cmake_minimum_required(VERSION 3.24)
project(Consumer LANGUAGES CXX)
set(CMAKE_CXX_EXTENSIONS OFF)  # As Kokkos asks.

find_package(Serrate 0.2 REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Serrate::serrate)
