#include <serrate/plans/passes/rewriter.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace serrate::detail::plans {

Rewriter::Rewriter(const Plan& old, const Rule& rule)
    : old_(old), rule_(rule), numbers_(old.steps.size(), no_step) {
  steps_.reserve(old.steps.size());
}

void Rewriter::rewrite(Plan& plan, const Rule& rule) {
  Rewriter rewriter(plan, rule);
  for (Output& output : plan.outputs) output.step = rewriter.renewed(output.step);
  plan.steps = std::move(rewriter.steps_);
}

int Rewriter::renewed(int old) {
  if (old == no_step) return no_step;
  if (numbers_[old] != no_step) return numbers_[old];
  if (const std::optional<int> number = rule_(*this, old)) return numbers_[old] = *number;
  Step step = old_[old];
  step.domain = renewed(step.domain);
  for (int& input : step.inputs) input = renewed(input);
  step.target = renewed(step.target);
  return numbers_[old] = add(std::move(step));
}

int Rewriter::add(Step step) {
  const int number = static_cast<int>(steps_.size());
  constexpr std::array shared = {Op::gather, Op::gather_joined, Op::apply, Op::picked_offsets,
                                 Op::picked_items};
  if (std::ranges::find(shared, step.action.op) != shared.end()) {
    std::size_t hash = hash_of(step.action);
    for (const int input : step.inputs) hash = mixed(hash, static_cast<std::uint64_t>(input));
    for (auto [found, end] = by_hash_.equal_range(hash); found != end; ++found) {
      Step& other = steps_[static_cast<std::size_t>(found->second)];
      if (other.action != step.action || other.inputs != step.inputs) continue;
      other.is_speculative &= step.is_speculative;
      if (other.column == nullptr) other.column = step.column;
      return found->second;
    }
    by_hash_.emplace(hash, number);
  }
  steps_.push_back(std::move(step));
  return number;
}

int Rewriter::gather(int items, int positions) {
  const Step& source = (*this)[items];
  return add({{Op::gather, source.action.item},
              {items, positions},
              (*this)[positions].domain,
              source.target});
}

int Rewriter::apply(int old, std::vector<int> operands, bool is_speculative) {
  Step step{old_[old].action, std::move(operands)};
  for (const int operand : step.inputs) {
    if ((*this)[operand].action.op != Op::constant) step.domain = (*this)[operand].domain;
  }
  step.is_speculative = is_speculative;
  return add(std::move(step));
}

}  // namespace serrate::detail::plans
