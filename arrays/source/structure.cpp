// Making lists and records, and taking them apart.
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/indexed_builders.hpp>
#include <serrate/kernels/lists.hpp>
#include <serrate/kernels/offsets.hpp>
#include <serrate/kernels/reducers_counts.hpp>

namespace serrate::detail::arrays {
namespace {

/// For offsets that are not negative.
Node shifted(const ArrayCall& call, const Node& offsets, Index shift) {
  Node result = indices(call, offsets.size);
  on_integers(call, offsets, [&](auto& engine, auto span) {
    indexed_array::fill(engine, call.span(result), 0, span, offsets.size, shift);
  });
  return result;
}

/// Offsets that are known to be in order.
Spanned from_zero(const ArrayCall& call, const Node& offsets) {
  const Index begin = call.read(offsets, 0);
  return {begin == 0 ? offsets : shifted(call, offsets, -begin), begin, total_of(call, offsets)};
}

/// Integers of any kind in one that offsets may have.
Node as_offsets(const ArrayCall& call, const Node& integers) {
  return integers.kind == Kind::int32 ? integers : convert(call, integers, Kind::int64);
}

Node around_span(const ArrayCall& call, const Spanned& lists, const Node& content) {
  return list_node(lists.offsets, part(call, content, lists.begin, lists.end));
}

}  // namespace

Spanned check_offsets(const ArrayCall& call, const Node& offsets, Index content_size) {
  if (offsets.size == 0) call.refuse("there must be one more offset than lists, but there is none");
  if (offsets.size == 1) return {regular_offsets(call, 0, 0), 0, 0};
  on_integers(call, offsets, [&](auto& engine, auto span) {
    list_offsets::check_offsets(engine, span, offsets.size - 1, content_size);
  });
  return from_zero(call, offsets);
}

Node from_offsets(const ArrayCall& call, const Node& offsets, const Node& content) {
  return around_span(call, check_offsets(call, as_offsets(call, offsets), content.size), content);
}

Node from_counts(const ArrayCall& call, const Node& counts, const Node& content) {
  const Node offsets = indices(call, counts.size + 1);
  const Node sum = indices(call, 1);
  on_integers(call, as_offsets(call, counts), [&](auto& engine, auto span) {
    list_offsets::offsets_of_counts(engine, call.span(sum), call.span(offsets), span, counts.size);
  });
  const Index total = call.read(sum, 0);
  if (total != content.size) {
    call.refuse("the counts add up to " + (total < 0 ? "2^63 or more" : std::to_string(total)) +
                ", but the content has " + std::to_string(content.size) + " items");
  }
  return list_node(offsets, content);
}

Node progression(const ArrayCall& call, Index size, Index first, Index step) {
  Node numbers = indices(call, size);
  SERRATE_RUN(call, list_offsets::progression, call.span(numbers), size, first, step);
  return numbers;
}

Node regular_offsets(const ArrayCall& call, Index lists, Index size) {
  return progression(call, lists + 1, 0, size);
}

Node one_list(const ArrayCall& call, const Node& items) {
  return list_node(regular_offsets(call, 1, items.size), items);
}

Node lists_from(const ArrayCall& call, const Node& starts, const Node& items) {
  return list_node(append(call, {starts, progression(call, 1, items.size, 0)}), items);
}

Node wide_offsets(const ArrayCall& call, const Node& lists) {
  return lists.narrow ? shifted(call, lists.own_leaf(), 0) : lists.own_leaf();
}

void require_same_lists(const ArrayCall& call, const Node& a, const Node& b) {
  call.require_same_size(a, b);
  if (a.data == b.data && a.narrow == b.narrow) return;
  on_integers(call, a, b, [&](auto& engine, auto left, auto right) {
    list_offsets::check_equal(engine, left.from(1), right.from(1), a.size);
  });
}

Node zip(const ArrayCall& call, const std::vector<Node>& columns, int depth) {
  for (const Node& column : columns) call.require_same_size(columns[0], column);
  if (depth == 0) return {Kind::record, columns[0].size, nullptr, columns};
  std::vector<Node> contents;
  for (const Node& column : columns) {
    require_same_lists(call, columns[0], column);
    contents.push_back(column.content());
  }
  return columns[0].around(zip(call, contents, depth - 1));
}

Node field(const ArrayCall& call, const Node& array, std::size_t number) {
  if (array.kind == Kind::record) return array.children[number];
  const Node inner = field(call, array.content(), number);
  return array.kind == Kind::list ? array.around(inner) : mask(call, inner, array.own_leaf());
}

Node part(const ArrayCall& call, const Node& array, Index begin, Index end) {
  if (begin < 0 || begin > end || end > array.size) {
    call.refuse("an array of " + std::to_string(array.size) + " items has no part from " +
                std::to_string(begin) + " to " + std::to_string(end));
  }
  if (end - begin == array.size) return array;
  if (array.kind == Kind::list) {
    const Node offsets = part(call, array.own_leaf(), begin, end + 1);
    return around_span(call, from_zero(call, offsets), array.content());
  }
  Node result{array.kind, end - begin};
  if (array.kind != Kind::record) {
    const std::size_t width = is_leaf(array.kind) ? item_bytes(array.kind) : sizeof(bool);
    result.data = {array.data, array.as<const char>() + begin * width};
  }
  for (const Node& child : array.children) result.children.push_back(part(call, child, begin, end));
  return result;
}

Node num(const ArrayCall& call, const Node& lists) {
  const Node offsets = wide_offsets(call, lists);
  Node counts = indices(call, lists.size);
  SERRATE_RUN(call, reducers::count, call.span(counts), call.span(offsets), lists.size);
  return counts;
}

Node local_index(const ArrayCall& call, const Node& lists) {
  const Node offsets = wide_offsets(call, lists);
  const Node ranks = indices(call, lists.content().size);
  SERRATE_RUN(call, list_array::localindex, call.span(ranks), call.span(offsets), lists.size);
  return lists.around(ranks);
}

Node parents(const ArrayCall& call, const Node& lists) {
  const Node offsets = wide_offsets(call, lists);
  Node owners = indices(call, lists.content().size);
  SERRATE_RUN(call, list_offsets::repeat, call.span(owners), In<Index>(), call.span(offsets),
              lists.size, true);
  return owners;
}

Node flatten_inside(const ArrayCall& call, const Node& lists) {
  const Node& inner = lists.content();
  return list_node(gather(call, inner.own_leaf(), wide_offsets(call, lists)), inner.content());
}

}  // namespace serrate::detail::arrays
