// The greatest or least complex item of each list, by real part and then by imaginary part. An item
// is NaN if either part is. reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <cmath>
#include <type_traits>

#include <serrate/reference/reducers_extrema.hpp>

namespace serrate::detail::reference::reducers {

template <class Real>
bool is_greater(Complex<Real> a, Complex<Real> b) {
  return a.re > b.re || (a.re == b.re && a.im > b.im);
}

template <class Real>
bool is_less(Complex<Real> a, Complex<Real> b) {
  return is_greater(b, a);
}

template <class Real, class Beats>
void find_leaders(Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists, Real identity,
                  Beats beats) {
  const Complex<Real> initial = {identity, 0};
  const bool stands_for_none = std::isinf(identity) && beats({0, 0}, initial);
  reduce_each_list(pairs_of(extrema), pairs_of(items), offsets, lists, [&](auto list, Index /*i*/) {
    if (list.size() == 0) return initial;
    const Complex<Real> leader = list[place_of_leader(list, beats)];
    return stands_for_none || (!is_nan(leader) && beats(leader, initial)) ? leader : initial;
  });
}

/// The position in `items`, in pairs, of the earliest greatest item of each list, skipping NaN
/// items. A list of nothing but NaN gives its first position, and an empty list -1.
/// [[(1, 0), (2, NaN), (1, 5)], [(NaN, 0), (1, NaN)], []] gives [2, 3, -1].
template <FloatType Real>
void argmax_complex(Out<Index> positions, In<Real> items, In<Index> offsets, Index lists) {
  find_positions(positions, pairs_of(items), offsets, lists, is_greater<Real>);
}

/// As `argmax_complex`, for the least.
template <FloatType Real>
void argmin_complex(Out<Index> positions, In<Real> items, In<Index> offsets, Index lists) {
  find_positions(positions, pairs_of(items), offsets, lists, is_less<Real>);
}

/// The item that `argmax_complex` picks if it is greater than (identity, 0), and otherwise that.
/// An identity of -inf stands for none: only an empty list gives it, and [(-inf, -1)] its item.
/// [[(1, 1), (5, 2)], [(1, 1)], [(9, NaN)]] with identity 5 gives [(5, 2), (5, 0), (5, 0)].
template <FloatType Real>
void max_complex(Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity) {
  find_leaders(extrema, items, offsets, lists, identity, is_greater<Real>);
}

/// As `max_complex`, for the least. The identity that stands for none is inf.
template <FloatType Real>
void min_complex(Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity) {
  find_leaders(extrema, items, offsets, lists, identity, is_less<Real>);
}

}  // namespace serrate::detail::reference::reducers

SERRATE_PUBLISH_REFERENCE(reducers, argmax_complex)
SERRATE_PUBLISH_REFERENCE(reducers, argmin_complex)
SERRATE_PUBLISH_REFERENCE(reducers, max_complex)
SERRATE_PUBLISH_REFERENCE(reducers, min_complex)
