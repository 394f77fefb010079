// The tuples of `width >= 1` positions of each list, in lexicographic order. The positions of a
// tuple increase; with `replacement` they may also repeat.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// The `lists + 1` offsets of the lists' tuples from 0, and their number in `total[0]`. Triples of
/// lists of 4, 0 and 2 items give [0, 4, 4, 4], or [0, 20, 20, 24] with replacement.
/// Fails at the first list that takes the total beyond 2^63 - 1.
template <class Engine, OffsetType Offset>
void combinations_length(Engine& engine, Out<Index> total, Out<Index> offsets, Index width,
                         bool replacement, In<Offset> starts, In<Offset> stops, Index lists);

/// Stores the tuples of all lists, member `j` in `columns[j]`, and their number in each of the
/// `width` slots of `totals`. A reversed list has none, and `unused` is not read.
/// Triples of [10,14) give [10, 10, 10, 11], [11, 11, 12, 12] and [12, 13, 13, 13].
template <class Engine, OffsetType Offset>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals, In<Index> unused,
                  Index width, bool replacement, In<Offset> starts, In<Offset> stops, Index lists);

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

/// Stores the tuples of `lists` lists of `size` items each, member `j` in `columns[j]`, and their
/// number in each of the `width` slots of `totals`; `unused` is not read.
/// Pairs with replacement of two lists of 2 give [0, 0, 1, 2, 2, 3] and [0, 1, 1, 2, 3, 3].
template <class Engine>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals, In<Index> unused,
                  Index width, bool replacement, Index size, Index lists);

}  // namespace serrate::detail::regular_array

SERRATE_PUBLISH(list_array, combinations_length)
SERRATE_PUBLISH(list_array, combinations)
SERRATE_PUBLISH(regular_array, combinations)
