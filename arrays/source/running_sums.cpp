// Running sums. A long list is cut into pieces, whose totals have running sums of their own.
#include <serrate/arrays/launches/lists.hpp>
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>

namespace serrate::detail::arrays {
namespace {

Node sums_of(const ArrayCall& call, const Node& lists);

template <class Item>
Node sums_of(const ArrayCall& call, const Node& lists, Kind kind) {
  using Sum = launches::Sum<Item>;
  const Node& items = lists.content();
  const Node offsets = wide_offsets(call, lists);
  const Node firsts = indices(call, offsets.size);
  SERRATE_RUN(call, launches::count_pieces, call.span(firsts), call.span(offsets),
              short_virtual_list);
  const Node sums = call.allocate(kind, items.size);
  const auto sum_pieces = [&](const Node& edges, const Node& totals) {
    SERRATE_RUN(call, launches::sum_pieces, call.span<Sum>(sums), call.span<Sum>(totals),
                call.span<Item>(items), call.span(edges));
  };
  const Index count = total_of(call, firsts);
  if (count == lists.size) {
    sum_pieces(offsets, {});
    return lists.around(sums);
  }

  const Node starts = indices(call, count);
  SERRATE_RUN(call, launches::cut_pieces, call.span(starts), call.span(firsts), call.span(offsets),
              short_virtual_list);
  const Node edges = lists_from(call, starts, items).own_leaf();
  const Node totals = list_node(firsts, call.allocate(kind, count));
  sum_pieces(edges, totals.content());
  const Node carried = sums_of(call, totals).content();
  const Node ranks = local_index(call, totals).content();
  SERRATE_RUN(call, launches::carry_into_pieces, call.span<Sum>(sums), call.span(edges),
              call.span<Sum>(carried), call.span(ranks));
  return lists.around(sums);
}

Node sums_of(const ArrayCall& call, const Node& lists) {
  const Kind kind = lists.content().kind;
  return with_number(
      kind, [&]<class Item>(Item) { return sums_of<Item>(call, lists, total_kind(kind)); });
}

}  // namespace

Node cumsum(const ArrayCall& call, const Node& array) {
  return on_innermost(call, array, [&](const Node& lists) { return sums_of(call, lists); });
}

}  // namespace serrate::detail::arrays
