// The parallel kernels of reference/indexed_projection.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::indexed_array {

template <class Engine, OffsetType Offset>
void numnull(Engine& engine, Out<Index> count, In<Offset> index, Index length);

template <class Engine, OffsetType Offset>
void numnull_parents(Engine& engine, Out<Index> flags, Out<Index> count, In<Offset> index,
                     Index length);

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> index, Index length, Index content_size, bool is_option);

template <class Engine, OffsetType Offset>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size);

template <class Engine, OffsetType Offset>
void flatten_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size);

template <class Engine, OffsetType Offset>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Offset> next_index,
                                In<Offset> index, Index length, Index content_size);

template <class Engine, OffsetType Outer, OffsetType Inner>
void simplify(Engine& engine, Out<Index> composed, In<Outer> outer, Index outer_length,
              In<Inner> inner, Index inner_length);

template <class Engine, OffsetType Offset>
void overlay_mask(Engine& engine, Out<Index> masked, In<std::int8_t> mask, In<Offset> index,
                  Index length);

template <class Engine, OffsetType Offset>
void flatten_none2empty(Engine& engine, Out<Index> next_offsets, In<Offset> index, Index length,
                        In<Index> offsets, Index offsets_length);

}  // namespace serrate::detail::indexed_array

SERRATE_PUBLISH(indexed_array, numnull)
SERRATE_PUBLISH(indexed_array, numnull_parents)
SERRATE_PUBLISH(indexed_array, validity)
SERRATE_PUBLISH(indexed_array, getitem_nextcarry)
SERRATE_PUBLISH(indexed_array, flatten_nextcarry)
SERRATE_PUBLISH(indexed_array, getitem_nextcarry_outindex)
SERRATE_PUBLISH(indexed_array, simplify)
SERRATE_PUBLISH(indexed_array, overlay_mask)
SERRATE_PUBLISH(indexed_array, flatten_none2empty)
