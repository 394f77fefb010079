#include <serrate/plans/keeping.hpp>

#include <algorithm>
#include <array>
#include <unordered_map>

namespace serrate::detail::plans {
namespace {

/// What a cut is taken to keep, until a run has counted.
constexpr double usual_share = 0.25;

/// A gather is so quick that it is done so often before it is kept.
constexpr int most_moves = 2;

/// The passes after which a column is made for all rows, although a cut needs only some. One is the
/// run that found the cut.
constexpr double most_partial_passes = 2;

/// Whether a step is sooner done again than stored and read back. Tuples and joined items could not
/// be stored anyway: their order depends on the morsel.
bool is_fleeting(Op op) {
  constexpr std::array fleeting = {
      Op::constant,     Op::fill,    Op::relabel,         Op::slots,       Op::sizes,
      Op::ranks,        Op::parents, Op::positions,       Op::tuples,      Op::member,
      Op::joined_items, Op::join,    Op::regular_offsets, Op::same_lengths};
  return std::ranges::find(fleeting, op) != fleeting.end();
}

/// The share of its target that a column of positions has at most.
double share_of_positions(const Plan& plan, int positions) {
  for (int rows = plan[positions].domain;; rows = plan[rows].domain) {
    if (const auto share = plan.share_of(rows, plan[positions].target))
      return std::min(*share, 1.0);
    if (plan[rows].action.op != Op::selection) return usual_share;
  }
}

}  // namespace

std::vector<Column*> live_columns(const Plan& plan) {
  std::unordered_map<const Column*, long> references;  // Those from within the plan.
  std::vector<Column*> columns;
  for (const ColumnPtr& column : plan.columns) {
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
  return columns;
}

Keeping::Keeping(const Plan& plan, const Passes& passes)
    : shares_(plan.steps.size(), 1), is_quick_(plan.steps.size()) {
  Plan trial = plan;
  const Narrowing narrowing = narrow_to_cut(trial, passes.narrowed_share);
  const std::vector<int> cuts = find_sinking(plan);
  const std::vector<bool> is_passing = find_passing(plan);
  for (int step = 0; step < plan.size(); ++step) {
    if (narrowing.share < 1 && narrowing.is_spared[step]) {
      shares_[step] = narrowing.share;
    } else if (is_passing[step] && plan[step].action.op == Op::gather) {
      shares_[step] = 0;
    } else if (cuts[step] != no_step) {
      shares_[step] = share_of_positions(plan, cuts[step]);
    }
    if (plan[step].action.op == Op::gather && plan[step].target == no_step) {
      const int source = plan[step].inputs[0];
      is_quick_[step] = plan[source].stored != no_step || shares_[source] == 1 || is_quick_[source];
    }
  }
}

// A column is kept once runs have made as many of its rows as it has. Those that are neither
// gathers nor on tuples are kept at first sight too, if there is room.
std::optional<Need> Keeping::need_for(Column& column, int step) const {
  if (is_fleeting(column.action.op)) return std::nullopt;
  const bool is_known = step < std::ssize(shares_);  // To keep a column may add steps.
  const double share = is_known ? shares_[step] : 1;
  const double passes = column.passes;
  column.passes += share;
  if (share == 0) return std::nullopt;
  if (is_known && is_quick_[step])
    return passes >= most_moves ? std::optional(Need::spare) : std::nullopt;
  if (passes >= (share < 1 ? most_partial_passes : 1)) return Need::again;
  const bool has_tuples = std::max(column.degree, column.domain->degree) >= 2;
  return share == 1 && !has_tuples ? std::optional(Need::spare) : std::nullopt;
}

}  // namespace serrate::detail::plans
