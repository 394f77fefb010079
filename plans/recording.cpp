#include <serrate/plans/recording.hpp>

#include <algorithm>
#include <cstring>
#include <initializer_list>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include <serrate/plans/unsorting.hpp>

namespace serrate::detail::plans {
namespace {

void require(bool fits, Op op) {
  if (!fits) throw std::logic_error(std::string("the arguments of ") + name_of(op) + " do not fit");
}

Column* rows(const Column& column) { return column.domain.get(); }

bool is_mask(const Column& column) {
  return column.action.form == Form::items && column.action.item.bytes() == 1 && column.domain;
}

bool is_index(const Column& column) {
  return column.action.form == Form::items && column.action.item == Item{} && column.domain;
}

bool is_offsets(const Column& column) { return column.action.form == Form::offsets; }

bool points_into(Column& positions, const Column& column) {
  return positions.target() == rows(column);
}

ColumnPtr step(const Action& action, std::initializer_list<Column*> inputs, Column* domain,
               Column* target = nullptr) {
  std::vector<ColumnPtr> owned;
  owned.reserve(inputs.size());
  for (Column* const input : inputs) owned.push_back(input->shared_from_this());
  return domain->graph->step(action, std::move(owned), domain, target);
}

/// Offsets that make the domain of their items.
ColumnPtr new_lists(Op op, std::initializer_list<Column*> inputs, Column* domain, int degree,
                    std::array<Index, 2> numbers = {}) {
  ColumnPtr offsets = step({op, {}, Form::offsets, true, numbers}, inputs, domain);
  offsets->degree = degree;
  return offsets;
}

/// One kernel makes both the offsets and the order of joined lists.
ColumnPtr join(Column& left, Column& right) {
  return step({Op::join}, {&left, &right}, rows(left));
}

ColumnPtr from_source(Graph& graph, std::shared_ptr<void> source, Action action, Column* domain,
                      bool is_content) {
  require(domain == nullptr || domain->is_placed(), Op::input);
  action.numbers = {Index{is_content}, reinterpret_cast<std::intptr_t>(source.get())};
  ColumnPtr column = graph.step(action, {}, domain);
  if (!column->source) column->source = std::move(source);
  return column;
}

ColumnPtr within_lists(const Action& action, Column& items, Column& offsets, Column* domain) {
  require(is_offsets(offsets) && points_into(offsets, items), action.op);
  return step(action, {&items, &offsets}, domain);
}

ColumnPtr by_reducer(Op op, const std::shared_ptr<const Function>& function, Column& items,
                     Column& offsets, Index identity) {
  const Action action{op, function->results.at(0), Form::items, false, {identity}, function.get()};
  ColumnPtr column = within_lists(action, items, offsets, rows(offsets));
  column->function = function;
  return column;
}

using Copies = std::unordered_map<const Column*, ColumnPtr>;

ColumnPtr copy_of(const Column& column, Column& domain, Copies& copies) {
  if (const auto found = copies.find(&column); found != copies.end()) return found->second;
  const Op op = column.action.op;
  require(op == Op::constant || op == Op::fill || op == Op::apply || op == Op::choose, op);
  std::vector<ColumnPtr> inputs;
  inputs.reserve(column.inputs.size());
  for (const ColumnPtr& input : column.inputs) inputs.push_back(copy_of(*input, domain, copies));
  ColumnPtr copy =
      domain.graph->step(column.action, std::move(inputs), column.domain ? &domain : nullptr);
  copy->function = column.function;
  return copies[&column] = copy;
}

}  // namespace

ColumnPtr root(Graph& graph, Index length) {
  require(length >= 0, Op::root);
  ColumnPtr domain = graph.step({Op::root, {}, Form::nothing, true, {length}}, {}, nullptr);
  domain->length = length;
  return domain;
}

ColumnPtr regular_rows(Column& domain, Index size) {
  require(domain.action.is_domain && size >= 0, Op::regular_rows);
  if (size == 1) return domain.shared_from_this();
  ColumnPtr items = step({Op::regular_rows, {}, Form::nothing, true, {size}}, {}, &domain);
  items->degree = domain.degree + 1;
  return items;
}

ColumnPtr selection(Column& mask) {
  require(is_mask(mask), Op::selection);
  ColumnPtr domain = step({Op::selection, {}, Form::nothing, true}, {&mask}, rows(mask));
  domain->degree = mask.domain->degree;
  return domain;
}

ColumnPtr input(std::shared_ptr<void> source, Item item, Column& domain, bool is_content) {
  return from_source(*domain.graph, std::move(source), {Op::input, item}, &domain, is_content);
}

ColumnPtr input_offsets(std::shared_ptr<void> source, Item item, Column& domain, bool is_content) {
  ColumnPtr offsets = from_source(*domain.graph, std::move(source),
                                  {Op::input, item, Form::offsets, true}, &domain, is_content);
  offsets->degree = domain.degree + 1;
  return offsets;
}

ColumnPtr table(Graph& graph, std::shared_ptr<void> source, Item item) {
  return from_source(graph, std::move(source), {Op::input, item}, nullptr, false);
}

ColumnPtr constant(Graph& graph, Item item, std::span<const std::byte> bytes) {
  Action action{Op::constant, item};
  require(bytes.size() == item.bytes() && bytes.size() <= sizeof action.numbers, Op::constant);
  std::memcpy(action.numbers.data(), bytes.data(), bytes.size());
  return graph.step(action, {}, nullptr);
}

ColumnPtr fill(Column& constant, Column& domain) {
  require(constant.action.op == Op::constant && domain.action.is_domain, Op::fill);
  return step({Op::fill, constant.action.item}, {&constant}, &domain);
}

ColumnPtr apply(const std::shared_ptr<const Function>& function, std::vector<ColumnPtr> operands,
                int result, Watch watch) {
  require(operands.size() == function->operands.size(), Op::apply);
  Column* domain = nullptr;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const Column& operand = *operands[k];
    require(operand.action.item == function->operands[k], Op::apply);
    if (operand.action.op == Op::constant) continue;
    if (domain == nullptr) domain = rows(operand);
    require(operand.action.form == Form::items && operand.domain && rows(operand) == domain,
            Op::apply);
  }
  require(domain != nullptr, Op::apply);
  const Action action{
      Op::apply, function->results.at(result), Form::items, false, {result}, function.get(), watch};
  ColumnPtr column = domain->graph->step(action, std::move(operands), domain);
  column->function = function;
  return column;
}

