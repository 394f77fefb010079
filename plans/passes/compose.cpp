#include <algorithm>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

class Composer {
 public:
  explicit Composer(const Plan& plan) : plan_(plan), is_passing_(find_passing(plan)) {}

  [[nodiscard]] bool has_work() const { return std::ranges::count(is_passing_, true) > 0; }

  std::optional<int> operator()(Rewriter& rewriter, int old) const {
    const Step& step = plan_[old];
    if (step.action.op != Op::gather || !is_passing_[step.inputs[0]]) return std::nullopt;
    return items_at(rewriter, step.inputs[0], rewriter.renewed(step.inputs[1]));
  }

 private:
  /// Positions are composed from the last, which are the fewest.
  int items_at(Rewriter& rewriter, int old, int positions) const {
    if (!is_passing_[old]) return rewriter.gather(rewriter.renewed(old), positions);
    const Step& step = plan_[old];
    const int composed = rewriter.gather(rewriter.renewed(step.inputs.back()), positions);
    if (step.action.op == Op::gather) return items_at(rewriter, step.inputs[0], composed);
    const int left = rewriter.renewed(step.inputs[0]);
    const int right = rewriter.renewed(step.inputs[1]);
    return rewriter.add({step.action, {left, right, composed}, rewriter[composed].domain});
  }

  const Plan& plan_;
  std::vector<bool> is_passing_;
};

}  // namespace

std::vector<bool> find_passing(const Plan& plan) {
  std::vector<bool> is_passing(plan.steps.size());
  for (int number = 0; number < plan.size(); ++number) {
    const Op op = plan[number].action.op;
    is_passing[number] = op == Op::gather || op == Op::gather_joined;
  }
  for_each_read(plan, [&](int step, int reader, int place) {
    const bool is_narrowed = reader != no_step && plan[reader].action.op == Op::gather &&
                             place == 0 && !plan.repeats(plan[reader].inputs[1]);
    if (!is_narrowed) is_passing[step] = false;
  });
  return is_passing;
}

void compose_gathers(Plan& plan) {
  const Composer composer(plan);
  if (composer.has_work()) Rewriter::rewrite(plan, std::cref(composer));
}

}  // namespace serrate::detail::plans
