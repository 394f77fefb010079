// NumPy's own inner loops, as the functions of plans. They run without the GIL.
#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>

#include <serrate/plans/action.hpp>

namespace serrate::detail::python {

/// Loop number `loop` of a ufunc, which it keeps alive. If the loop `may_fail`, it runs with a
/// thread state of Python's, in which it can leave an exception.
plans::Function::Loop ufunc_loop(nanobind::handle ufunc, int loop, bool may_fail);

/// Keeps an object alive, for code that may let go of it without the GIL.
std::shared_ptr<void> kept_alive(nanobind::handle object);

}  // namespace serrate::detail::python
