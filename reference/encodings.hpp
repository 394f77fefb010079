// Between the ways in which values are stored: types of number, bits, and UTF-8.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include <serrate/core/number_kinds.hpp>
#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::encodings {

/// False if the number does not fit.
template <NumberType To, NumberType From>
bool convert_number(Window<std::uint8_t> to, const std::uint8_t* from) {
  From value;
  std::memcpy(&value, from, sizeof value);
  To result{};
  if constexpr (FloatType<To>) {
    result = static_cast<To>(static_cast<double>(value));
    if (std::isinf(result) && !std::isinf(static_cast<double>(value))) return false;
  } else if constexpr (IntegerType<From>) {
    if (!std::in_range<To>(value)) return false;
    result = static_cast<To>(+value);
  } else {
    return false;
  }
  if (to.size() > 0) std::memcpy(to.data(), &result, sizeof result);
  return true;
}

/// Converts `length` numbers, which it takes and gives as their bytes. Kinds 0 to 3 are int8 to
/// int64, 4 to 7 are uint8 to uint64, 8 is float and 9 is double; any other is uint8. A floating
/// result is rounded, by way of a double. Bytes [255, 2] of kind 0 give [255, 255, 2, 0] of kind 1.
/// Fails, with its position as the attempt, at the first number that is outside the range of an
/// integer type, is floating and meant for one, or is finite and would become infinite.
inline Check convert_numbers(Out<std::uint8_t> out, Index out_kind, In<std::uint8_t> numbers,
                             Index kind, Index length) {
  const Index width = bytes_of_number(kind);
  const Index out_width = bytes_of_number(out_kind);
  length = rows_within(length, width, numbers);
  const auto convert = with_number_kind(out_kind, [kind](auto to) {
    using To = decltype(to);
    return with_number_kind(kind, [](auto from) { return &convert_number<To, decltype(from)>; });
  });
  for (Index i = 0; i < length; ++i) {
    const bool fits = convert(out.subspan(i * out_width, out_width), numbers.data() + i * width);
    if (!fits) return fail(Error::number_does_not_fit, none, i);
  }
  return pass;
}

/// A bit for each byte of a mask, set if that is not zero, least significant first; the rest of the
/// last byte is clear. [1, -3, 0, 1] gives [11].
inline void pack_bits(Out<std::uint8_t> bits, In<std::int8_t> mask, Index length) {
  length = within(length, mask);
  for (Index first = 0; first < length; first += 8) {
    unsigned byte = 0;
    for (Index bit = 0; bit < lesser(length - first, 8); ++bit) {
      if (mask[first + bit] != 0) byte |= 1U << bit;
    }
    bits.store(first / 8, byte);
  }
}

/// The bytes of the character that starts at `position`, or 0 if no valid one does.
inline Index valid_character_at(Window<const std::uint8_t> text, Index position) {
  const unsigned lead = text[position];
  if (lead < 0x80) return 1;
  const Index size = lead < 0xe0 ? 2 : (lead < 0xf0 ? 3 : 4);
  if (lead < 0xc0 || lead >= 0xf8 || size > text.size() - position) return 0;
  unsigned code = lead & (0x7fU >> size);
  for (Index k = 1; k < size; ++k) {
    if (text[position + k] >> 6U != 2) return 0;
    code = code << 6U | (text[position + k] & 0x3fU);
  }
  constexpr std::array<unsigned, 3> least = {0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  return code < least[size - 2] || code > 0x10ffff || is_surrogate ? 0 : size;
}

/// Checks that strings which cover `length` bytes are each UTF-8. Fails with the position of the
/// first character that is not valid as the attempt; or else at the first string that starts inside
/// a character, with that position. Bytes [97, 195, 169] with offsets [0, 2, 3] fail at 1.
template <OffsetType Offset>
Check check_utf8(In<std::uint8_t> bytes, Index length, In<Offset> offsets, Index lists) {
  const Window<const std::uint8_t> text = bytes.subspan(0, length);
  for (Index position = 0; position < text.size();) {
    const Index size = valid_character_at(text, position);
    if (size == 0) return fail(Error::invalid_utf8, none, position);
    position += size;
  }
  lists = lists_within(lists, offsets);
  for (Index i = 0; i < lists; ++i) {
    const Index start = offsets[i];
    const bool is_empty = offsets[i + 1] <= start;
    if (!is_empty && bytes[start] >> 6U == 2) return fail(Error::invalid_utf8, i, start);
  }
  return pass;
}

}  // namespace serrate::detail::reference::encodings

SERRATE_PUBLISH_REFERENCE(encodings, convert_numbers)
SERRATE_PUBLISH_REFERENCE(encodings, pack_bits)
SERRATE_PUBLISH_REFERENCE(encodings, check_utf8)
