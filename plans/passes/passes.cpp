#include <serrate/plans/passes/passes.hpp>

#include <stdexcept>
#include <string>

#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {

void optimise(Plan& plan, const Passes& passes) {
  narrow_to_cut(plan, passes.narrowed_share);
  if (passes.compose) compose_gathers(plan);
  if (passes.hoist) hoist_arithmetic(plan);
  if (passes.sink) sink_arithmetic(plan);
  if (passes.sink && passes.compose) compose_gathers(plan);
  if (passes.compact) compact_by_masks(plan);
  if (const int misfit = first_misfit(plan); misfit != no_step) {
    throw std::logic_error("step " + std::to_string(misfit) + " does not fit:\n" + to_string(plan));
  }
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
