# Plans reach kernels through the catalog, so one object library serves the host and a device.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(serrate_plans OBJECT ${sources})
serrate_configure(serrate_plans)
