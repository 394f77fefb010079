#include <serrate/plans/run/first_morsel.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace serrate::detail::plans {
namespace {

/// The rows of a stored domain, or of a selection by a stored mask on the root. Nothing for others.
std::optional<Index> known_size(const Program& program, int domain) {
  const Step& step = program.plan[domain];
  const Op op = step.action.op;
  if (op == Op::root || op == Op::stored_lists || op == Op::stored_selection) return program.whole[domain].size;
  if (op != Op::selection || program.plan[step.domain].action.op != Op::root) return std::nullopt;
  const Step& mask = program.plan[step.inputs[0]];
  if (mask.action.op != Op::input) return std::nullopt;
  const Items flags = stored_items(program.plan, mask);
  return flags.size - std::count(flags.data, flags.data + flags.size, std::byte{0});
}

/// The most rows of any domain of a known size on which, or below which, a step computes.
Index breadth_of(const Program& program) {
  const Plan& plan = program.plan;
  std::vector<Index> breadths(plan.steps.size());
  Index most = 0;
  for (int number = 0; number < plan.size(); ++number) {
    const Step& step = plan[number];
    if (const std::optional<Index> size = known_size(program, number)) {
      breadths[number] = *size;
    } else if (step.domain != no_step && step.action.op != Op::input) {
      most = std::max(most, breadths[number] = breadths[step.domain]);
    }
  }
  return most;
}

}  // namespace

Index first_rows_of(const Program& program) {
  const Limits& limits = program.place.limits;
  if (program.place.is_device()) return std::min(limits.first_rows, limits.most_rows);
  const Index breadth = breadth_of(program);
  const bool is_narrow = breadth <= limits.most_rows && breadth < program.plan.rows / 2;
  return is_narrow ? program.plan.rows : std::min(limits.first_rows, limits.most_rows);
}

}  // namespace serrate::detail::plans
