// The passes that make a plan cheaper. None changes a result, and each can be switched off.
#pragma once

#include <vector>

#include <serrate/plans/plan.hpp>

namespace serrate::detail::plans {

struct Passes {
  /// A cut must keep a lesser share of its rows: to pick the inputs of more would cost what the
  /// steps save. With 0 nothing is narrowed, and above 1 all that can be, for tests.
  double narrowed_share = 0.5;

  bool compose = true;
  bool sink = true;
  bool hoist = true;
  bool compact = true;
};

/// Runs the passes in their order, and verifies the plan after them.
void optimise(Plan& plan, const Passes& passes);

/// Takes out spare outputs, and the steps that only they need: first all but the masks of events,
/// which are small and spare much, and at a second call those too.
void drop_spares(Plan& plan);

struct Narrowing {
  double share = 1;               ///< Of the rows that the cut keeps.
  std::vector<bool> is_spared{};  ///< For each step of the plan as it was: whether it is gone.
};

/// `f(x)[cut]` becomes `f(x[cut])` for any steps `f`, those on lists too, if a run has found that
/// the cut keeps few rows. In `cut & f(x)` too, `f` runs on those rows alone.
Narrowing narrow_to_cut(Plan& plan, double most_share);

/// `x[i][j]` becomes `x[i[j]]`, which all fields share, unless `j` repeats or `x[i]` is read
/// anyway.
void compose_gathers(Plan& plan);

/// Whether each step is a gather that is only gathered from, by positions that do not repeat.
std::vector<bool> find_passing(const Plan& plan);

/// `f(x)[cut]` becomes `f(x[cut])`, if `f` is costly and nothing else reads it.
void sink_arithmetic(Plan& plan);

/// For each step, the cut after which that would put it, or `no_step`.
std::vector<int> find_sinking(const Plan& plan);

/// `f(x[i])` becomes `f(x)[i]`, if `i` repeats items. The new step is speculative.
void hoist_arithmetic(Plan& plan);

/// A column that alone is gathered at the kept positions of a mask is selected by the mask itself.
void compact_by_masks(Plan& plan);

}  // namespace serrate::detail::plans
