#include <serrate/plans/plan.hpp>

#include <algorithm>
#include <cstring>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace serrate::detail::plans {
namespace {

bool fits(const Plan& plan, int number) {
  const Step& step = plan[number];
  const auto precedes = [number](int other) { return other < number; };
  if (!std::ranges::all_of(step.inputs, precedes)) return false;
  if (!precedes(step.domain) || !precedes(step.target)) return false;
  const auto rows_of = [&](std::size_t place) { return plan[step.inputs[place]].domain; };
  const auto target_of = [&](std::size_t place) { return plan.target_of(step.inputs[place]); };
  switch (step.action.op) {
    case Op::apply:
    case Op::choose:
    case Op::selection:
    case Op::slots:
    case Op::sizes:
    case Op::counted_offsets:
    case Op::tuple_offsets:
    case Op::join:
    case Op::same_lengths:
      return std::ranges::all_of(step.inputs, [&](int input) {
        return plan[input].action.op == Op::constant || plan[input].domain == step.domain;
      });
    case Op::gather:
    case Op::nested_offsets:
    case Op::picked_offsets:
    case Op::located_items:
    case Op::kept_offsets:
    case Op::reduce:
    case Op::reduce_to_rank:
      return rows_of(1) == step.domain && target_of(1) == rows_of(0);
    case Op::picked_items:
      return target_of(0) == step.domain && rows_of(0) == rows_of(2) && target_of(2) == rows_of(1);
    case Op::kept:
      return rows_of(0) == step.target && rows_of(0) == plan[step.domain].domain;
    case Op::ranks:
    case Op::parents:
      return target_of(0) == step.domain;
    case Op::sort:
    case Op::argsort:
      return rows_of(0) == step.domain && target_of(1) == step.domain;
    default:
      return true;
  }
}

void print_constant(std::ostream& out, const Action& action) {
  catalog::visit_type(action.item.type, [&](auto value) {
    for (std::size_t lane = 0; lane < action.item.lanes; ++lane) {
      const auto* const bytes = reinterpret_cast<const std::byte*>(action.numbers.data());
      std::memcpy(&value, bytes + lane * sizeof value, sizeof value);
      out << (lane == 0 ? "" : ":") << +value;
    }
  });
}

std::string call_of(const Plan& plan, int number) {
  const Step& step = plan[number];
  const Action& action = step.action;
  std::ostringstream out;
  out << '%' << number << " = " << (action.function ? action.function->name : name_of(action.op));
  const char* separator = "(";
  const auto next = [&]() -> std::ostream& { return out << std::exchange(separator, ", "); };
  for (const int input : step.inputs) {
    if (plan[input].action.op == Op::constant) {
      print_constant(next(), plan[input].action);
    } else {
      next() << '%' << input;
    }
  }
  for (const Op op :
       {Op::root, Op::regular_rows, Op::regular_offsets, Op::tuple_offsets, Op::member}) {
    if (action.op == op) next() << action.numbers[0];
  }
  if (*separator != '(') out << ')';
  return out.str();
}

std::string type_of(const Step& step) {
  std::ostringstream out;
  if (step.action.form == Form::nothing) {
    out << (step.action.is_domain ? "rows" : "a check");
  } else if (step.action.form == Form::offsets) {
    out << "offsets";
  } else if (step.target != no_step) {
    out << "positions";
  } else {
    out << catalog::name_of(step.action.item.type);
    if (step.action.item.lanes > 1) out << " x " << int{step.action.item.lanes};
  }
  if (step.target != no_step) out << " in %" << step.target;
  if (step.domain != no_step) out << " for %" << step.domain;
  return out.str();
}

}  // namespace

std::optional<Index> Plan::flags_set(int mask) const {
  const int place = (*this)[mask].stored;
  return place == no_step ? std::nullopt : stored[static_cast<std::size_t>(place)].flags_set;
}

std::optional<Index> Plan::length_of(int domain) const {
  if (domain == no_step) return std::nullopt;
  const Step& step = (*this)[domain];
  if (step.column != nullptr && step.column->length) return step.column->length;
  return step.action.op == Op::selection ? flags_set(step.inputs[0]) : std::nullopt;
}

std::optional<double> Plan::share_of(int part, int whole) const {
  const std::optional<Index> some = length_of(part);
  const std::optional<Index> all = length_of(whole);
  if (!some || !all || *all == 0) return std::nullopt;
  return static_cast<double>(*some) / static_cast<double>(*all);
}

int first_misfit(const Plan& plan) {
  for (int number = 0; number < plan.size(); ++number) {
    if (!fits(plan, number)) return number;
  }
  return no_step;
}

std::string to_string(const Plan& plan) {
  constexpr std::size_t call_width = 44;
  std::string text;
  for (int number = 0; number < plan.size(); ++number) {
    if (plan[number].action.op == Op::constant) continue;
    std::string line = call_of(plan, number);
    line.resize(std::max(line.size() + 1, call_width), ' ');
    text += line + type_of(plan[number]);
    const auto output = std::ranges::find(plan.outputs, number, &Output::step);
    if (output != plan.outputs.end() && output->need != Need::run) {
      text += output->need == Need::values ? ", a result" : ", kept";
    }
    text += '\n';
  }
  return text;
}

}  // namespace serrate::detail::plans
