// Strings as rows of a fixed width. Offsets must not be negative or decrease.
//
// In UTF-8 a character's first byte, its lead, alone sets its width: 00-7F one byte, C0-DF two,
// E0-EF three, F0-F7 four. Nothing else is checked. Decoding fails at the first lead that is none
// of those or whose character its string cuts short; the attempt is that byte.
#pragma once

#include <cstdint>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::numpy_array {

/// Calls `visit(code_point)` for each character of a string.
template <class Visit>
Check decode_utf8(Window<const std::uint8_t> string, const Visit& visit) {
  for (Index at = 0; at < string.size();) {
    const std::uint32_t lead = string[at++];
    const int further = lead < 0xc0 ? 0 : (lead < 0xe0 ? 1 : (lead < 0xf0 ? 2 : 3));
    if ((lead >= 0x80 && lead < 0xc0) || lead >= 0xf8 || further > string.size() - at) {
      return fail(Error::invalid_utf8, none, lead);
    }
    std::uint32_t point = further == 0 ? lead : lead & (0x3fU >> further);
    for (int k = 0; k < further; ++k) point = point << 6U | (string[at++] & 0x3fU);
    visit(point);
  }
  return pass;
}

/// The most characters that a string has, or 0. "é€", "" and "a" give 2. On a GPU it blocks.
template <OffsetType Offset>
Check prepare_utf8_to_utf32_padded(In<std::uint8_t> bytes, In<Offset> offsets, Index offset_count,
                                   Out<Index> longest) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  Index most = 0;
  for (Index i = 0; i < strings; ++i) {
    Index size = 0;
    const auto string = bytes.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    const Check check = decode_utf8(string, [&](std::uint32_t /*point*/) { ++size; });
    if (check.failed()) return check;
    most = greater(most, size);
  }
  longest.store(0, most);
  return pass;
}

/// A row of `width` for each string: its code points, which must fit, and then zeros.
/// "é€", "" and "a" with width 2 give [233, 8364, 0, 0, 97, 0]. On a GPU it blocks.
template <OffsetType Offset>
Check utf8_to_utf32_padded(In<std::uint8_t> bytes, In<Offset> offsets, Index offset_count,
                           Index width, Out<std::uint32_t> rows) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  const Index whole_rows = rows_within(strings, width, rows);
  for (Index i = 0; i < strings; ++i) {
    const Out<std::uint32_t> row =
        i < whole_rows ? Out(rows.data() + i * width, width, rows.fault()) : rows.from(rows.size());
    Index column = 0;
    const auto string = bytes.subspan(offsets[i], distance(offsets[i], offsets[i + 1]));
    const Check check =
        decode_utf8(string, [&](std::uint32_t point) { row.store(column++, point); });
    if (check.failed()) return check;
    for (; column < row.size(); ++column) row.store(column, 0);
  }
  return pass;
}

/// A row of `width` for each string: as many of its bytes as fit, and then zeros.
/// "abc", "" and "d" with width 2 give [97, 98, 0, 0, 100, 0].
template <OffsetType Offset>
void pad_zero_to_length(In<std::uint8_t> bytes, In<Offset> offsets, Index offset_count, Index width,
                        Out<std::uint8_t> rows) {
  const Index strings =
      rows_within(lists_within(greater(offset_count, 1) - 1, offsets), width, rows);
  for (Index i = 0; i < strings; ++i) {
    const Index size = lesser(distance(offsets[i], offsets[i + 1]), width);
    const Window<const std::uint8_t> string = bytes.subspan(offsets[i], size);
    const Window<std::uint8_t> row = rows.subspan(i * width, width);
    for (Index k = 0; k < width; ++k) row.store(k, k < string.size() ? string[k] : 0);
  }
}

}  // namespace serrate::detail::reference::numpy_array

SERRATE_PUBLISH_REFERENCE(numpy_array, prepare_utf8_to_utf32_padded)
SERRATE_PUBLISH_REFERENCE(numpy_array, utf8_to_utf32_padded)
SERRATE_PUBLISH_REFERENCE(numpy_array, pad_zero_to_length)
