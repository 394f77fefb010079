// for_each_item(engine, items_of(offsets, lists, capacity), visit)
// for_each_item(engine, items_of(offsets, lists), run_of, outputs...)
//
// The first calls `visit(Place)` once for each item of each list. A `Place` has the item's `list`,
// its `rank` in that list, its `position`, which is `offsets[list] + rank`, and its `slot`, which
// is `position - offsets[0]`. `capacity` is the most items that there may be, since a GPU's work is
// sized before it sees the offsets. More items than that, or offsets that decrease, are a fault,
// and then only some items are visited. For a named error, check the lists with a `map` first.
//
// The second stores `run_of(list)(rank)` at each item's slot, and is several times faster on the
// host. What `run_of` returns is a *run*: a function of the rank, such as `Progression`. It may be
// asked for up to `fill_width` ranks beyond the end of its list; those results are dropped. It may
// return `checked` values. A run that reads consecutive items is faster if its `items_read()` gives
// the address of the first.
//
//   // Offsets [0, 2, 5] and starts [10, 20] give carry = [10, 11, 20, 21, 22].
//   const auto positions = SERRATE_LAMBDA(Index list) { return Progression{starts[list], 1}; };
//   for_each_item(engine, items_of(offsets, 2), positions, carry);
//
// Lists may be virtual, such as the tuples of each list: all that they need is offsets, and
// `RegularOffsets` need no memory. common/virtual_lists.hpp is for items that may be filtered.
//
// A visitor that is quicker on a whole list may offer the host `visit_list(list, slots, owned)`.
// Both are ranges: the list's slots, and this thread's. It must visit the slots that are in both.
//
// Cost: linear. Each thread gets an equal number of lists plus items, however long the lists are.
#pragma once

#include <serrate/kernels/primitives/common/merge_path.hpp>
#include <serrate/kernels/primitives/map.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/for_each_item.hpp>
#else
#include <serrate/kernels/primitives/host/for_each_item.hpp>
#endif

namespace serrate::detail {

/// The run `first`, `first + step`, `first + 2 * step` and so on.
struct Progression {
  Index first;
  Index step;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return wrapping_add(first, wrapping_multiply(rank, step));
  }
};

template <class Offsets, bool in_order = true>
struct ItemsOf {
  Offsets offsets;
  Index capacity = none;
};

template <OffsetType Offset>
ItemsOf<Window<const Offset>> items_of(const In<Offset>& offsets, Index lists,
                                       Index capacity = none) {
  lists = lists_within(lists, offsets);
  return {offsets.subspan(0, lists > 0 ? lists + 1 : 0), capacity};
}

inline ItemsOf<RegularOffsets> items_of(RegularOffsets offsets) {
  return {offsets, offsets[offsets.lists]};
}

/// For runs, with offsets that may decrease. It stores at each item's position and not
/// at its slot, and of the lists that cover a position the last wins. Offsets that do decrease take
/// a slow path.
template <OffsetType Offset>
ItemsOf<Window<const Offset>, false> items_in_any_order(const In<Offset>& offsets, Index lists) {
  return {items_of(offsets, lists).offsets};
}

template <class Engine, class Offsets, class Visit>
void for_each_item(Engine& engine, const ItemsOf<Offsets>& items, const Visit& visit) {
  const ScratchScope scope(engine);
  if (items.offsets.size() > 1) run_items(engine, MergePath(items.offsets, items.capacity), visit);
}

template <class Engine, class Offsets, bool in_order, class RunOf, class Span, class... Others>
void for_each_item(Engine& engine, const ItemsOf<Offsets, in_order>& items, const RunOf& run_of,
                   const Span& first, const Others&... others) {
  if (items.offsets.size() <= 1) return;
  const ScratchScope scope(engine);
  const auto outputs = outputs_of(first, others...);
  const MergePath path(items.offsets, lesser(items.capacity, outputs.room()));
  run_fill(engine, path,
           Fill<in_order, RunOf, decltype(outputs_of(first, others...))>{run_of, outputs});
}

}  // namespace serrate::detail
