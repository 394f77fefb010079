# What goes into a wheel besides the Python files: the modules in `extensions`, and the licences of
# the libraries that are compiled into them.
if(SKBUILD_PROJECT_NAME MATCHES "^serrate.cuda$")
  set(extensions _cuda)
  # Where the wheel nvidia-cuda-runtime puts its library.
  set_target_properties(_cuda PROPERTIES INSTALL_RPATH "$ORIGIN/../nvidia/cu13/lib")
elseif(TARGET _cuda)
  set_target_properties(_cuda PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS ${extensions} LIBRARY DESTINATION serrate COMPONENT python)

function(serrate_install_licences library folder)
  file(GLOB licences "${folder}/LICENSE*")
  install(FILES ${licences} DESTINATION "${SKBUILD_METADATA_DIR}/licenses/${library}"
          COMPONENT python)
endfunction()

serrate_install_licences(nanobind "${nanobind_DIR}/../../nanobind-*.dist-info/licenses")
serrate_install_licences(highway "${SERRATE_HIGHWAY_INCLUDES}")
if(TARGET _cuda)
  serrate_install_licences(kokkos "${SERRATE_DEPS_DIR}/kokkos-${SERRATE_KOKKOS_VERSION}")
endif()
