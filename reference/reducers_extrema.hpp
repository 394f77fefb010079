// The greatest or least item of each list, or its position. -0 and +0 tie.
// reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <cmath>
#include <functional>
#include <type_traits>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

template <class Item, class Beats>
void find_extrema(Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists, Item identity,
                  Beats beats) {
  reduce_each_list(extrema, items, offsets, lists, [&](Window<const Item> list, Index /*i*/) {
    Item best = identity;
    for (Index k = 0; k < list.size(); ++k) {
      if (beats(list[k], best)) best = list[k];
    }
    return best;
  });
}

template <NumberType Item>
bool is_nan(Item item) {
  return std::isnan(item);
}

/// A complex number is NaN if either part is.
template <class Real>
bool is_nan(Complex<Real> item) {
  return std::isnan(item.re) || std::isnan(item.im);
}

/// The place of the leader in a list that is not empty: the first item leads until one beats it.
/// A NaN beats nothing, and every other item beats it.
template <class Item, class Beats>
Index place_of_leader(Window<const Item> list, Beats beats) {
  Index leader = 0;
  for (Index k = 1; k < list.size(); ++k) {
    if (is_nan(list[k])) continue;
    if (is_nan(list[leader]) || beats(list[k], list[leader])) leader = k;
  }
  return leader;
}

template <class Item, class Beats>
void find_positions(Out<Index> positions, In<Item> items, In<Index> offsets, Index lists,
                    Beats beats) {
  reduce_each_list(positions, items, offsets, lists, [&](Window<const Item> list, Index i) {
    return list.size() == 0 ? -1 : offsets[i] + place_of_leader(list, beats);
  });
}

/// The greatest of `identity` and each list's items, skipping NaN items. On a tie `identity` wins,
/// then the earliest item. [[NaN, 2], [-0, +0], []] with identity -inf gives [2, -0, -inf].
template <NumberType Item>
void max(Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity) {
  find_extrema(extrema, items, offsets, lists, identity, std::greater<>());
}

/// As `max`, for the least.
template <NumberType Item>
void min(Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity) {
  find_extrema(extrema, items, offsets, lists, identity, std::less<>());
}

/// The position in `items` of the earliest greatest item of each list, skipping NaN items. A list
/// of nothing but NaN gives its first position, and an empty list -1. `starts` is not read.
/// [[NaN, 9], [1, NaN, 4, 4], [NaN, NaN], []] gives [1, 4, 6, -1].
template <NumberType Item>
void argmax(Out<Index> positions, In<Item> items, In<Index> offsets, In<Index> /*starts*/,
            Index lists) {
  find_positions(positions, items, offsets, lists, std::greater<>());
}

/// As `argmax`, for the least.
template <NumberType Item>
void argmin(Out<Index> positions, In<Item> items, In<Index> offsets, In<Index> /*starts*/,
            Index lists) {
  find_positions(positions, items, offsets, lists, std::less<>());
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, max)
SERRATE_PUBLISH_REFERENCE(reducers, min)
SERRATE_PUBLISH_REFERENCE(reducers, argmax)
SERRATE_PUBLISH_REFERENCE(reducers, argmin)
