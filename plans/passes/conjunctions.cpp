#include <serrate/plans/passes/conjunctions.hpp>

#include <algorithm>
#include <utility>

namespace serrate::detail::plans {

bool is_conjunction(const Action& action) {
  if (action.op != Op::apply || action.function->operands[0].type != Type::boolean) return false;
  const std::optional<chains::Operation> operation = action.function->in_chain;
  return operation == chains::Operation::bitwise_and || operation == chains::Operation::logical_and;
}

std::vector<int> stored_conjuncts(const Plan& plan) {
  std::vector<int> masks;
  for (const Step& step : plan.steps) {
    if (!is_conjunction(step.action)) continue;
    for (const int input : step.inputs) {
      if (plan.flags_set(input) && std::ranges::count(masks, input) == 0) masks.push_back(input);
    }
  }
  std::ranges::sort(masks, {}, [&](int mask) { return plan.flags_set(mask); });
  return masks;
}

int short_circuit(Plan& plan, int mask) {
  const int old_size = plan.size();
  const auto add = [&](Step step) {
    plan.steps.push_back(std::move(step));
    return plan.size() - 1;
  };
  const int rows = plan[mask].domain;
  const int cut =
      add({{Op::selection, {}, Form::nothing, true}, {mask}, rows, no_step, plan[rows].degree});
  const int kept = add({{Op::kept}, {mask}, cut, rows});
  const int slots = add({{Op::slots}, {mask}, rows, cut});
  const auto through_cut = [&](int term) {
    const Item item = plan[term].action.item;
    const int picked = add({{Op::gather, item}, {term, kept}, cut});
    return add({{Op::spread, item}, {picked, slots}, rows});
  };

  std::vector<bool> has_mask(old_size);
  has_mask[mask] = true;
  for (int number = mask + 1; number < old_size; ++number) {
    std::vector<int> terms = plan[number].inputs;
    const auto is_masked = [&](int term) { return has_mask[term]; };
    if (!is_conjunction(plan[number].action) || std::ranges::none_of(terms, is_masked)) continue;
    has_mask[number] = true;
    for (int& term : terms) {
      if (!is_masked(term) && !plan[term].inputs.empty()) term = through_cut(term);
    }
    plan.steps[number].inputs = std::move(terms);
  }
  return cut;
}

}  // namespace serrate::detail::plans
