// Sorting lists of numbers or strings.
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/sorting.hpp>
#include <serrate/kernels/strings_order.hpp>

namespace serrate::detail::arrays {
namespace {

bool is_strings(const Node& array) {
  return array.kind == Kind::list && array.content().kind == Kind::character;
}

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

}  // namespace

Node sort(const ArrayCall& call, const Node& array, bool ascending, bool indices) {
  const Node& content = array.content();
  const Node& items = content.kind == Kind::maybe ? content.content() : content;
  if (array.kind == Kind::maybe || !(is_leaf(items.kind) || is_strings(items))) {
    return array.around(sort(call, content, ascending, indices));
  }
  if (is_leaf(content.kind)) return sort_numbers(call, array, ascending, indices);
  const Node order = argsort(call, array, ascending);
  return indices ? order : take(call, array, order);
}

}  // namespace serrate::detail::arrays
