// Strings as rows of a fixed width. Offsets must not be negative or decrease.
//
// In UTF-8 a character's first byte, its lead, alone sets its width: 00-7F one byte, C0-DF two,
// E0-EF three, F0-F7 four. Nothing else is checked. Decoding fails at the first lead that is none
// of those or whose character its string cuts short; the attempt is that byte.
#pragma once

#include <cstdint>

#include <serrate/kernels/forward.hpp>

namespace serrate::detail::numpy_array {

/// The most characters that a string has, or 0. "é€", "" and "a" give 2. Blocks.
template <class Engine, OffsetType Offset>
void prepare_utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                                  Index offset_count, Out<Index> longest);

/// A row of `width` for each string: its code points, which must fit, and then zeros.
/// "é€", "" and "a" with width 2 give [233, 8364, 0, 0, 97, 0]. Blocks.
template <class Engine, OffsetType Offset>
void utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                          Index offset_count, Index width, Out<std::uint32_t> rows);

/// A row of `width` for each string: as many of its bytes as fit, and then zeros.
/// "abc", "" and "d" with width 2 give [97, 98, 0, 0, 100, 0].
template <class Engine, OffsetType Offset>
void pad_zero_to_length(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                        Index offset_count, Index width, Out<std::uint8_t> rows);

}  // namespace serrate::detail::numpy_array

SERRATE_PUBLISH(numpy_array, prepare_utf8_to_utf32_padded)
SERRATE_PUBLISH(numpy_array, utf8_to_utf32_padded)
SERRATE_PUBLISH(numpy_array, pad_zero_to_length)
