#include <serrate/plans/planning.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <serrate/plans/keeping.hpp>
#include <serrate/plans/passes/conjunctions.hpp>
#include <serrate/plans/recording.hpp>

namespace serrate::detail::plans {
namespace {

class Planner {
 public:
  explicit Planner(Index rows) { plan_.rows = rows; }

  void want(Column& column, Need need) {
    if (need == Need::run) {
      const int step = column.action.is_domain ? rows_of(column) : values_of(column);
      plan_.outputs.push_back({step, &column, need});
    } else if (column.action.form == Form::nothing) {
      want_placed(column, need);
    } else {
      want_values(column, need);
    }
  }

  void keep_what_lives(const Passes& passes) {
    const Keeping keeping(plan_, passes);
    for (Column* const column : live_columns(plan_)) keep_for(*column, keeping);
  }

  void want_placed(Column& domain, Need need) {
    for (Column* rows = &domain; !rows->is_placed(); rows = rows->domain.get()) {
      if (rows->action.op == Op::selection) {
        want_values(*kept(*rows->inputs.at(0)), need);
      } else if (rows->action.op != Op::regular_rows) {
        want_values(*rows, need);
      }
    }
  }

  [[nodiscard]] std::vector<ColumnPtr> unloaded() const { return unloaded_; }
  Plan take() { return std::move(plan_); }

 private:
  /// Keeps a column, or else what it can be made from.
  void keep_for(Column& column, const Keeping& keeping) {
    if (!visited_.insert(&column).second || column.is_ready()) return;
    const auto& steps = column.action.is_domain ? rows_ : values_;
    const auto step = steps.find(&column);
    if (const auto need =
            step == steps.end() ? std::nullopt : keeping.need_for(column, step->second)) {
      want(column, *need);
      want_placed(*column.domain, *need);
      if (column.other_target) want_placed(*column.other_target, *need);
      return;
    }
    for (const ColumnPtr& input : column.inputs) keep_for(*input, keeping);
    if (column.domain) keep_for(*column.domain, keeping);
    if (column.other_target) keep_for(*column.other_target, keeping);
  }

  void want_values(Column& column, Need need) {
    if (column.action.op == Op::input || column.holder().values) return;
    const int step = values_of(column);
    const auto is_its = [&](const Output& output) {
      return output.step == step && output.need != Need::run;
    };
    const auto found = std::ranges::find_if(plan_.outputs, is_its);
    if (found == plan_.outputs.end()) {
      plan_.outputs.push_back({step, &column, need});
    } else if (found->need == Need::spare) {
      found->need = need;
    }
  }

  int values_of(Column& column) {
    if (const auto found = values_.find(&column); found != values_.end()) return found->second;
    Step step{column.action};
    if (column.domain) step.domain = rows_of(*column.domain);
    if (column.has_passed) {
      step.action = {Op::constant};
    } else if (column.is_stored()) {
      if (column.target() != nullptr) step.target = rows_of(*column.target());
      step.action = {Op::input, column.action.item, column.action.form};
      step.stored = stored_of(column.holder());
    } else {
      for (const ColumnPtr& input : column.inputs) step.inputs.push_back(values_of(*input));
      if (column.other_target) step.target = rows_of(*column.other_target);
    }
    return values_[&column] = preselected(add(std::move(step), column), column);
  }

  /// The same mask as an `&` with its preselection, which a pass can then cut by.
  int preselected(int step, const Column& column) {
    const auto& [mask, both] = column.preselection;
    if (!mask || !mask->flags_set || !mask->is_stored()) return step;
    const Action action{Op::apply, column.action.item, Form::items, false, {}, both.get()};
    const int first = values_of(*mask);
    return add({action, {first, step}, plan_[step].domain}, *mask);
  }

  int rows_of(Column& domain) {
    if (const auto found = rows_.find(&domain); found != rows_.end()) return found->second;
    const Op op = domain.action.op;
    if (op == Op::root || op == Op::regular_rows || !domain.is_placed()) {
      Step step{domain.action};
      if (domain.action.form == Form::offsets) return rows_[&domain] = values_of(domain);
      if (domain.domain) step.domain = rows_of(*domain.domain);
      for (const ColumnPtr& input : domain.inputs) step.inputs.push_back(values_of(*input));
      return rows_[&domain] = add(std::move(step), domain);
    }
    const Op stored = op == Op::selection ? Op::stored_selection : Op::stored_lists;
    Step step{{stored, domain.action.item, Form::nothing, true}};
    step.domain = rows_of(*domain.domain);
    step.stored = stored_of(domain);
    return rows_[&domain] = add(std::move(step), domain);
  }

