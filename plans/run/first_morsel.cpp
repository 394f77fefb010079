#include <serrate/plans/run/first_morsel.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace serrate::detail::plans {
namespace {

/// A share of fewer items, over all of its steps, is done sooner than a thread wakes.
constexpr Index worker_items = Index{1} << 15;

/// The rows of a stored domain, or of one that a run has counted. Nothing for other steps.
std::optional<Index> known_size(const Program& program, int domain) {
  const Step& step = program.plan[domain];
  if (!step.action.is_domain) return std::nullopt;
  if (step.action.op == Op::root || step.stored != no_step) return program.whole[domain].size;
  return step.action.op == Op::selection ? program.plan.length_of(domain) : std::nullopt;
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
  if (!is_narrow) return std::min(limits.first_rows, limits.most_rows);
  const Index workers = std::ssize(program.place.workers);
  const Index shares = breadth * program.plan.size() / worker_items;
  return divide_up(program.plan.rows, clamp(shares, 1, workers == 1 ? 1 : 2 * workers));
}

}  // namespace serrate::detail::plans
