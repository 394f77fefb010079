#include <serrate/plans/planning.hpp>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/recording.hpp>

namespace serrate::detail::plans {
namespace {

/// Whether a step is sooner done again than stored and read back. Tuples and joined items could not
/// be stored anyway: their order depends on the morsel.
bool is_fleeting(Op op) {
  constexpr std::array fleeting = {
      Op::constant,     Op::fill,    Op::relabel,         Op::slots,       Op::sizes,
      Op::ranks,        Op::parents, Op::positions,       Op::tuples,      Op::member,
      Op::joined_items, Op::join,    Op::regular_offsets, Op::same_lengths};
  return std::ranges::find(fleeting, op) != fleeting.end();
}

/// What a cut is taken to keep, until a run has counted.
constexpr double usual_share = 0.25;

/// A gather is so quick that it is done so often before it is kept.
constexpr int most_moves = 2;

bool only_moves_numbers(const Column& column) {
  const Op op = column.action.op;
  return (op == Op::gather || op == Op::gather_joined || op == Op::spread) && !column.other_target;
}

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

  void keep_what_lives() {
    sinks_ = find_sinking(plan_);
    is_passing_ = find_passing(plan_);
    std::unordered_map<const Column*, long> references;  // Those from within the plan.
    std::vector<Column*> columns;
    for (const ColumnPtr& column : plan_.columns) {
      if (references[column.get()]++ == 0) columns.push_back(column.get());
    }
    for (const Column* const column : columns) {
      for (const ColumnPtr& input : column->inputs) ++references[input.get()];
      ++references[column->domain.get()];
      ++references[column->other_target.get()];
    }
    std::erase_if(columns, [&](const Column* column) {
      return column->weak_from_this().use_count() <= references[column];
    });
    for (Column* const column : columns) keep_for(*column);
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
  void keep_for(Column& column) {
    if (!visited_.insert(&column).second || column.has_passed) return;
    if (column.action.is_domain ? column.is_placed() : column.is_stored()) return;
    const bool is_run = values_.contains(&column) || rows_.contains(&column);
    if (is_run && is_worth_keeping(column)) {
      want(column, Need::spare);
      want_placed(*column.domain, Need::spare);
      if (column.other_target) want_placed(*column.other_target, Need::spare);
      return;
    }
    for (const ColumnPtr& input : column.inputs) keep_for(*input);
    if (column.domain) keep_for(*column.domain);
    if (column.other_target) keep_for(*column.other_target);
  }

  /// Some columns are kept only once runs have had to make them again.
  bool is_worth_keeping(Column& column) const {
    if (is_fleeting(column.action.op)) return false;
    // Steps that have been added since the plan was examined have no marks.
    const auto found = values_.find(&column);
    const bool has_marks = found != values_.end() && found->second < std::ssize(sinks_);
    if (has_marks && is_passing_[found->second]) return false;
    const double passes = column.passes;
    if (has_marks && sinks_[found->second] != no_step) {
      column.passes += plan_.share_of(sinks_[found->second]).value_or(usual_share);
      return passes >= 1;
    }
    column.passes += 1;
    if (only_moves_numbers(column)) return passes >= most_moves;
    column.graph->keeps_at_any_cost |= passes >= 1;
    const bool has_tuples = std::max(column.degree, column.domain->degree) >= 2;
    return passes >= 1 || !has_tuples;  // Those are many, and most are read once.
  }

  void want_values(Column& column, Need need) {
    if (column.action.op == Op::input || column.holder().values) return;
    const int step = values_of(column);
    const auto is_its = [&](const Output& output) {
      return output.step == step && output.need != Need::run;
    };
    if (std::ranges::none_of(plan_.outputs, is_its)) plan_.outputs.push_back({step, &column, need});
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
    return values_[&column] = add(std::move(step), column);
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
                            column.action.op == Op::input, column.length, column.origin});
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
  std::vector<int> sinks_;
  std::vector<bool> is_passing_;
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

std::vector<Plan> make_plans(const Request& request) {
  std::vector<Plan> plans;
  for (auto& [rows, planner] : planners_for(request)) {
    if (request.keeps) planner.keep_what_lives();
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
    domain->origin = results.origins[number];
  }
  for (std::size_t k = 0; k < plan.outputs.size(); ++k) {
    Column& holder = plan.outputs[k].column->holder();
    if (results.values[k] && !holder.values) holder.values = std::move(results.values[k]);
  }
  for (const ColumnPtr& column : plan.columns) {
    column->has_passed = column->action.op == Op::same_lengths;
    if (column->has_passed || column->is_stored()) column->inputs.clear();
  }
}

}  // namespace serrate::detail::plans
