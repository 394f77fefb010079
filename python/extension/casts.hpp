#pragma once

#include <serrate/plans/action.hpp>

namespace serrate::detail::python {

/// What `astype` does between two types of numbers, given by NumPy's letters for them. NumPy offers
/// no loops for that. Throws std::invalid_argument for another letter, or to drop imaginary parts.
plans::Function::Loop cast_loop(char from, char to);

}  // namespace serrate::detail::python
