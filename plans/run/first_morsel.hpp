#pragma once

#include <serrate/plans/run/morsel.hpp>

namespace serrate::detail::plans {

/// The rows of a run's first morsel. That has all of them if the plan computes only on the few that
/// pass a stored cut: smaller morsels would each copy their share of every stored index.
Index first_rows_of(const Program& program);

}  // namespace serrate::detail::plans
