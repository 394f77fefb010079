#include <algorithm>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/passes/rewriter.hpp>

namespace serrate::detail::plans {
namespace {

/// Positions, and if a step is on the items of the rows that they pick, the offsets of those.
struct Cut {
  int positions = no_step;
  int offsets = no_step;

  bool operator==(const Cut&) const = default;
};

bool is_reducer(const Step& step) {
  return step.action.op == Op::reduce || step.action.op == Op::reduce_to_rank;
}

/// To pick lists costs more than to pick numbers, so the cut must be known to drop most of them.
bool is_tight(const Plan& plan, const Cut& cut) {
  constexpr double tight_share = 0.5;
  return cut.positions != no_step && cut.offsets == no_step && plan.share_of(cut.positions).value_or(1) < tight_share;
}

/// For each step, the one cut through which all of its readers see it, if there is one.
std::vector<Cut> find_cuts(const Plan& plan) {
  std::vector<bool> is_read(plan.steps.size());
  std::vector<Cut> cuts(plan.steps.size());
  const auto cut_of = [&](int reader, int place) -> Cut {
    const Step& step = plan[reader];
    if (can_move(step)) return cuts[reader];
    if (place != 0) return {};
    if (is_reducer(step)) {
      return is_tight(plan, cuts[reader]) ? Cut{cuts[reader].positions, step.inputs[1]} : Cut{};
    }
    const bool narrows = step.action.op == Op::gather && !plan.repeats(step.inputs[1]);
    return narrows ? Cut{step.inputs[1]} : Cut{};
  };
  for_each_read(plan, [&](int step, int reader, int place) {
    const Cut cut = reader == no_step ? Cut{} : cut_of(reader, place);
    cuts[step] = !is_read[step] || cuts[step] == cut ? cut : Cut{};
    is_read[step] = true;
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
    if (sinks_[old] == no_step) return rewriter.gather(rewriter.renewed(old), cut);
    if (const auto found = sunk_.find(old); found != sunk_.end()) return found->second;
    if (is_reducer(plan_[old])) return sunk_[old] = reduce_picked(rewriter, plan_[old], cut);
    std::vector<int> operands;
    for (const int input : plan_[old].inputs) operands.push_back(after_cut(rewriter, input, cut));
    return sunk_[old] = rewriter.apply(old, std::move(operands), /*is_speculative=*/false);
  }

  int reduce_picked(Rewriter& rewriter, const Step& reducer, int cut) {
    const int offsets = rewriter.renewed(reducer.inputs[1]);
    const int rows = rewriter[cut].domain;
    Step lists{{Op::picked_offsets, {}, Form::offsets, true}, {offsets, cut}, rows};
    lists.degree = rewriter[rows].degree + plan_[plan_.target_of(reducer.inputs[1])].degree - plan_[reducer.domain].degree;
    const int picked = rewriter.add(std::move(lists));
    const int target = rewriter.renewed(plan_.target_of(reducer.inputs[1]));
    const int items = rewriter.add({{Op::picked_items}, {picked, offsets, cut}, picked, target});
    return rewriter.add({reducer.action, {after_cut(rewriter, reducer.inputs[0], items), picked}, rows});
  }

  const Plan& plan_;
  std::vector<int> sinks_;
  std::unordered_map<int, int> sunk_;
};

}  // namespace

// Cheap arithmetic before all that is costly stays, since its operands would need more gathers.
std::vector<int> find_sinking(const Plan& plan) {
  const std::vector<Cut> cuts = find_cuts(plan);
  std::vector<int> sinks(plan.steps.size(), no_step);
  for (int number = 0; number < plan.size(); ++number) {
    const Step& step = plan[number];
    if (!can_move(step) && !is_reducer(step)) continue;
    const bool follows = std::ranges::any_of(step.inputs, [&](int input) { return sinks[input] != no_step; });
    if (step.action.function->is_costly || follows) sinks[number] = cuts[number].positions;
  }
  return sinks;
}

void sink_arithmetic(Plan& plan) {
  Sinker sinker(plan);
  if (sinker.has_work()) Rewriter::rewrite(plan, std::ref(sinker));
}

}  // namespace serrate::detail::plans
