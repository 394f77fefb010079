#pragma once

#include <serrate/plans/run/morsel.hpp>

namespace serrate::detail::plans {

/// The rows of a run's first morsel. If the plan computes only on the few that pass a stored cut,
/// that is all of them, or a thread's share: smaller morsels each copy a part of every stored
/// index.
Index first_rows_of(const Program& program);

}  // namespace serrate::detail::plans
