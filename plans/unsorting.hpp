// A count of a list's items does not need them sorted, though analyses often sort first.
#pragma once

#include <serrate/plans/graph.hpp>

namespace serrate::detail::plans {

/// The items of each list in some order. `f(x[argsort(y)])` gives `f(x)`, and all else itself.
ColumnPtr unsorted(Column& items, const Column& offsets);

}  // namespace serrate::detail::plans
