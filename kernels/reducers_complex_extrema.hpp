// The greatest or least complex item of each list, by real part and then by imaginary part.
// kernels/reducers_counts.hpp says how reducers take their lists.
#pragma once

#include <type_traits>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::reducers {

/// The position in `items`, in pairs, of each list's leader; -1 for an empty list. The first item
/// leads until one is strictly greater, and a comparison that meets a NaN is false.
/// [[(1, 0), (1, NaN), (1, 5)], [(0, 0), (1, NaN), (1, 5)]] gives [2, 4].
template <class Engine, FloatType Real>
void argmax_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

/// As `argmax_complex`, for the least.
template <class Engine, FloatType Real>
void argmin_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists);

/// The item that `argmax_complex` picks, or (identity, 0) for an empty list; `identity` does not
/// compete. [[(1, 1), (1, 2)], []] with identity 5 gives [(1, 2), (5, 0)].
template <class Engine, FloatType Real>
void max_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

/// As `max_complex`, for the least.
template <class Engine, FloatType Real>
void min_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity);

}  // namespace serrate::detail::reducers

SERRATE_PUBLISH(reducers, argmax_complex)
SERRATE_PUBLISH(reducers, argmin_complex)
SERRATE_PUBLISH(reducers, max_complex)
SERRATE_PUBLISH(reducers, min_complex)
