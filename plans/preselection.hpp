// A *preselection* is a cheap mask that is set wherever a costly one is. Once a run has counted it,
// `narrow_to_cut` has the costly one computed on those rows alone.
//
// That of `trigger & (num(jets[isolated]) >= 4)` is `trigger & (num(jets) >= 4)`.
#pragma once

#include <memory>

#include <serrate/plans/planning.hpp>

namespace serrate::detail::plans {

/// What preselections are made with.
struct Logic {
  std::shared_ptr<const Function> both;      ///< `&` of masks.
  std::shared_ptr<const Function> at_least;  ///< `>=` of int64.
};

/// Gives a preselection to one of the request's cuts of events, and returns it for the caller to
/// run first. Null unless a cut has over `least_work` to spare, in items of cheap arithmetic.
ColumnPtr preselect(const Request& request, const Logic& logic, double least_work);

}  // namespace serrate::detail::plans