ColumnPtr choose(Column& mask, Column& if_set, Column& if_clear) {
  require(is_mask(mask) && rows(if_set) == rows(mask) && rows(if_clear) == rows(mask) &&
              if_set.action.item == if_clear.action.item,
          Op::choose);
  return step({Op::choose, if_set.action.item}, {&mask, &if_set, &if_clear}, rows(mask));
}

std::vector<ColumnPtr> copy_arithmetic(const std::vector<ColumnPtr>& results,
                                       const std::vector<ColumnPtr>& operands,
                                       const std::vector<ColumnPtr>& others) {
  Column* const domain = rows(*others.at(0));
  Copies copies;
  for (std::size_t k = 0; k < operands.size(); ++k) {
    const ColumnPtr& other = others.at(k);
    require(domain != nullptr && rows(*other) == domain &&
                other->action.item == operands[k]->action.item,
            Op::apply);
    copies[operands[k].get()] = other;
  }
  std::vector<ColumnPtr> copied;
  copied.reserve(results.size());
  for (const ColumnPtr& result : results) copied.push_back(copy_of(*result, *domain, copies));
  return copied;
}

ColumnPtr gather(Column& items, Column& positions) {
  require(is_index(positions) && items.action.form == Form::items && points_into(positions, items),
          Op::gather);
  if (positions.action.op == Op::positions) return items.shared_from_this();
  if (items.action.op == Op::positions) return positions.shared_from_this();
  if (items.action.op == Op::fill && !items.inputs.empty())
    return fill(*items.inputs[0], *positions.domain);
  return step({Op::gather, items.action.item}, {&items, &positions}, rows(positions),
              items.target());
}

ColumnPtr spread(Column& items, Column& mask) {
  const ColumnPtr places = slots(mask);
  return step({Op::spread, items.action.item}, {&items, places.get()}, rows(mask));
}

ColumnPtr same_lengths(Column& left, Column& right) {
  require(is_offsets(left) && is_offsets(right) && rows(left) == rows(right), Op::same_lengths);
  return step({Op::same_lengths, {}, Form::nothing}, {&left, &right}, rows(left));
}

ColumnPtr relabel(Column& column, Column& domain, Column* check) {
  require(column.domain && domain.action.is_domain, Op::relabel);
  if (rows(column) == &domain) return column.shared_from_this();
  const Item item = is_offsets(column) ? Item{} : column.action.item;
  const Action action{Op::relabel, item, column.action.form};
  if (check == nullptr) return step(action, {&column}, &domain, column.target());
  return step(action, {&column, check}, &domain, column.target());
}

ColumnPtr kept(Column& mask) {
  return step({Op::kept}, {&mask}, selection(mask).get(), rows(mask));
}

ColumnPtr slots(Column& mask) {
  return step({Op::slots}, {&mask}, rows(mask), selection(mask).get());
}

ColumnPtr kept_offsets(Column& mask, Column& offsets) {
  require(is_offsets(offsets) && points_into(offsets, mask), Op::kept_offsets);
  return step({Op::kept_offsets, {}, Form::offsets}, {&mask, &offsets}, rows(offsets),
              selection(mask).get());
}

ColumnPtr regular_offsets(Column& domain, Index size) {
  return step({Op::regular_offsets, {}, Form::offsets, false, {size}}, {}, &domain,
              regular_rows(domain, size).get());
}

ColumnPtr counted_offsets(Column& counts) {
  require(is_index(counts), Op::counted_offsets);
  if (counts.action.op == Op::sizes && !counts.inputs.empty()) return counts.inputs[0];
  return new_lists(Op::counted_offsets, {&counts}, rows(counts), counts.domain->degree + 1);
}

