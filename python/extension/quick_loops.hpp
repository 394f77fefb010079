// Vector loops for the few functions of analyses for which NumPy calls the C library on each item.
#pragma once

#include <string_view>

#include <serrate/plans/action.hpp>

namespace serrate::detail::python {

/// Gives NumPy's bits and exceptions, or else returns false and leaves the items to NumPy.
using QuickLoop = bool (*)(char** items, Index count, const Index* strides);

/// For the loop of NumPy's ufunc of that name, on floats of that type. Null if there is none.
QuickLoop quick_loop_for(std::string_view name, plans::Type type,
                         const plans::Function::Loop& numpys);

}  // namespace serrate::detail::python