  int stored_of(Column& column) {
    if (!column.values) unloaded_.push_back(column.shared_from_this());
    const bool is_content = column.action.op == Op::input && column.action.numbers[0] != 0;
    plan_.stored.push_back({column.values.value_or(Buffer{}), is_content,
                            column.action.op == Op::input, column.length, column.origin,
                            column.flags_set});
    return static_cast<int>(plan_.stored.size()) - 1;
  }

  int add(Step step, Column& column) {
    if (step.action.is_domain) step.column = &column;
    step.degree = column.degree;
    plan_.steps.push_back(std::move(step));
    plan_.columns.push_back(column.shared_from_this());
    return plan_.size() - 1;
  }

  Plan plan_;
  std::unordered_map<const Column*, int> values_;
  std::unordered_map<const Column*, int> rows_;
  std::unordered_set<const Column*> visited_;
  std::vector<ColumnPtr> unloaded_;
};

Index root_length(const Column& column) {
  const Column* rows = &column;
  while (rows->domain) rows = rows->domain.get();
  if (rows->action.op != Op::root) throw std::logic_error("a constant or a table cannot be run");
  return rows->action.numbers[0];
}

std::map<Index, Planner> planners_for(const Request& request) {
  std::map<Index, Planner> planners;
  const auto planner_of = [&](const Column& column) -> Planner& {
    const Index rows = root_length(column);
    return planners.try_emplace(rows, rows).first->second;
  };
  for (const ColumnPtr& column : request.checks) planner_of(*column).want(*column, Need::run);
  for (const ColumnPtr& column : request.wanted) planner_of(*column).want(*column, Need::values);
  for (const ColumnPtr& domain : request.placed)
    planner_of(*domain).want_placed(*domain, Need::values);
  return planners;
}

}  // namespace

std::vector<ColumnPtr> unloaded_inputs(const Request& request) {
  std::vector<ColumnPtr> inputs;
  for (const auto& [rows, planner] : planners_for(request)) {
    for (const ColumnPtr& input : planner.unloaded()) {
      if (std::ranges::find(inputs, input) == inputs.end()) inputs.push_back(input);
    }
  }
  return inputs;
}

std::vector<ColumnPtr> uncounted_cuts(const Request& request) {
  std::vector<ColumnPtr> cuts;
  for (auto& [rows, planner] : planners_for(request)) {
    for (const ColumnPtr& column : planner.take().columns) {
      if (column->action.op != Op::selection && !is_conjunction(column->action)) continue;
      for (const ColumnPtr& mask : column->inputs) {
        if (mask->domain && mask->is_stored() && !mask->flags_set) cuts.push_back(selection(*mask));
      }
    }
  }
  return cuts;
}

std::vector<Plan> make_plans(const Request& request, const Passes& passes) {
  std::vector<Plan> plans;
  for (auto& [rows, planner] : planners_for(request)) {
    if (request.keeps) planner.keep_what_lives(passes);
    plans.push_back(planner.take());
    if (plans.back().outputs.empty()) plans.pop_back();
  }
  return plans;
}

void store(const Plan& plan, Results results) {
  for (int number = 0; number < plan.size(); ++number) {
    Column* const domain = plan[number].column;
    if (domain == nullptr) continue;
    domain->length = results.lengths[number];
    if (domain->action.op == Op::selection && !domain->inputs.empty())
      domain->inputs[0]->flags_set = domain->length;
    domain->origin = results.origins[number];
  }
  for (std::size_t k = 0; k < plan.outputs.size(); ++k) {
    Column& holder = plan.outputs[k].column->holder();
    if (results.values[k] && !holder.values) holder.values = std::move(results.values[k]);
  }
  for (const ColumnPtr& column : plan.columns) {
    column->has_passed = column->action.op == Op::same_lengths;
    if (!column->has_passed && !column->is_stored()) continue;
    column->inputs.clear();
    column->preselection = {};
  }
}

}  // namespace serrate::detail::plans
