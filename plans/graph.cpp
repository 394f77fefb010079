#include <serrate/plans/graph.hpp>

#include <algorithm>
#include <utility>

namespace serrate::detail::plans {

Column::~Column() { graph->entries_.erase(graph->entry_of(*this)); }

bool Column::is_placed() const {
  for (const Column* rows = this; rows->action.op != Op::root; rows = rows->domain.get()) {
    const Op op = rows->action.op;
    if (op != Op::input && op != Op::regular_rows && !rows->values) return false;
  }
  return true;
}

bool Column::is_stored() {
  if (action.op == Op::input) return true;
  return holder().values && domain->is_placed() && (!other_target || other_target->is_placed());
}

ColumnPtr Graph::step(const Action& action, std::vector<ColumnPtr> inputs, Column* domain,
                      Column* target) {
  std::size_t hash = mixed(hash_of(action), reinterpret_cast<std::uintptr_t>(domain));
  for (const ColumnPtr& input : inputs) {
    hash = mixed(hash, reinterpret_cast<std::uintptr_t>(input.get()));
  }
  const auto is_same = [](const std::weak_ptr<Column>& old, const ColumnPtr& input) {
    return !old.owner_before(input) && !input.owner_before(old);
  };
  for (auto [found, end] = entries_.equal_range(hash); found != end; ++found) {
    const auto& [column, its_inputs, is_shared] = found->second;
    if (is_shared && column->action == action && column->domain.get() == domain &&
        column->other_target.get() == target && std::ranges::equal(its_inputs, inputs, is_same)) {
      return column->shared_from_this();
    }
  }

  auto column = std::make_shared<Column>();
  const bool is_arithmetic = action.op == Op::apply || action.op == Op::gather;
  entries_.emplace(
      hash,
      Entry{column.get(), {inputs.begin(), inputs.end()}, shares_arithmetic_ || !is_arithmetic});
  column->graph = shared_from_this();
  column->hash = hash;
  column->action = action;
  column->inputs = std::move(inputs);
  if (domain != nullptr) column->domain = domain->shared_from_this();
  if (target != nullptr) column->other_target = target->shared_from_this();
  return column;
}

void Graph::forget(Column& column) { entry_of(column)->second.is_shared = false; }

std::vector<ColumnPtr> Graph::readers(const std::byte* begin, const std::byte* end) const {
  std::vector<ColumnPtr> found;
  for (const auto& [hash, entry] : entries_) {
    const std::optional<Buffer>& values = entry.column->values;
    if (values && std::less<>()(values->data, end) &&
        std::less<>()(begin, values->data + values->size * entry.column->action.item.bytes())) {
      found.push_back(entry.column->shared_from_this());
    }
  }
  return found;
}

std::vector<ColumnPtr> Graph::unloaded() const {
  std::vector<ColumnPtr> found;
  for (const auto& [hash, entry] : entries_) {
    if (entry.column->source && !entry.column->values) {
      found.push_back(entry.column->shared_from_this());
    }
  }
  return found;
}

std::size_t Graph::input_bytes(int ignored_mark) const {
  std::size_t bytes = 0;
  for (const auto& [hash, entry] : entries_) {
    const Column& column = *entry.column;
    if (column.source && column.values && column.mark != ignored_mark) {
      bytes += column.values->size * column.action.item.bytes();
    }
  }
  return bytes;
}

Graph::Entries::iterator Graph::entry_of(const Column& column) {
  const auto [begin, end] = entries_.equal_range(column.hash);
  return std::find_if(begin, end,
                      [&](const auto& entry) { return entry.second.column == &column; });
}

}  // namespace serrate::detail::plans
