// Strings, and keys of 64 bits that order them as far as they reach.
#pragma once

#include <cstdint>

#include <serrate/kernels/strings/text.hpp>

namespace serrate::detail {

using StringKey = std::uint64_t;

/// Strings anywhere in a buffer. One that leaves it is a fault and counts as empty.
struct Strings {
  In<Byte> bytes;
  Lists<Index> bounds;

  [[nodiscard]] SERRATE_FUNCTION Window<const Byte> all() const {
    return {bytes.data(), bytes.size()};
  }

  /// The positions of a string's bytes from `depth` on.
  [[nodiscard]] SERRATE_FUNCTION Range rest(Index string, Index depth) const {
    const Index start = bounds[string].start;
    const Index stop = bounds[string].stop;
    if (start < 0 || stop < start || stop > bytes.size()) {
      if (start < stop) bytes.fault().raise();
      return {};
    }
    return {lesser(start + depth, stop), stop};
  }
};

/// Seven bytes, the first highest, and then how many bytes were left, up to 8.
struct WordKey {
  static constexpr Index bytes = 7;

  SERRATE_FUNCTION static StringKey of(Window<const Byte> text, Range rest) {
    const Index left = rest.end - rest.begin;
    StringKey key = first_bytes(uint64_at(text, rest.begin), lesser(left, bytes));
    key = key << 32U | key >> 32U;
    key = (key & 0x0000ffff0000ffff) << 16U | (key >> 16U & 0x0000ffff0000ffff);
    key = (key & 0x00ff00ff00ff00ff) << 8U | (key >> 8U & 0x00ff00ff00ff00ff);
    return key | static_cast<StringKey>(lesser(left, 8));
  }

  /// The bytes that strings with this key have in common; -1 if they are equal to their ends.
  SERRATE_FUNCTION static Index passed(StringKey key) { return (key & 0xffU) == 8 ? bytes : -1; }
};

/// Strings below the pivot ascend with the bytes that they share with it; those above descend.
struct PivotKey {
  static constexpr StringKey equal = StringKey{1} << 63U;

  SERRATE_FUNCTION static StringKey of(Window<const Byte> bytes, Range rest, Range pivot,
                                       Index shared) {
    const int own = rest.begin + shared < rest.end ? bytes[rest.begin + shared] : -1;
    const int other = pivot.begin + shared < pivot.end ? bytes[pivot.begin + shared] : -1;
    if (own == other) return equal;
    return own < other ? static_cast<StringKey>(shared) : ~static_cast<StringKey>(shared);
  }

  SERRATE_FUNCTION static Index passed(StringKey key) {
    return key == equal ? -1 : static_cast<Index>(key < equal ? key : ~key);
  }
};

}  // namespace serrate::detail