ColumnPtr nested_offsets(Column& outer, Column& inner) {
  require(is_offsets(outer) && is_offsets(inner) && points_into(outer, inner), Op::nested_offsets);
  return step({Op::nested_offsets, {}, Form::offsets}, {&inner, &outer}, rows(outer),
              inner.target());
}

ColumnPtr sizes(Column& offsets) {
  require(is_offsets(offsets), Op::sizes);
  return step({Op::sizes}, {&offsets}, rows(offsets));
}

ColumnPtr ranks(Column& offsets) {
  require(is_offsets(offsets), Op::ranks);
  return step({Op::ranks}, {&offsets}, offsets.target());
}

ColumnPtr parents(Column& offsets) {
  require(is_offsets(offsets), Op::parents);
  if (offsets.action.op == Op::regular_offsets && offsets.action.numbers[0] == 1) {
    return positions(*offsets.domain);
  }
  return step({Op::parents}, {&offsets}, offsets.target(), rows(offsets));
}

ColumnPtr positions(Column& domain) {
  require(domain.action.is_domain, Op::positions);
  return step({Op::positions}, {}, &domain, &domain);
}

ColumnPtr picked_offsets(Column& offsets, Column& picks) {
  require(is_offsets(offsets) && is_index(picks) && points_into(picks, offsets),
          Op::picked_offsets);
  const int degree = picks.domain->degree + offsets.target()->degree - offsets.domain->degree;
  return new_lists(Op::picked_offsets, {&offsets, &picks}, rows(picks), degree);
}

ColumnPtr picked_items(Column& new_offsets, Column& starts, Column& picks) {
  require(is_offsets(new_offsets) && (is_offsets(starts) || is_index(starts)) && is_index(picks) &&
              rows(picks) == rows(new_offsets) && points_into(picks, starts),
          Op::picked_items);
  return step({Op::picked_items}, {&new_offsets, &starts, &picks}, new_offsets.target(),
              starts.target());
}

ColumnPtr located_items(Column& offsets, Column& picks, Column& ranks) {
  require(is_offsets(offsets) && is_index(picks) && points_into(picks, offsets) &&
              is_index(ranks) && rows(ranks) == rows(picks),
          Op::located_items);
  return step({Op::located_items}, {&offsets, &picks, &ranks}, rows(picks), offsets.target());
}

ColumnPtr joined_offsets(Column& left, Column& right) {
  require(is_offsets(left) && is_offsets(right) && rows(left) == rows(right), Op::joined_offsets);
  const int degree = std::max(left.target()->degree, right.target()->degree);
  return new_lists(Op::joined_offsets, {&left, &right, join(left, right).get()}, rows(left),
                   degree);
}

ColumnPtr gather_joined(Column& left, Column& right, Column& left_items, Column& right_items) {
  require(points_into(left, left_items) && points_into(right, right_items) &&
              left_items.action.item == right_items.action.item,
          Op::gather_joined);
  const ColumnPtr joined = joined_offsets(left, right);
  const ColumnPtr order = step({Op::joined_items}, {join(left, right).get()}, joined.get());
  return step({Op::gather_joined, left_items.action.item}, {&left_items, &right_items, order.get()},
              joined.get());
}

ColumnPtr tuple_offsets(Column& offsets, Index width, bool replacement) {
  require(is_offsets(offsets) && width >= 1 && width <= INT16_MAX, Op::tuple_offsets);
  const int degree = offsets.target()->degree + static_cast<int>(width) - 1;
  return new_lists(Op::tuple_offsets, {&offsets}, rows(offsets), degree,
                   {width, Index{replacement}});
}

ColumnPtr member(Column& offsets, Index width, bool replacement, Index number) {
  require(0 <= number && number < width, Op::member);
  const ColumnPtr domain = tuple_offsets(offsets, width, replacement);
  const ColumnPtr all =
      step({Op::tuples, {}, Form::items, false, domain->action.numbers}, {&offsets}, domain.get());
  return step({Op::member, {}, Form::items, false, {number}}, {all.get()}, domain.get(),
              offsets.target());
}

ColumnPtr reduce(const std::shared_ptr<const Function>& function, Column& items, Column& offsets,
                 Index identity) {
  const Type type = function->results.at(0).type;
  const bool ignores_order = type != Type::float32 && type != Type::float64;
  const ColumnPtr own = ignores_order ? unsorted(items, offsets) : items.shared_from_this();
  return by_reducer(Op::reduce, function, *own, offsets, identity);
}

ColumnPtr reduce_to_rank(const std::shared_ptr<const Function>& function, Column& items,
                         Column& offsets) {
  return by_reducer(Op::reduce_to_rank, function, items, offsets, 0);
}

ColumnPtr sort(Column& items, Column& offsets, bool ascending) {
  const Action action{Op::sort, items.action.item, Form::items, false, {Index{ascending}}};
  return within_lists(action, items, offsets, rows(items));
}

ColumnPtr argsort(Column& items, Column& offsets, bool ascending) {
  const Action action{Op::argsort, {}, Form::items, false, {Index{ascending}}};
  return within_lists(action, items, offsets, rows(items));
}

}  // namespace serrate::detail::plans
