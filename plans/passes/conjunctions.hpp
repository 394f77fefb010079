// `a & b` needs `b` only in the rows where `a` is set.
#pragma once

#include <vector>

#include <serrate/plans/plan.hpp>

namespace serrate::detail::plans {

/// Whether it is NumPy's `&` of masks.
bool is_conjunction(const Action& action);

/// The stored masks that are operands of `&`, in the order of the flags that they have set.
std::vector<int> stored_conjuncts(const Plan& plan);

/// Has each `&` with that mask among its terms read its other terms through a selection by the
/// mask, which it returns. The new steps come last, so the plan is in order only once rewritten.
int short_circuit(Plan& plan, int mask);

}  // namespace serrate::detail::plans
