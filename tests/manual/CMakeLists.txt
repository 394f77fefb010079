# The C++ of the manual. pytest runs its other examples.
find_package(Python3 3.8 COMPONENTS Interpreter QUIET)
if(SERRATE_FAMILIES OR NOT TARGET serrate_files OR NOT Python3_FOUND)
  return()
endif()

set(pages README.md docs/arrays.md docs/cpp.md docs/files.md)
list(TRANSFORM pages PREPEND "${PROJECT_SOURCE_DIR}/")
add_custom_command(OUTPUT manual.cpp
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/write_cpp.py" manual.cpp
  DEPENDS pages.py write_cpp.py ${pages})
add_executable(serrate_manual manual.cpp)
serrate_configure(serrate_manual)
target_include_directories(serrate_manual PRIVATE .)
target_link_libraries(serrate_manual PRIVATE Serrate::arrow)
add_test(NAME manual COMMAND serrate_manual)
set_tests_properties(manual PROPERTIES
  ENVIRONMENT "OMP_PROC_BIND=false;OMP_WAIT_POLICY=passive" LABELS arrays)
