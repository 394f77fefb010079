// Which rows of a placed domain belong to a morsel.
#pragma once

#include <vector>

#include <serrate/plans/plan.hpp>
#include <serrate/plans/run/kernel_calls.hpp>

namespace serrate::detail::plans {

/// A morsel's rows of one domain. Of a domain that is not placed, only the size is known.
struct Stretch {
  Index begin = 0;
  Index size = 0;
  Index origin = 0;  ///< Where the domain's first row lies in the content of an input.
};

/// Where a stretch begins in the values of a step that reads stored ones.
inline Index first_item(const Stored& stored, const Stretch& stretch) {
  return stretch.begin + (stored.is_content ? stretch.origin : 0);
}

inline Items stored_items(const Plan& plan, const Step& step) {
  const Buffer& values = plan.stored[static_cast<std::size_t>(step.stored)].values;
  return {values.data, values.size, step.action.item};
}

/// The stretch of a regular or stored domain that goes with one of its parent. `whole` is its
/// stretch of all rows, or null if that is what is asked for. Invalid offsets throw `Failure`.
Stretch stretch_of(EngineBase& engine, const Plan& plan, const Step& domain, const Stretch& parent,
                   const Stretch* whole);

/// For each placed domain, the stretch of all its rows.
std::vector<Stretch> whole_stretches(EngineBase& engine, const Plan& plan);

}  // namespace serrate::detail::plans
