#include <algorithm>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

class Hoister {
 public:
  /// A cheap function of one column stays: it would cost a gather more, and save less.
  explicit Hoister(const Plan& plan)
      : plan_(plan), positions_(plan.steps.size(), no_step), rises_(plan.steps.size()) {
    for (int number = 0; number < plan.size(); ++number) {
      const Step& step = plan[number];
      if (step.action.op == Op::gather && plan.repeats(step.inputs[1])) {
        positions_[number] = step.inputs[1];
      } else if (can_move(step)) {
        examine_arithmetic(number);
      }
    }
  }

  [[nodiscard]] bool has_work() const { return std::ranges::count(rises_, true) > 0; }

  std::optional<int> operator()(Rewriter& rewriter, int old) {
    if (!rises_[old]) return std::nullopt;
    const int items = before_gather(rewriter, old);
    return rewriter.gather(items, rewriter.renewed(positions_[old]));
  }

 private:
  void examine_arithmetic(int number) {
    std::vector<int> columns = plan_[number].inputs;
    std::erase_if(columns, [&](int input) { return plan_[input].action.op == Op::constant; });
    const int positions = positions_[columns.front()];
    const auto differs = [&](int input) { return positions_[input] != positions; };
    if (positions == no_step || std::ranges::any_of(columns, differs)) return;
    positions_[number] = positions;
    rises_[number] = plan_[number].action.function->is_costly ||
                     columns.front() != columns.back() || rises_[columns.front()];
  }

  int before_gather(Rewriter& rewriter, int old) {
    const Step& step = plan_[old];
    if (step.action.op == Op::constant) return rewriter.renewed(old);
    if (step.action.op == Op::gather) return rewriter.renewed(step.inputs[0]);
    if (const auto found = risen_.find(old); found != risen_.end()) return found->second;
    std::vector<int> operands;
    operands.reserve(step.inputs.size());
    for (const int input : step.inputs) operands.push_back(before_gather(rewriter, input));
    return risen_[old] = rewriter.apply(old, std::move(operands), /*is_speculative=*/true);
  }

  const Plan& plan_;
  std::vector<int> positions_;  ///< The repeating positions through which alone a step is made.
  std::vector<bool> rises_;
  std::unordered_map<int, int> risen_;
};

}  // namespace

void hoist_arithmetic(Plan& plan) {
  Hoister hoister(plan);
  if (hoister.has_work()) Rewriter::rewrite(plan, std::ref(hoister));
}

}  // namespace serrate::detail::plans
