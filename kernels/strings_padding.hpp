// The parallel kernels of reference/strings_padding.hpp, which has their contracts.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::numpy_array {

template <class Engine, OffsetType Offset>
void prepare_utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                                  Index offset_count, Out<Index> longest);

template <class Engine, OffsetType Offset>
void utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                          Index offset_count, Index width, Out<std::uint32_t> rows);

template <class Engine, OffsetType Offset>
void pad_zero_to_length(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                        Index offset_count, Index width, Out<std::uint8_t> rows);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(numpy_array, prepare_utf8_to_utf32_padded)
SERRATE_PUBLISH(numpy_array, utf8_to_utf32_padded)
SERRATE_PUBLISH(numpy_array, pad_zero_to_length)
