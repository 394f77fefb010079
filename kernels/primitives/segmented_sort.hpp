// segmented_sort(engine, offsets, lists, items, ascending, sorted)
// segmented_argsort(engine, offsets, lists, items, ascending, ranks)
// segmented_argsort(engine, offsets, lists, over(...), key, ascending, ranks)
//
// Sorts each list, stably. Within the span of each list it stores the items in order, or the ranks
// that they had. Other slots are not written. The third call sorts by `key(i, items...)`.
//
// Offsets are capped at the number of items. Offsets that are negative or decrease are a fault, as
// is a list that leaves the output. NaNs come first in both directions and tie, as -0 and +0 do.
//
//   // Items [3, 1, 2, 9, 8] with offsets [0, 3, 5] give ranks = [1, 2, 0, 1, 0].
//   segmented_argsort(engine, offsets, 2, items, /*ascending=*/true, ranks);
//
// Cost: a pass for short lists, and some passes more for long ones, with scratch for up to two
// copies of the items and ranks. On a GPU it blocks. It is compiled once for each width of item,
// and not in the files of kernels.
#pragma once

#include <serrate/kernels/primitives/common/sort_keys.hpp>
#include <serrate/kernels/primitives/map.hpp>

namespace serrate::detail {

template <class Engine, ItemType T>
void segmented_sort(Engine& engine, In<Index> offsets, Index lists, In<T> items, bool ascending,
                    Out<T> sorted) {
  sort_bits(engine, sorted.template as<BitsOf<T>>(), sort_input(items, offsets, lists, ascending));
}

template <class Engine, ItemType T>
void segmented_argsort(Engine& engine, In<Index> offsets, Index lists, In<T> items, bool ascending,
                       Out<Index> ranks) {
  argsort_bits(engine, ranks, sort_input(items, offsets, lists, ascending));
}

/// Returns the keys, which are scratch.
template <class Engine, class Domain, class KeyOf, class Key = ValueOf<Applied<Domain, KeyOf>>>
In<Key> segmented_argsort(Engine& engine, In<Index> offsets, Index lists, const Domain& domain,
                          const KeyOf& key_of, bool ascending, Out<Index> ranks) {
  const Out<Key> keys = engine.template scratch<Key>(domain.size());
  map(engine, domain, key_of, keys);
  segmented_argsort(engine, offsets, lists, keys, ascending, ranks);
  return keys;
}

/// Sorts all the items as one list, in ascending order.
template <class Engine, ItemType T>
void argsort_all(Engine& engine, In<T> items, Out<Index> ranks) {
  const Out<Index> ends = engine.template scratch<Index>(2);
  map(engine, over(RegularOffsets{items.size(), 1}), Itself{}, ends);
  segmented_argsort(engine, ends, 1, items, /*ascending=*/true, ranks);
}

}  // namespace serrate::detail
