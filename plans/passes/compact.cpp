#include <algorithm>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {

void compact_by_masks(Plan& plan) {
  std::vector<int> readers(plan.steps.size());
  for_each_read(plan, [&](int step, int /*reader*/, int /*place*/) { ++readers[step]; });
  const auto is_alone = [&](const Step& step) {
    return step.action.op == Op::gather && step.action.item.bytes() <= sizeof(Index) &&
           plan[step.inputs[1]].action.op == Op::kept && readers[step.inputs[1]] == 1;
  };
  if (std::ranges::none_of(plan.steps, is_alone)) return;

  Rewriter::rewrite(plan, [&](Rewriter& rewriter, int old) -> std::optional<int> {
    const Step& step = plan[old];
    if (!is_alone(step)) return std::nullopt;
    const int domain = rewriter.renewed(step.domain);
    const int mask = rewriter.renewed(plan[step.inputs[1]].inputs[0]);
    const int items = rewriter.renewed(step.inputs[0]);
    return rewriter.add(
        {{Op::compact, step.action.item}, {items, mask}, domain, rewriter[items].target});
  });
}

}  // namespace serrate::detail::plans
