// Checks UTF-8 a byte at a time, in any order.
#pragma once

#include <cstdint>

#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail {

SERRATE_FUNCTION bool is_continuation(std::uint8_t byte) { return (byte & 0xc0U) == 0x80U; }

/// The bytes of the character that starts with `first`, or 0 if none does.
SERRATE_FUNCTION int character_size(std::uint8_t first) {
  if (first < 0x80) return 1;
  if (first < 0xc2 || first > 0xf4) return 0;
  return first < 0xe0 ? 2 : (first < 0xf0 ? 3 : 4);
}

/// Text is UTF-8 if this holds for each of its bytes: it starts a whole character, or continues the
/// last one that started.
SERRATE_FUNCTION bool is_utf8_at(const std::uint8_t* bytes, Index size, Index i) {
  const std::uint8_t first = bytes[i];
  if (first < 0x80) return true;
  if (is_continuation(first)) {
    for (Index back = 1; back <= 3 && back <= i; ++back) {
      if (!is_continuation(bytes[i - back])) return character_size(bytes[i - back]) > back;
    }
    return false;
  }
  const int count = character_size(first);
  if (count == 0 || count > size - i) return false;
  for (int k = 1; k < count; ++k) {
    if (!is_continuation(bytes[i + k])) return false;
  }
  const std::uint8_t second = bytes[i + 1];
  const bool overlong = (first == 0xe0 && second < 0xa0) || (first == 0xf0 && second < 0x90);
  const bool surrogate = first == 0xed && second >= 0xa0;
  const bool beyond_unicode = first == 0xf4 && second >= 0x90;
  return !overlong && !surrogate && !beyond_unicode;
}

}  // namespace serrate::detail
