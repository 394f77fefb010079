#include <algorithm>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

constexpr int unread = -2;

bool can_sink(const Step& step) { return can_move(step) || step.action.op == Op::choose; }

/// For each step, the one cut through which all of its readers see it, or `no_step`.
std::vector<int> find_cuts(const Plan& plan) {
  std::vector<int> cuts(plan.steps.size(), unread);
  for_each_read(plan, [&](int step, int reader, int place) {
    int cut = no_step;
    if (reader != no_step && can_sink(plan[reader])) {
      cut = cuts[reader];
    } else if (reader != no_step && plan[reader].action.op == Op::gather && place == 0) {
      if (!plan.repeats(plan[reader].inputs[1])) cut = plan[reader].inputs[1];
    }
    cuts[step] = cuts[step] == unread || cuts[step] == cut ? cut : no_step;
  });
  return cuts;
}

class Sinker {
 public:
  explicit Sinker(const Plan& plan) : plan_(plan), sinks_(find_sinking(plan)) {}

  [[nodiscard]] bool has_work() const { return std::ranges::count(sinks_, no_step) < plan_.size(); }

  std::optional<int> operator()(Rewriter& rewriter, int old) {
    const Step& step = plan_[old];
    if (step.action.op != Op::gather || sinks_[step.inputs[0]] == no_step) return std::nullopt;
    return after_cut(rewriter, step.inputs[0], rewriter.renewed(step.inputs[1]));
  }

 private:
  int after_cut(Rewriter& rewriter, int old, int cut) {
    if (plan_[old].action.op == Op::constant) return rewriter.renewed(old);
    if (plan_[old].action.op == Op::fill) {
      const int constant = rewriter.renewed(plan_[old].inputs[0]);
      return rewriter.add({plan_[old].action, {constant}, rewriter[cut].domain});
    }
    if (sinks_[old] == no_step) return rewriter.gather(rewriter.renewed(old), cut);
    if (const auto found = sunk_.find(old); found != sunk_.end()) return found->second;
    std::vector<int> operands;
    for (const int input : plan_[old].inputs) operands.push_back(after_cut(rewriter, input, cut));
    return sunk_[old] = rewriter.apply(old, std::move(operands), /*is_speculative=*/false);
  }

  const Plan& plan_;
  std::vector<int> sinks_;
  std::unordered_map<int, int> sunk_;
};

}  // namespace

// Cheap arithmetic before all that is costly stays, since its operands would need more gathers.
std::vector<int> find_sinking(const Plan& plan) {
  const std::vector<int> cuts = find_cuts(plan);
  std::vector<int> sinks(plan.steps.size(), no_step);
  for (int number = 0; number < plan.size(); ++number) {
    const Step& step = plan[number];
    if (!can_sink(step) || cuts[number] < 0) continue;
    const bool follows =
        std::ranges::any_of(step.inputs, [&](int input) { return sinks[input] != no_step; });
    if (follows || (can_move(step) && step.action.function->is_costly))
      sinks[number] = cuts[number];
  }
  return sinks;
}

void sink_arithmetic(Plan& plan) {
  Sinker sinker(plan);
  if (sinker.has_work()) Rewriter::rewrite(plan, std::ref(sinker));
}

}  // namespace serrate::detail::plans
