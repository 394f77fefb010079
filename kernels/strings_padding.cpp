#include <serrate/kernels/strings_padding.hpp>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::numpy_array {
namespace {

/// The bytes of a character; 1 for an invalid lead.
SERRATE_FUNCTION unsigned width_of(unsigned lead) {
  const unsigned width =
      1 + unsigned{lead >= 0xc0} + unsigned{lead >= 0xe0} + unsigned{lead >= 0xf0};
  return lead < 0xf8 ? width : 1;
}

/// The code point of the character with which an octet begins.
SERRATE_FUNCTION std::uint32_t decode(Octet octet) {
  const auto bytes = static_cast<std::uint32_t>(octet);
  const unsigned further = width_of(bytes & 0xffU) - 1;
  const std::uint32_t widest = (bytes & (0x7fU >> further)) << 18U | (bytes & 0x3f00U) << 4U |
                               (bytes >> 10U & 0xfc0U) | (bytes >> 24U & 0x3fU);
  return widest >> (18 - 6 * further);
}

/// Classes of the eight bytes of an octet, each flagged in its byte's highest bit.
struct Classes {
  static constexpr Octet highest = 0x8080808080808080;
  Octet continuing;  ///< 80-BF
  Octet two;         ///< From C0 on, and so on for the other widths.
  Octet three;
  Octet four;
  Octet beyond;

  SERRATE_FUNCTION explicit Classes(Octet octet)
      : continuing(octet & ~(octet << 1U) & highest),
        two(octet & octet << 1U & highest),
        three(two & octet << 2U),
        four(three & octet << 3U),
        beyond(four & octet << 4U) {}

