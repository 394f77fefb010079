// One index, or an array of them, applied to every list. A negative index counts from a list's end.
#pragma once

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::list_array {

/// The position of item `at` of every list. Lists [4,7) and [0,2) with `at` -1 give [6, 1].
/// Fails at the first list that has no such item.
template <class Engine, OffsetType Offset>
void getitem_next_at(Engine& engine, Out<Index> carry, In<Offset> starts, In<Offset> stops,
                     Index lists, Index at);

/// The positions of the items `index` of every list, and the entry of `index` that picked each.
/// Lists [4,7) and [0,2) with index [-1, 0] give carry [6, 4, 1, 0] and advanced [0, 1, 0, 1].
/// Fails at the first list that is reversed, stops beyond the content or lacks one of the items.
template <class Engine, OffsetType Offset>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                        In<Offset> starts, In<Offset> stops, In<Index> index, Index lists,
                        Index index_size, Index content_size);

/// The position of item `index[advanced[i]]` of every list `i`; `new_advanced[i]` is `i`. Lists
/// [4,7) and [0,2) with index [-1, 0] and advanced [1, 0] give carry [4, 1] and advanced [0, 1].
/// Fails as `getitem_next_array` does.
template <class Engine, OffsetType Offset>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Offset> starts, In<Offset> stops, In<Index> index,
                                 In<Index> advanced, Index lists, Index content_size);

}  // namespace serrate::detail::list_array

SERRATE_PUBLISH(list_array, getitem_next_at)
SERRATE_PUBLISH(list_array, getitem_next_array)
SERRATE_PUBLISH(list_array, getitem_next_array_advanced)
