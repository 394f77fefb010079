#include <serrate/plans/unsorting.hpp>

#include <unordered_set>
#include <vector>

#include <serrate/plans/recording.hpp>

namespace serrate::detail::plans {
namespace {

/// A stored column has dropped its inputs, so nothing is known of it.
bool is_made_by(const Column& column, Op op) {
  return column.action.op == op && !column.inputs.empty();
}

bool sorts_within(const Column& positions, const Column& offsets) {
  if (!is_made_by(positions, Op::located_items)) return false;
  const Column& picks = *positions.inputs[1];
  const Column& ranks = *positions.inputs[2];
  return is_made_by(picks, Op::parents) && is_made_by(ranks, Op::argsort) &&
         positions.inputs[0].get() == &offsets && picks.inputs[0].get() == &offsets &&
         ranks.inputs[1].get() == &offsets;
}

/// The gathers that some arithmetic starts from. None if it starts from anything else too.
std::vector<ColumnPtr> gathers_under(Column& result) {
  std::vector<ColumnPtr> gathers;
  std::vector<Column*> open = {&result};
  std::unordered_set<const Column*> seen;
  while (!open.empty()) {
    Column& column = *open.back();
    open.pop_back();
    if (column.action.op == Op::constant || !seen.insert(&column).second) continue;
    if (is_made_by(column, Op::gather)) {
      gathers.push_back(column.shared_from_this());
    } else if (is_made_by(column, Op::apply) || is_made_by(column, Op::choose) ||
               is_made_by(column, Op::fill)) {
      for (const ColumnPtr& input : column.inputs) open.push_back(input.get());
    } else {
      return {};
    }
  }
  return gathers;
}

}  // namespace

ColumnPtr unsorted(Column& items, const Column& offsets) {
  const std::vector<ColumnPtr> gathers = gathers_under(items);
  std::vector<ColumnPtr> sources;
  for (const ColumnPtr& gather : gathers) {
    const ColumnPtr& positions = gather->inputs[1];
    if (positions != gathers.front()->inputs[1] || !sorts_within(*positions, offsets))
      return items.shared_from_this();
    sources.push_back(gather->inputs[0]);
  }
  if (sources.empty()) return items.shared_from_this();
  return copy_arithmetic({items.shared_from_this()}, gathers, sources).front();
}

}  // namespace serrate::detail::plans
