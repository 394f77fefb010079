// Arrow's layouts that are not Serrate's. `shown` is a mask, or empty if all items are shown. What
// it hides may hold anything. An index, a view or a size that is wrong fails the call.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>

namespace serrate::detail::arrays::launches {

/// The indices into a dictionary of `size` values, and -1 for those that are hidden.
template <class Engine>
void dictionary_picks(Engine& engine, Out<Index> picks, In<Index> indices, In<std::int8_t> shown,
                      Index size);

/// The run of each position from `first` on. Ends [2, 3] give [0, 0, 1]. They must be in order.
template <class Engine>
void run_picks(Engine& engine, Out<Index> picks, In<Index> ends, Index first);

/// The offsets of list views, laid end to end. The last is negative if they overflow.
template <class Engine>
void offsets_of_list_views(Engine& engine, Out<Index> offsets, In<Index> starts, In<Index> sizes,
                           In<std::int8_t> shown, Index content_size);

/// The positions of their items. Starts [5, 0] and offsets [0, 2, 3] give [5, 6, 0].
template <class Engine>
void items_of_list_views(Engine& engine, Out<Index> positions, In<Index> starts, In<Index> offsets);

/// Four words for each string, and the buffers that hold those of over 12 bytes.
struct StringViews {
  In<std::int32_t> words;
  In<Extent> buffers;
};

template <class Engine>
void offsets_of_string_views(Engine& engine, Out<Index> offsets, const StringViews& views,
                             In<std::int8_t> shown);

template <class Engine>
void text_of_string_views(Engine& engine, Out<std::uint8_t> text, const StringViews& views,
                          In<Index> offsets);

/// The position of item `member` of each list, which must have `size` items; -1 if it is hidden.
template <class Engine>
void member_positions(Engine& engine, Out<Index> positions, In<Index> offsets,
                      In<std::int8_t> shown, Index member, Index size);

/// The positions in `columns` columns, laid end to end, that give their rows: [0, 2, 1, 3].
template <class Engine>
void positions_by_rows(Engine& engine, Out<Index> positions, Index columns);

}  // namespace serrate::detail::arrays::launches
