#include <serrate/plans/passes/passes.hpp>

namespace serrate::detail::plans {

void optimise(Plan& plan, const Passes& passes) {
  if (passes.compose) compose_gathers(plan);
  if (passes.sink) sink_arithmetic(plan);
  if (passes.sink && passes.compose) compose_gathers(plan);
  if (passes.hoist) hoist_arithmetic(plan);
  if (passes.compact) compact_by_masks(plan);
  verify(plan);
}

}  // namespace serrate::detail::plans
