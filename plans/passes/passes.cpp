#include <serrate/plans/passes/passes.hpp>

#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {

void optimise(Plan& plan, const Passes& passes) {
  if (passes.compose) compose_gathers(plan);
  if (passes.hoist) hoist_arithmetic(plan);
  if (passes.sink) sink_arithmetic(plan);
  if (passes.sink && passes.compose) compose_gathers(plan);
  if (passes.compact) compact_by_masks(plan);
  verify(plan);
}

void drop_spares(Plan& plan) {
  std::erase_if(plan.outputs, [](const Output& output) { return output.need == Need::spare; });
  Rewriter::rewrite(plan, [](Rewriter& /*rewriter*/, int /*old*/) { return std::nullopt; });
}

}  // namespace serrate::detail::plans
