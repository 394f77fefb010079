// What the passes share: who reads a step, and a way to build a plan anew from its outputs.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include <serrate/plans/plan.hpp>

namespace serrate::detail::plans {

/// Calls `visit(step, reader, place)` for each input of each step, the last reader first. An output
/// is read by `no_step`.
template <class Visit>
void for_each_read(const Plan& plan, const Visit& visit) {
  for (const Output& output : plan.outputs) visit(output.step, no_step, 0);
  for (int reader = plan.size() - 1; reader >= 0; --reader) {
    int place = 0;
    for (const int step : plan[reader].inputs) visit(step, reader, place++);
  }
}

/// Whether a step is arithmetic that may run on other rows than it was recorded for.
inline bool can_move(const Step& step) {
  return step.action.op == Op::apply && !step.action.may_fail();
}

/// Numbers that it takes and gives are those of the new plan, unless they are called `old`.
class Rewriter {
 public:
  /// Gives the new step for an old one, or nothing to have it copied.
  using Rule = std::function<std::optional<int>(Rewriter&, int old)>;

  /// Replaces the steps of a plan by those that its outputs need under the rule.
  static void rewrite(Plan& plan, const Rule& rule);

  int renewed(int old);

  /// Equal steps are one step.
  int add(Step step);

  int gather(int items, int positions);

  /// An old step's arithmetic, on other operands.
  int apply(int old, std::vector<int> operands, bool is_speculative);

  const Step& operator[](int number) const { return steps_[static_cast<std::size_t>(number)]; }

 private:
  Rewriter(const Plan& old, const Rule& rule);

  const Plan& old_;
  const Rule& rule_;
  std::vector<int> numbers_;
  std::vector<Step> steps_;
  std::unordered_multimap<std::size_t, int> by_hash_;
};

}  // namespace serrate::detail::plans
