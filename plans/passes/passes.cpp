#include <serrate/plans/passes/passes.hpp>

#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {

void optimise(Plan& plan, const Passes& passes) {
  if (passes.narrow) narrow_to_cut(plan);
  if (passes.compose) compose_gathers(plan);
  if (passes.hoist) hoist_arithmetic(plan);
  if (passes.sink) sink_arithmetic(plan);
  if (passes.sink && passes.compose) compose_gathers(plan);
  if (passes.compact) compact_by_masks(plan);
  verify(plan);
}

void drop_spares(Plan& plan) {
  const auto is_spare = [](const Output& output) { return output.need == Need::spare; };
  const auto is_large = [&](const Output& output) {
    const Step& step = plan[output.step];
    return is_spare(output) && (step.action.item.bytes() > 1 || plan[step.domain].degree > 0);
  };
  if (std::erase_if(plan.outputs, is_large) == 0) std::erase_if(plan.outputs, is_spare);
  Rewriter::rewrite(plan, [](Rewriter& /*rewriter*/, int /*old*/) { return std::nullopt; });
}

}  // namespace serrate::detail::plans
