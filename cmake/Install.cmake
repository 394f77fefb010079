# What `cmake --install` puts in a prefix: the package Serrate, with the components `reference`,
# `kernels`, `arrays` and `arrow`, and the serrate command.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(headers "${CMAKE_INSTALL_INCLUDEDIR}/serrate")
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Serrate")

install(DIRECTORY core reference DESTINATION "${headers}"
        FILES_MATCHING PATTERN *.hpp PATTERN reference.hpp EXCLUDE)
install(FILES reference/reference.hpp DESTINATION "${headers}")
install(FILES LICENSE TYPE DOC)
install(TARGETS serrate_reference EXPORT SerrateReference
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT SerrateReference NAMESPACE Serrate:: DESTINATION "${package}")

set(kokkos_package "${Kokkos_DIR}")
set(arrow_prefix "${CMAKE_INSTALL_LIBDIR}/serrate/arrow")
if(SERRATE_KERNELS)
  install(DIRECTORY kernels DESTINATION "${headers}"
          FILES_MATCHING PATTERN *.hpp PATTERN serrate.hpp EXCLUDE)
  install(FILES kernels/serrate.hpp DESTINATION "${headers}")
  install(TARGETS serrate EXPORT SerrateKernels)
  if(TARGET serrate_arrays)
    install(DIRECTORY arrays DESTINATION "${headers}" FILES_MATCHING PATTERN *.hpp
            REGEX "/arrays/(arrays[.]hpp|arrow[.]hpp|arrow|files|launches|source)$" EXCLUDE)
    install(FILES arrays/arrays.hpp DESTINATION "${headers}")
    install(TARGETS serrate_arrays EXPORT SerrateKernels)
  endif()
  if(TARGET serrate_arrow)
    install(FILES arrays/arrow.hpp DESTINATION "${headers}")
    install(TARGETS serrate_arrow EXPORT SerrateKernels)
  endif()
  if(TARGET serrate_files AND SERRATE_PYARROW_LIBRARIES)
    install(FILES ${SERRATE_PYARROW_LIBRARIES} DESTINATION "${arrow_prefix}")
  elseif(TARGET serrate_files)
    set(parquet_package "${Parquet_DIR}")
    set(arrow_package "${Arrow_DIR}")
  endif()
  install(EXPORT SerrateKernels NAMESPACE Serrate:: DESTINATION "${package}")
  if(SERRATE_KOKKOS_PREFIX)
    # In a folder of its own, so that it never replaces another Kokkos in the prefix.
    set(kokkos_prefix "${CMAKE_INSTALL_LIBDIR}/serrate/kokkos")
    install(DIRECTORY "${SERRATE_KOKKOS_PREFIX}/" DESTINATION "${kokkos_prefix}"
            USE_SOURCE_PERMISSIONS)
    set(kokkos_package "${kokkos_prefix}/lib/cmake/Kokkos")
  endif()
endif()
if(TARGET serrate_command)
  install(TARGETS serrate_command OPTIONAL)
endif()

configure_package_config_file(cmake/SerrateConfig.cmake.in SerrateConfig.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS kokkos_package arrow_prefix
  NO_SET_AND_CHECK_MACRO)
write_basic_package_version_file(SerrateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/SerrateConfig.cmake"
              "${PROJECT_BINARY_DIR}/SerrateConfigVersion.cmake" DESTINATION "${package}")
