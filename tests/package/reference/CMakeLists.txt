cmake_minimum_required(VERSION 3.24)
project(ReferenceConsumer LANGUAGES CXX)

find_package(Serrate 0.2 REQUIRED COMPONENTS reference)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE Serrate::reference)
