// Which of the columns that a run makes on its way are worth keeping for later runs.
#pragma once

#include <optional>
#include <vector>

#include <serrate/plans/passes/passes.hpp>

namespace serrate::detail::plans {

/// The columns of a plan to which something else than the plan refers.
std::vector<Column*> live_columns(const Plan& plan);

class Keeping {
 public:
  /// For a plan that has no spare outputs yet.
  Keeping(const Plan& plan, const Passes& passes);

  /// How to keep a column that the plan makes at that step, if at all. It counts a pass.
  std::optional<Need> need_for(Column& column, int step) const;

 private:
  /// For each step, the share of its rows that the passes will leave; 0 if they remove it.
  std::vector<double> shares_;

  /// Whether a step only gathers numbers that a later run will have at hand.
  std::vector<bool> is_quick_;
};

}  // namespace serrate::detail::plans
