// The characters of UTF-8 strings, and how a table of their code points is cut into tiles.
#pragma once

#include <cstdint>

#include <serrate/kernels/strings/text.hpp>

namespace serrate::detail {

/// The bytes of a character; 1 for an invalid lead.
SERRATE_FUNCTION unsigned width_of(unsigned lead) {
  const unsigned width =
      1 + unsigned{lead >= 0xc0} + unsigned{lead >= 0xe0} + unsigned{lead >= 0xf0};
  return lead < 0xf8 ? width : 1;
}

/// The code point of the character with which a word begins, if its lead is valid.
SERRATE_FUNCTION Word decode(Word bytes) {
  const Word widest = (bytes & 0x3fU) << 18U | (bytes & 0x3f00U) << 4U | (bytes >> 10U & 0xfc0U) |
                      (bytes >> 24U & 0x3fU);
  const Word lead = bytes & 0xffU;
  const Word narrow = lead < 0x80 ? lead : widest >> 12U & 0x7ffU;
  const Word wide = lead < 0xf0 ? widest >> 6U & 0xffffU : widest & 0x1fffffU;
  return lead < 0xe0 ? narrow : wide;
}

/// Takes the bytes outside 80-BF for the leads, a word at a time. That is wrong if a lead is
/// invalid or is not followed by just the bytes of 80-BF that it claims.
template <class Bits>
class UsualLeads {
 public:
  SERRATE_FUNCTION explicit UsualLeads(Bits previous) {
    take(previous);
    wrong_ = 0;
  }

  /// The highest bit of each byte that is no lead.
  SERRATE_FUNCTION Bits take(Bits bytes) {
    const Bits two = bytes & bytes << 1U;
    const Bits three = two & bytes << 2U;
    const Bits four = three & bytes << 3U;
    const Bits continuing = bytes & ~(bytes << 1U) & highest;
    const Bits claimed = moved(two_, two, 8) | moved(three_, three, 16) | moved(four_, four, 24);
    wrong_ |= (four & bytes << 4U) | (continuing ^ claimed);
    two_ = two;
    three_ = three;
    four_ = four;
    return continuing;
  }

  [[nodiscard]] SERRATE_FUNCTION bool is_wrong() const { return (wrong_ & highest) != 0; }

 private:
  static constexpr auto highest = static_cast<Bits>(0x8080808080808080);

  SERRATE_FUNCTION static Bits moved(Bits earlier, Bits own, unsigned shift) {
    return own << shift | earlier >> (8 * sizeof(Bits) - shift);
  }

  // In the highest bit of each byte: whether it leads at least so many bytes.
  Bits two_ = 0;
  Bits three_ = 0;
  Bits four_ = 0;
  Bits wrong_ = 0;
};

/// Which bytes are leads. A cell is a position less `origin`.
struct Characters {
  Window<const Byte> bytes;
  Index origin;
  Selection leads;

  [[nodiscard]] SERRATE_FUNCTION Index cell_of(Index position) const {
    return clamp(wrapping_subtract(position, origin), 0, leads.size());
  }

  [[nodiscard]] SERRATE_FUNCTION Index before(Index position) const {
    return leads.before(wrapping_subtract(position, origin));
  }
};

/// A slot of the table, and the cell of the first character in it or after it.
struct TableCut {
  Index row;
  Index column;
  Index cell;
};

template <class Offset>
struct CodePointTable {
  Characters text;
  Window<const Offset> offsets;
  Index width;
  Window<Word> slots;

  [[nodiscard]] SERRATE_FUNCTION TableCut cut_at(Index slot) const {
    const Index row = slot / width;
    const Index column = slot - row * width;
    const Index start = text.cell_of(offsets[row]);
    if (column == 0) return {row, 0, start};
    const Index character = text.leads.before(start) + column;
    const auto is_reached = [&](Index k) { return text.leads.before(start + k + 1) > character; };
    return {row, column, start + first_where(text.cell_of(offsets[row + 1]) - start, is_reached)};
  }
};

}  // namespace serrate::detail