  /// The bytes that leads claim, in this octet and in the next.
  [[nodiscard]] SERRATE_FUNCTION Octet claimed() const {
    return two << 8U | three << 16U | four << 24U;
  }
  [[nodiscard]] SERRATE_FUNCTION Octet carried() const {
    return two >> 56U | three >> 48U | four >> 40U;
  }
};

/// Takes the bytes outside 80-BF for the leads. Stores to `irregular[0]` whether that is wrong,
/// because a lead is invalid or is not followed by just the bytes of 80-BF that it claims.
template <class Engine>
Ranks usual_leads(Engine& engine, Window<const Byte> text, Out<Index> irregular) {
  const Index words = Ranks::words_for(text.size());
  const Window<std::uint64_t> bits =
      engine.template scratch<std::uint64_t>(words).subspan(0, words);
  const Out<Index> counts = engine.template scratch<Index>(words);
  const auto clear = SERRATE_LAMBDA() { irregular.store(0, 0); };
  once(engine, clear);
  const auto classify = SERRATE_LAMBDA(Index word, Range /*strip*/) {
    const Index first = word * Ranks::word_bits;
    Octet carried = word == 0 ? 0 : Classes(octet_at(text, first - 8)).carried();
    Octet wrong = 0;
    std::uint64_t continuing = 0;
    for (Index k = 0; k < Ranks::word_bits; k += 8) {
      const Classes classes(octet_at(text, first + k));
      wrong |= classes.beyond | (classes.continuing ^ (classes.claimed() | carried));
      carried = classes.carried();
      continuing |= (classes.continuing >> 7U) * 0x0102040810204080 >> 56U << k;
    }
    const Index left = text.size() - first;
    bits.store(word, ~(continuing | (left < Ranks::word_bits ? ~std::uint64_t{0} << left : 0)));
    if (wrong != 0) atomic_store(irregular, 0, 1);
  };
  strip_map(engine, words, 1, Ranks::word_bits, classify);
  const auto count = SERRATE_LAMBDA(Index word) { return Index{count_bits(bits[word])}; };
  scan(engine, words - 1, Add{}, count, StoreTo(counts));
  return {bits.data(), counts.data(), text.size()};
}

/// What bytes do to the number that a character is still owed: two bits for each of 0 to 3.
struct Owing {
  using State = unsigned;
  SERRATE_FUNCTION static State of(Byte byte) { return 0b10'01'00'00U | (width_of(byte) - 1); }
  SERRATE_FUNCTION static State neutral() { return 0b11'10'01'00U; }
  SERRATE_FUNCTION static State combine(State first, State then) {
    State both = 0;
    for (unsigned at = 0; at < 8; at += 2) both |= (then >> (2 * (first >> at & 3U)) & 3U) << at;
    return both;
  }
};

/// The leads of any text, up to its first error: the bytes that are met with nothing owed.
template <class Engine>
Ranks exact_leads(Engine& engine, Window<const Byte> text) {
  const Out<Byte> owed = engine.template scratch<Byte>(text.size() + 1);
  const auto effect = SERRATE_LAMBDA(Index at) { return Owing::of(text[at]); };
  const auto store = SERRATE_LAMBDA(Index at, Owing::State before) { owed.store(at, before & 3U); };
  scan(engine, text.size(), Owing{}, effect, store);
  const auto is_lead = SERRATE_LAMBDA(Index at) { return owed[at] == 0; };
  return rank(engine, text.size(), is_lead);
}

/// The strings' bytes, which of them are leads, and the most characters in a string.
struct Characters {
  Index origin;  ///< The first offset.
  Window<const Byte> text;
  Ranks leads;
  Index longest;
};

/// `none` if a string begins inside a character, or if `verdict[0]` is set already. Blocks.
template <class Engine, class Offset>
Index longest_of(Engine& engine, Characters all, Bounds<Offset> strings, Out<Index> verdict) {
  const auto size = SERRATE_LAMBDA(Index i) {
    const Index start = wrapping_subtract(strings.start(i), all.origin);
    const Index stop = wrapping_subtract(strings.stop(i), all.origin);
    const Index count = all.leads.before(stop) - all.leads.before(start);
    return all.leads.kept(start) || start == all.text.size() ? count : none;
  };
  const auto finish = SERRATE_LAMBDA(Index most) {
    verdict.store(0, verdict[0] == 0 ? greater(most, 0) : none);
  };
  reduce(engine, strings.count(), Greatest{}, size, finish);
  return engine.read(verdict, 0);
}

/// Fails the call at an invalid or cut lead. There is at least one string. Blocks.
template <class Engine, class Offset>
Characters find_characters(Engine& engine, In<Byte> bytes, In<Offset> offsets,
                           Bounds<Offset> strings) {
  const Index origin = engine.read(offsets, 0);
  const Window<const Byte> text =
      bytes.subspan(origin, distance(origin, engine.read(offsets, strings.count())));
  const Out<Index> verdict = engine.template scratch<Index>(1);
  Characters all{origin, text, usual_leads(engine, text, verdict), 0};
  all.longest = longest_of(engine, all, strings, verdict);
  if (all.longest != none) return all;

  all.leads = exact_leads(engine, text);
  const auto check = SERRATE_LAMBDA(Index at)->Check {
    const Byte lead = text[at];
    if (lead < 0x80 || !all.leads.kept(at)) return pass;
    const auto holds = [&](Index i) { return strings.stop(i) > origin + at; };
    const Index stop = strings.stop(first_where(strings.count() - 1, holds));
    const bool is_whole = width_of(lead) > 1 && origin + at + width_of(lead) <= stop;
    return is_whole ? pass : fail(Error::invalid_utf8, none, lead);
  };
  checked_map(engine, text.size(), check);
  const auto clear = SERRATE_LAMBDA() { verdict.store(0, 0); };
  once(engine, clear);
  all.longest = longest_of(engine, all, strings, verdict);
  if (all.longest == none) engine.fault().raise();
  return all;
}

/// `firsts` holds the characters before each string, and then their total.
template <class Engine>
void store_rows(Engine& engine, Out<std::uint32_t> rows, Index width, Characters all,
                Window<const Index> firsts) {
  const Window<std::uint32_t> cells = rows.subspan(0, cells_within(firsts.size() - 1, width, rows));
  const Out<std::uint32_t> points =
      engine.template scratch<std::uint32_t>(lesser(all.text.size(), cells.size()) + 1);
  const auto store_point = SERRATE_LAMBDA(Index at, Index character) {
    points.store(character, decode(octet_at(all.text, at)));
  };
  compact(engine, all.leads, store_point);
  const Window<const std::uint32_t> decoded(points.data(), points.size());
  const auto store_cell = SERRATE_LAMBDA(Index cell, Index row, Index column) {
    const Index character = firsts[row] + column;
    const std::uint32_t point = decoded[lesser(character, decoded.size() - 1)];
    cells.store(cell, point & -std::uint32_t{character < firsts[row + 1]});
  };
  grid_map(engine, cells.size(), width, store_cell);
}

}  // namespace

template <class Engine, OffsetType Offset>
void prepare_utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                                  Index offset_count, Out<Index> longest) {
  const Bounds strings(offsets, greater(offset_count, 1) - 1);
  const Index most =
      strings.count() == 0 ? 0 : find_characters(engine, bytes, offsets, strings).longest;
  const auto store = SERRATE_LAMBDA() { longest.store(0, most); };
  once(engine, store);
}
SERRATE_COMPILE(prepare_utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                          Index offset_count, Index width, Out<std::uint32_t> rows) {
  const Index count = lists_within(greater(offset_count, 1) - 1, offsets);
  if (count == 0) return;
  const Characters all = find_characters(engine, bytes, offsets, Bounds(offsets, count));
  if (all.longest > greater(width, 0)) return engine.fault().raise();
  const Out<Index> firsts = engine.template scratch<Index>(count + 1);
  const auto first = SERRATE_LAMBDA(Index i) {
    return all.leads.before(wrapping_subtract(offsets[i], all.origin));
  };
  tabulate(engine, firsts, count + 1, first);
  store_rows(engine, rows, width, all, In<Index>(firsts).subspan(0, count + 1));
}
SERRATE_COMPILE(utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void pad_zero_to_length(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                        Index offset_count, Index width, Out<std::uint8_t> rows) {
  const Bounds strings(offsets, greater(offset_count, 1) - 1);
  const auto fill = SERRATE_LAMBDA(Range piece) {
    Writer<Engine> writer(rows.subspan(piece.begin, piece.end - piece.begin));
    Index row = piece.begin / width;
    Index column = piece.begin - row * width;
    for (Index left = piece.end - piece.begin; left > 0; ++row) {
      const Index cells = lesser(width - column, left);
      const Index size = clamp(distance(strings.start(row), strings.stop(row)) - column, 0, cells);
      writer.copy(bytes, wrapping_add(strings.start(row), column), size);
      writer.pad(cells - size);
      left -= cells;
      column = 0;
    }
  };
  piece_map(engine, cells_within(strings.count(), width, rows), fill);
}
SERRATE_COMPILE(pad_zero_to_length, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::numpy_array
