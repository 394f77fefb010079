// Sorting lists of numbers or strings.
#include <serrate/arrays/launches/lists.hpp>
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/sorting.hpp>
#include <serrate/kernels/strings_order.hpp>

namespace serrate::detail::arrays {
namespace {

Node sort_numbers(const ArrayCall& call, const Node& lists, bool ascending, bool give_indices) {
  const Node& items = lists.content();
  const Node offsets = wide_offsets(call, lists);
  const Node out = call.allocate(give_indices ? Kind::int64 : items.kind, items.size);
  with_number(items.kind, [&]<class Item>(Item) {
    if (give_indices) {
      SERRATE_RUN(call, sorting::argsort, call.span(out), call.span<Item>(items), items.size,
                  call.span(offsets), offsets.size, ascending, true);
    } else {
      SERRATE_RUN(call, sorting::sort, call.span<Item>(out), call.span<Item>(items), items.size,
                  call.span(offsets), offsets.size, ascending, true);
    }
  });
  return lists.around(out);
}

Node argsort_strings(const ArrayCall& call, const Node& lists, bool ascending) {
  const Node& strings = lists.content();
  const Node owners = parents(call, lists);
  const StartsAndStops bounds(call, strings);
  const Node order = indices(call, strings.size);
  SERRATE_RUN(call, list_offset_array::argsort_strings, call.span(order), call.span(owners),
              strings.size, call.span<std::uint8_t>(strings.content()), call.span(bounds.starts),
              call.span(bounds.stops), true, ascending, true);
  return lists.around(order);
}

Node argsort(const ArrayCall& call, const Node& lists, bool ascending) {
  const Node& items = lists.content();
  if (is_leaf(items.kind)) return sort_numbers(call, lists, ascending, true);
  if (is_strings(items)) return argsort_strings(call, lists, ascending);
  // Missing values tie in one stable sort, and a second moves them to the end.
  const Node by_value = argsort(call, lists.around(cleared(call, items)), ascending);
  const Node present = take(call, lists.around(items.own_leaf()), by_value);
  return take(call, by_value, argsort(call, present, false));
}

/// For each list, the positions of its keys that are not NaN, from the best on.
Node best_positions(const ArrayCall& call, const Node& keys, Index k, bool ascending) {
  const Node& numbers = keys.content();
  const Node marks = call.allocate(Kind::boolean, numbers.size);
  with_real(numbers.kind, [&]<class Real>(Real) {
    SERRATE_RUN(call, launches::mark_numbers, mask_of(call, marks), call.span<Real>(numbers));
  });
  const Kept kept = keep(call, marks, &keys);
  const Node positions = list_node(kept.offsets, kept.positions);
  const Node order =
      argsort(call, positions.around(gather(call, numbers, kept.positions)), ascending);
  return take(call, positions, slice(call, order, 0, k, 1));
}

}  // namespace

Node sort(const ArrayCall& call, const Node& array, bool ascending, bool indices) {
  return on_innermost(call, array, [&](const Node& lists) {
    if (is_leaf(lists.content().kind)) return sort_numbers(call, lists, ascending, indices);
    const Node order = argsort(call, lists, ascending);
    return indices ? order : take(call, lists, order);
  });
}

Node top_k(const ArrayCall& call, const Node& items, const Node& keys, int depth, Index k,
           bool ascending) {
  if (k < 0) call.refuse("k must not be negative");
  if (depth == 0) {
    call.require_same_size(items, keys);
    return top_k(call, one_list(call, items), one_list(call, keys), 1, k, ascending).content();
  }
  require_same_lists(call, items, keys);
  if (depth > 1) {
    return items.around(top_k(call, items.content(), keys.content(), depth - 1, k, ascending));
  }
  if (!is_real(keys.content().kind)) {
    return take(call, items, slice(call, argsort(call, keys, ascending), 0, k, 1));
  }
  const Node positions = best_positions(call, keys, k, ascending);
  return positions.around(gather(call, items.content(), positions.content()));
}

}  // namespace serrate::detail::arrays
