#include <serrate/plans/graph.hpp>

#include <algorithm>
#include <utility>

namespace serrate::detail::plans {

namespace {

Fingerprint fingerprint_of(const Action& action, const std::vector<ColumnPtr>& inputs,
                           const Column* domain, const Column* target) {
  const auto bits = [](auto part, unsigned byte) {
    return static_cast<std::uint64_t>(part) << 8 * byte;
  };
  Fingerprint print;
  print.add(bits(action.op, 0) | bits(action.item.type, 1) | bits(action.item.lanes, 2) |
            bits(action.form, 3) | bits(action.is_domain, 4) | bits(action.watch.noted, 5) |
            bits(action.watch.fatal, 6) | bits(inputs.size(), 7));
  for (const Index number : action.numbers) print.add(static_cast<std::uint64_t>(number));
  print.add(action.function == nullptr ? 0 : action.function->serial);
  for (const Column* const rows : {domain, target})
    print.add(rows == nullptr ? Fingerprint{} : rows->identity);
  for (const ColumnPtr& input : inputs) print.add(input->identity);
  return print;
}

}  // namespace

Column::~Column() {
  const std::lock_guard lock(graph->mutex_);
  // Another thread may have recorded the same step anew while this one was dying.
  const auto found = graph->columns_.find(key);
  if (found != graph->columns_.end() && found->second == this) graph->columns_.erase(found);
}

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
  Fingerprint key = fingerprint_of(action, inputs, domain, target);
  if (!shares_arithmetic_ && (action.op == Op::apply || action.op == Op::gather))
    key.add(next_serial());
  ColumnPtr column;
  const std::lock_guard lock(mutex_);
  if (const auto found = columns_.find(key); found != columns_.end()) {
    column = found->second->weak_from_this().lock();
    if (column) return column;
  }

  column = std::make_shared<Column>();
  column->graph = shared_from_this();
  columns_.insert_or_assign(key, column.get());
  column->key = column->identity = key;
  // Its key has the address of its source, which another may have once this one is gone.
  if (action.op == Op::input) column->identity.add(next_serial());
  column->action = action;
  column->inputs = std::move(inputs);
  if (domain != nullptr) column->domain = domain->shared_from_this();
  if (target != nullptr) column->other_target = target->shared_from_this();
  return column;
}

void Graph::forget(Column& column) {
  const std::lock_guard lock(mutex_);
  columns_.erase(column.key);
  column.key.add(next_serial());
  columns_.emplace(column.key, &column);
}

template <class Predicate>
std::vector<ColumnPtr> Graph::columns_where(const Predicate& is_wanted) const {
  std::vector<ColumnPtr> found;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, column] : columns_) {
    if (!is_wanted(*column)) continue;
    if (ColumnPtr alive = column->weak_from_this().lock()) found.push_back(std::move(alive));
  }
  return found;
}

std::vector<ColumnPtr> Graph::readers(const std::byte* begin, const std::byte* end) const {
  return columns_where([&](const Column& column) {
    const std::optional<Buffer>& values = column.values;
    return values && std::less<>()(values->data, end) &&
           std::less<>()(begin, values->data + values->size * column.action.item.bytes());
  });
}

std::vector<ColumnPtr> Graph::unloaded() const {
  return columns_where([](const Column& column) { return column.source && !column.values; });
}

std::size_t Graph::input_bytes(int ignored_mark) const {
  const std::lock_guard lock(mutex_);
  std::size_t bytes = 0;
  for (const auto& [key, column] : columns_) {
    if (column->source && column->values && column->mark != ignored_mark) {
      bytes += column->values->size * column->action.item.bytes();
    }
  }
  return bytes;
}

std::size_t Graph::size() const {
  const std::lock_guard lock(mutex_);
  return columns_.size();
}

}  // namespace serrate::detail::plans
