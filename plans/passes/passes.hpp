// The passes that make a plan cheaper. None changes a result, and each can be switched off.
#pragma once

#include <vector>

#include <serrate/plans/plan.hpp>

namespace serrate::detail::plans {

struct Passes {
  bool compose = true;
  bool sink = true;
  bool hoist = true;
  bool compact = true;
};

/// Runs the passes in their order, and verifies the plan after them.
void optimise(Plan& plan, const Passes& passes);

/// Takes out the spare outputs, and the steps that only they need.
void drop_spares(Plan& plan);

/// `x[i][j]` becomes `x[i[j]]`, which all fields share, unless `j` repeats or `x[i]` is read
/// anyway.
void compose_gathers(Plan& plan);

/// Whether each step is a gather that is only gathered from, by positions that do not repeat.
std::vector<bool> find_passing(const Plan& plan);

/// `f(x)[cut]` becomes `f(x[cut])`, if `f` is costly and nothing else reads it. So too for a
/// reducer of costly items.
void sink_arithmetic(Plan& plan);

/// For each step, the cut after which that would put it, or `no_step`.
std::vector<int> find_sinking(const Plan& plan);

/// `f(x[i])` becomes `f(x)[i]`, if `i` repeats items. The new step is speculative.
void hoist_arithmetic(Plan& plan);

/// A column that alone is gathered at the kept positions of a mask is selected by the mask itself.
void compact_by_masks(Plan& plan);

}  // namespace serrate::detail::plans
