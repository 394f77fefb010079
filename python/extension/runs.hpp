// Runs plans for Python, in either module.
#pragma once

#include <nanobind/nanobind.h>

#include "space.hpp"

namespace serrate::detail::python {

/// Adds `run_plans` to a module; _extension.py describes it.
void bind_runs(Module& module, Space& space);

}  // namespace serrate::detail::python
