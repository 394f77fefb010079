#include <serrate/plans/preselection.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_set>
#include <utility>

#include <serrate/plans/passes/conjunctions.hpp>
#include <serrate/plans/recording.hpp>

namespace serrate::detail::plans {
namespace {

// Work is estimated for one event, with a step of cheap arithmetic on events as its unit.
constexpr double usual_list_size = 3;
constexpr double costly_function_work = 4;
constexpr double counting_work = 8;

/// A preselection may keep every row, so it may cost only this share of what it could spare.
constexpr double most_stake = 0.25;

using Seen = std::unordered_set<const Column*>;

/// The columns that a run would make for some others, but for what only `skipped` needs.
std::vector<Column*> made_for(std::vector<Column*> open, const Column* skipped = nullptr) {
  std::vector<Column*> made;
  Seen seen = {nullptr, skipped};
  while (!open.empty()) {
    Column* const column = open.back();
    open.pop_back();
    if (!seen.insert(column).second || !column->domain || column->is_ready()) continue;
    made.push_back(column);
    for (const ColumnPtr& input : column->inputs) open.push_back(input.get());
    open.insert(open.end(), {column->domain.get(), column->other_target.get()});
  }
  return made;
}

double work_of(const std::vector<Column*>& columns) {
  double work = 0;
  for (const Column* const column : columns) {
    const bool is_costly = column->function && column->function->is_costly;
    work +=
        std::pow(usual_list_size, column->domain->degree) * (is_costly ? costly_function_work : 1);
  }
  return work;
}

bool is_open_conjunction(Column& mask) { return is_conjunction(mask.action) && !mask.is_ready(); }

/// The least share of rows that any counted term of a mask keeps.
double known_share(Column& mask, Seen& seen) {
  if (mask.flags_set && mask.domain->length > 0)
    return static_cast<double>(*mask.flags_set) / static_cast<double>(*mask.domain->length);
  if (!is_open_conjunction(mask) || !seen.insert(&mask).second) return 1;
  return std::min(known_share(*mask.inputs[0], seen), known_share(*mask.inputs[1], seen));
}

/// Some lists must have so many items.
struct Bound {
  Column* offsets;
  Index least;
};

/// The offsets of the lists of which a column counts some items, from before any were dropped.
Column* counted_lists(const Column& counts) {
  if (counts.inputs.empty()) return nullptr;
  const bool counts_flags =
      counts.action.op == Op::reduce && (counts.function->name == "reduce_sum_int64_bool_64" ||
                                         counts.function->name == "reduce_countnonzero");
  if (counts.action.op != Op::sizes && !counts_flags) return nullptr;
  Column* offsets = counts.inputs.back().get();
  while (offsets->action.op == Op::kept_offsets && !offsets->inputs.empty())
    offsets = offsets->inputs[1].get();
  return offsets;
}

/// What follows from `count >= k`, `count > k` or `count == k`.
std::optional<Bound> bound_of(const Column& mask) {
  using chains::Operation;
  if (mask.action.op != Op::apply || mask.inputs.size() != 2) return std::nullopt;
  const std::optional<Operation> operation = mask.function->in_chain;
  const bool is_strict = operation == Operation::greater;
  if (!is_strict && operation != Operation::greater_equal && operation != Operation::equal)
    return std::nullopt;
  const Action& limit = mask.inputs[1]->action;
  Column* const offsets = counted_lists(*mask.inputs[0]);
  if (offsets == nullptr || limit.op != Op::constant || limit.item != Item{}) return std::nullopt;
  const Index least = wrapping_add(limit.numbers[0], Index{is_strict});
  return least > 0 ? std::optional(Bound{offsets, least}) : std::nullopt;
}

/// Gathers the cheap terms of one mask.
class Preselector {
 public:
  Preselector(const Logic& logic, double most_work) : logic_(logic), most_work_(most_work) {}

  /// Returns the least part of the mask from which all its new terms follow, if it has any.
  Column* add_terms_of(Column& mask) {
    if (!mask.domain || !seen_.insert(&mask).second) return nullptr;
    if (try_term(mask.shared_from_this())) return &mask;
    if (is_open_conjunction(mask)) {
      Column* const left = add_terms_of(*mask.inputs[0]);
      Column* const right = add_terms_of(*mask.inputs[1]);
      if (left == nullptr || right == nullptr) return left == nullptr ? right : left;
      return &mask;
    }
    const std::optional<Bound> bound = bound_of(mask);
    return bound && try_bound(*bound) ? &mask : nullptr;
  }

  [[nodiscard]] const ColumnPtr& terms() const { return terms_; }

 private:
  bool try_term(const ColumnPtr& term) {
    ColumnPtr more = terms_ ? apply(logic_.both, {terms_, term}, 0, {}) : term;
    if (work_of(made_for({more.get()})) > most_work_) return false;
    terms_ = std::move(more);
    return true;
  }

  bool try_bound(const Bound& bound) {
    const auto implies_it = [&](const Bound& other) {
      return other.offsets == bound.offsets && other.least >= bound.least;
    };
    if (std::ranges::any_of(bounds_, implies_it)) return false;
    const ColumnPtr least =
        constant(*bound.offsets->graph, {}, std::as_bytes(std::span(&bound.least, 1)));
    if (!try_term(apply(logic_.at_least, {sizes(*bound.offsets), least}, 0, {}))) return false;
    bounds_.push_back(bound);
    return true;
  }

  const Logic& logic_;
  double most_work_;
  ColumnPtr terms_;
  std::vector<Bound> bounds_;
  Seen seen_;
};

/// The masks of events that the request wants or selects by, and would have to make.
std::vector<Column*> cuts_among(const std::vector<Column*>& made, const Request& request) {
  std::vector<Column*> cuts;
  cuts.reserve(request.wanted.size());
  for (const ColumnPtr& column : request.wanted) cuts.push_back(column.get());
  for (const Column* const column : made) {
    if (column->action.op == Op::selection) cuts.push_back(column->inputs.at(0).get());
  }
  std::erase_if(cuts, [](Column* cut) {
    return cut->action.op != Op::apply || cut->action.item.type != Type::boolean ||
           cut->domain->degree > 0 || !cut->domain->is_placed() || cut->is_ready();
  });
  return cuts;
}

}  // namespace

ColumnPtr preselect(const Request& request, const Logic& logic, double least_work) {
  std::vector<Column*> ends;
  for (const auto* const columns : {&request.wanted, &request.placed, &request.checks}) {
    for (const ColumnPtr& column : *columns) ends.push_back(column.get());
  }
  const std::vector<Column*> made = made_for(ends);
  const double all_work = work_of(made);
  for (Column* const cut : cuts_among(made, request)) {
    Seen seen;
    const double work = (all_work - work_of(made_for(ends, cut))) * known_share(*cut, seen);
    if (work * static_cast<double>(cut->domain->length.value_or(0)) <= least_work) continue;
    Preselector preselector(logic, most_stake * work - counting_work);
    Column* const part = preselector.add_terms_of(*cut);
    const ColumnPtr& terms = preselector.terms();
    if (part == nullptr) continue;
    if (part != terms.get()) part->preselection = {terms, logic.both};
    if (!terms->flags_set) return terms;
  }
  return nullptr;
}

}  // namespace serrate::detail::plans
