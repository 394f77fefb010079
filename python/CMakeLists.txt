# With the component that a wheel for the stable ABI names, nanobind builds for that.
find_package(Python 3.11 REQUIRED GLOBAL
             COMPONENTS Interpreter Development.Module NumPy ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# With this folder of the build on PYTHONPATH, the package imports without being installed.
set(package "${CMAKE_CURRENT_BINARY_DIR}/serrate")
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" serrate/*.py)
foreach(module ${modules})
  cmake_path(GET module PARENT_PATH folder)
  file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${module}" "${CMAKE_CURRENT_BINARY_DIR}/${module}"
       SYMBOLIC)
endforeach()

# A module exports its entry point alone, so that its Kokkos and its catalog meet no other's.
function(serrate_add_module name folder)
  set(extension "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/extension")
  nanobind_add_module(${name} STABLE_ABI FREE_THREADED NOMINSIZE NOSTRIP NB_SUPPRESS_WARNINGS
    ${ARGN}
    "${extension}/arguments.cpp" "${extension}/arrays.cpp" "${extension}/numpy_loops.cpp"
    "${extension}/quick_loops.cpp" "${extension}/runs.cpp" "${extension}/space.cpp"
    $<TARGET_OBJECTS:serrate_plans>)
  # Otherwise no loop with a square root becomes a vector loop.
  set_property(SOURCE "${extension}/quick_loops.cpp" PROPERTY COMPILE_OPTIONS -fno-math-errno)
  serrate_configure(${name})
  target_compile_definitions(${name} PRIVATE "SERRATE_VERSION_TEXT=\"${PROJECT_VERSION}\"")
  target_include_directories(${name} PRIVATE "${extension}")
  target_link_libraries(${name} PRIVATE Python::NumPy)
  target_link_options(${name} PRIVATE
    "$<$<PLATFORM_ID:Linux>:LINKER:--version-script=${extension}/exports.map>")
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${folder}")
endfunction()

# The host module loads without Kokkos, so its catalog must not refer to the kernels that use it.
set(host_catalog serrate_catalog_objects)
if(SERRATE_LIBRARY)
  set(host_catalog serrate_host_catalog_objects)
  serrate_family_sources(families "${PROJECT_SOURCE_DIR}/catalog/families")
  add_library(${host_catalog} OBJECT "${PROJECT_SOURCE_DIR}/catalog/catalog.cpp" ${families})
  serrate_configure(${host_catalog})
  serrate_precompile(${host_catalog} catalog/entry.hpp "${PROJECT_SOURCE_DIR}/catalog/catalog.cpp")
  target_compile_options(${host_catalog} PRIVATE -USERRATE_HAS_KOKKOS)
endif()

find_package(Threads REQUIRED)
serrate_add_module(_host "${package}"
  extension/host_module.cpp extension/engines.cpp extension/host_places.cpp extension/pool.cpp
  extension/casts.cpp extension/recording.cpp extension/recycling.cpp
  $<TARGET_OBJECTS:${host_catalog}> $<TARGET_OBJECTS:serrate_host_kernels>)
target_link_libraries(_host PRIVATE Threads::Threads)
set(extensions _host)

if(Kokkos_ENABLE_CUDA)
  add_library(serrate_python_gpu OBJECT extension/gpu.cpp)
  serrate_configure_kokkos(serrate_python_gpu)
  serrate_add_module(_cuda "${package}" extension/cuda_module.cpp extension/engines.cpp
    $<TARGET_OBJECTS:serrate_python_gpu>)
  target_link_libraries(_cuda PRIVATE serrate_catalog)
  list(APPEND extensions _cuda)
endif()

add_custom_target(serrate_python)
add_dependencies(serrate_python ${extensions})
if(SKBUILD)
  include("${PROJECT_SOURCE_DIR}/cmake/Wheel.cmake")
endif()

if(SERRATE_TESTS)
  add_subdirectory("${PROJECT_SOURCE_DIR}/tests/upstream/extension" tests)
endif()
