// The greatest or least complex item of each list, by real part and then by imaginary part. An item
// is NaN if either part is. kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <type_traits>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The position in `items`, in pairs, of the earliest greatest item of each list, skipping NaN
/// items. A list of nothing but NaN gives its first position, and an empty list -1.
/// [[(1, 0), (2, NaN), (1, 5)], [(NaN, 0), (1, NaN)], []] gives [2, 3, -1].
template <class Engine, FloatType Real>
void argmax_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

/// As `argmax_complex`, for the least.
template <class Engine, FloatType Real>
void argmin_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

/// The item that `argmax_complex` picks if it is greater than (identity, 0), and otherwise that.
/// An identity of -inf stands for none: only an empty list gives it, and [(-inf, -1)] its item.
/// [[(1, 1), (5, 2)], [(1, 1)], [(9, NaN)]] with identity 5 gives [(5, 2), (5, 0), (5, 0)].
template <class Engine, FloatType Real>
void max_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

/// As `max_complex`, for the least. The identity that stands for none is inf.
template <class Engine, FloatType Real>
void min_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, argmax_complex)
SERRATE_PUBLISH(reducers, argmin_complex)
SERRATE_PUBLISH(reducers, max_complex)
SERRATE_PUBLISH(reducers, min_complex)
