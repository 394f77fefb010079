// Reducers that count items or test them against zero.
//
// In every reducer, list `i` is the items from `offsets[i]` up to `offsets[i + 1]`, and is empty if
// those decrease. Complex items are (re, im) pairs, which the offsets count. No reducer has an
// error of its own.
#pragma once

#include <cstdint>

#include <serrate/reference/each_list.hpp>

namespace serrate::detail::reference::reducers {

template <class Item>
bool is_zero(Item item) {
  return item == Item{0};
}

template <class Real>
bool is_zero(Complex<Real> item) {
  return item.re == 0 && item.im == 0;
}

template <class Count, class Item>
void count_non_zero(Out<Count> counts, In<Item> items, In<Index> offsets, Index lists) {
  reduce_each_list(counts, items, offsets, lists, [](Window<const Item> list, Index /*i*/) {
    Index count = 0;
    for (Index k = 0; k < list.size(); ++k) count += is_zero(list[k]) ? 0 : 1;
    return count;
  });
}

template <class Item>
void any_non_zero(Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  reduce_each_list(answers, items, offsets, lists, [](Window<const Item> list, Index /*i*/) {
    for (Index k = 0; k < list.size(); ++k) {
      if (!is_zero(list[k])) return true;
    }
    return false;
  });
}

template <class Item>
void all_non_zero(Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  reduce_each_list(answers, items, offsets, lists, [](Window<const Item> list, Index /*i*/) {
    for (Index k = 0; k < list.size(); ++k) {
      if (is_zero(list[k])) return false;
    }
    return true;
  });
}

/// The length of each list, negative where the offsets decrease. [0, 3, 3, 5] gives [3, 0, 2].
inline void count(Out<Index> counts, In<Index> offsets, Index lists) {
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) counts.store(i, wrapping_subtract(offsets[i + 1], offsets[i]));
}

/// How many items of each list are not zero. NaN is not zero, and -0 is.
/// [[1, 0, NaN], [], [-0]] gives [2, 0, 0].
template <ItemType Item>
void countnonzero(Out<Index> counts, In<Item> items, In<Index> offsets, Index lists) {
  count_non_zero(counts, items, offsets, lists);
}

/// How many items of each list have a part that is not zero. [[(0, 1), (0, 0)]] gives [1].
template <FloatType Real>
void countnonzero_complex(Out<Index> counts, In<Real> items, In<Index> offsets, Index lists) {
  count_non_zero(counts, pairs_of(items), offsets, lists);
}

/// How many items of each list are true. [[true, false, true], []] gives [2, 0].
inline void sum_int64_bool(Out<Index> counts, In<bool> items, In<Index> offsets, Index lists) {
  count_non_zero(counts, items, offsets, lists);
}

/// As `sum_int64_bool`, modulo 2^32.
inline void sum_int32_bool(Out<std::int32_t> counts, In<bool> items, In<Index> offsets,
                           Index lists) {
  count_non_zero(counts, items, offsets, lists);
}

/// Whether any item of each list is not zero. [[0, 2], [], [0]] gives [true, false, false].
template <ItemType Item>
void sum_bool(Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  any_non_zero(answers, items, offsets, lists);
}

/// As `sum_bool`; an item is zero if both its parts are.
template <FloatType Real>
void sum_bool_complex(Out<bool> answers, In<Real> items, In<Index> offsets, Index lists) {
  any_non_zero(answers, pairs_of(items), offsets, lists);
}

/// Whether no item of each list is zero. [[0, 2], [], [3]] gives [false, true, true].
template <ItemType Item>
void prod_bool(Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  all_non_zero(answers, items, offsets, lists);
}

/// As `prod_bool`; an item is zero if both its parts are.
template <FloatType Real>
void prod_bool_complex(Out<bool> answers, In<Real> items, In<Index> offsets, Index lists) {
  all_non_zero(answers, pairs_of(items), offsets, lists);
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, count)
SERRATE_PUBLISH_REFERENCE(reducers, countnonzero)
SERRATE_PUBLISH_REFERENCE(reducers, countnonzero_complex)
SERRATE_PUBLISH_REFERENCE(reducers, sum_int64_bool)
SERRATE_PUBLISH_REFERENCE(reducers, sum_int32_bool)
SERRATE_PUBLISH_REFERENCE(reducers, sum_bool)
SERRATE_PUBLISH_REFERENCE(reducers, sum_bool_complex)
SERRATE_PUBLISH_REFERENCE(reducers, prod_bool)
SERRATE_PUBLISH_REFERENCE(reducers, prod_bool_complex)
