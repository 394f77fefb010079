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

Column::~Column() { graph->columns_.erase(key); }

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
  if (const auto found = columns_.find(key); found != columns_.end())
    return found->second->shared_from_this();

  auto column = std::make_shared<Column>();
  columns_.emplace(key, column.get());
  column->graph = shared_from_this();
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
  columns_.erase(column.key);
  column.key.add(next_serial());
  columns_.emplace(column.key, &column);
}

std::vector<ColumnPtr> Graph::readers(const std::byte* begin, const std::byte* end) const {
  std::vector<ColumnPtr> found;
  for (const auto& [key, column] : columns_) {
    const std::optional<Buffer>& values = column->values;
    if (values && std::less<>()(values->data, end) &&
        std::less<>()(begin, values->data + values->size * column->action.item.bytes())) {
      found.push_back(column->shared_from_this());
    }
  }
  return found;
}

std::vector<ColumnPtr> Graph::unloaded() const {
  std::vector<ColumnPtr> found;
  for (const auto& [key, column] : columns_) {
    if (column->source && !column->values) {
      found.push_back(column->shared_from_this());
    }
  }
  return found;
}

std::size_t Graph::input_bytes(int ignored_mark) const {
  std::size_t bytes = 0;
  for (const auto& [key, column] : columns_) {
    if (column->source && column->values && column->mark != ignored_mark) {
      bytes += column->values->size * column->action.item.bytes();
    }
  }
  return bytes;
}

}  // namespace serrate::detail::plans
