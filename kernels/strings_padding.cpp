#include <serrate/kernels/strings_padding.hpp>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/quad_map.hpp>
#include <serrate/kernels/primitives/device/utf8.hpp>
#else
#include <serrate/kernels/primitives/host/utf8.hpp>
#endif

namespace serrate::detail::numpy_array {
namespace {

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

/// Stores the most characters in a string to `longest`, and returns it; `none` if a string begins
/// inside a character or the flag is raised. Blocks.
template <class Engine, class Offset, class Flag>
Index measure(Engine& engine, Out<Index> longest, Characters text, Window<const Offset> offsets,
              Flag irregular) {
  const Out<Index> verdict = engine.template scratch<Index>(1);
  const auto size = SERRATE_LAMBDA(Index i) {
    const Index start = offsets[i];
    const Index stop = offsets[i + 1];
    const Index count = text.before(stop) - text.before(start);
    const bool is_lead = text.leads.kept(wrapping_subtract(start, text.origin));
    return (int{is_lead} | int{start == stop}) != 0 ? count : none;
  };
  const auto finish = SERRATE_LAMBDA(Index most) {
    verdict.store(0, irregular.raised() ? none : greater(most, 0));
    longest.store(0, greater(most, 0));
  };
  reduce(engine, offsets.size() - 1, Greatest{}, size, finish);
  return engine.read(verdict, 0);
}

struct Measured {
  Characters text;
  Index longest;
};

/// Fails the call at an invalid or cut lead. There is at least one string. Blocks.
template <class Engine, class Offset>
Measured find_characters(Engine& engine, Out<Index> longest, In<Byte> bytes, In<Offset> all_offsets,
                         Index strings) {
  const Window<const Offset> offsets = all_offsets.subspan(0, strings + 1);
  const auto irregular = lowered_flag(engine);
  const Characters usual = usual_characters(engine, bytes, offsets, irregular);
  const Index usual_most = measure(engine, longest, usual, offsets, irregular);
  if (usual_most != none) return {usual, usual_most};

  const Index origin = engine.read(all_offsets, 0);
  const Window<const Byte> text =
      bytes.subspan(origin, distance(origin, engine.read(all_offsets, strings)));
  const Characters exact{usual.bytes, origin, exact_leads(engine, text)};
  const auto check = SERRATE_LAMBDA(Index at)->Check {
    const Byte lead = text[at];
    if (lead < 0x80 || !exact.leads.kept(at)) return pass;
    const auto holds = [&](Index i) { return offsets[i + 1] > origin + at; };
    const Index stop = offsets[first_where(strings - 1, holds) + 1];
    const bool is_whole = width_of(lead) > 1 && origin + at + width_of(lead) <= stop;
    return is_whole ? pass : fail(Error::invalid_utf8, none, lead);
  };
  checked_map(engine, text.size(), check);
  const Index most = measure(engine, longest, exact, offsets, lowered_flag(engine));
  if (most == none) engine.fault().raise();
  return {exact, most};
}

#ifdef SERRATE_FOR_DEVICE

/// A thread gathers the parts of the rows that share a quad of the output.
template <class Offset>
void pad_rows(DeviceEngine& engine, Window<Byte> rows, Index width, In<Byte> bytes,
              Bounds<Offset> strings) {
  const double reciprocal = 1.0 / static_cast<double>(width);
  const auto gather = SERRATE_LAMBDA(Index at, int count) {
    // The middle of a cell is far enough from other rows for the rounding not to matter.
    auto row = static_cast<Index>((static_cast<double>(at) + 0.5) * reciprocal);
    Quad quad{};
    SERRATE_NO_UNROLL
    for (Index head = row * width - at; head < count; head += width) {
      const Index start = strings.start(row);
      const Index size = lesser(distance(start, strings.stop(row++)), width);
      const auto begin = static_cast<int>(greater(head, 0));
      const auto end = static_cast<int>(clamp(head + size, 0, count));
      if (end <= begin) continue;
      if (start < 0 || start > bytes.size() - size) bytes.fault().raise();
      const Quad own =
          quad_at(bytes_of(bytes.data(), bytes.size()), wrapping_subtract(start, head));
      const Quad part = bytes_between(own, begin, end);
      SERRATE_UNROLL
      for (int k = 0; k < 4; ++k) quad.words[k] |= part.words[k];
    }
    return quad;
  };
  tabulate_quads(engine, rows, gather);
}

#else

template <class Offset>
void pad_rows(HostEngine& engine, Window<Byte> rows, Index width, In<Byte> bytes,
              Bounds<Offset> strings) {
  piece_map(engine, rows.size(), [=](Range piece) {
    HostWriter writer({rows.data() + piece.begin, piece.end - piece.begin});
    Index row = piece.begin / width;
    Index column = piece.begin - row * width;
    for (Index left = piece.end - piece.begin; left > 0; ++row) {
      const Index cells = lesser(width - column, left);
      const Index size = clamp(distance(strings.start(row), strings.stop(row)) - column, 0, cells);
      const Index from = wrapping_add(strings.start(row), column);
      strings.prepare(row, 1);
      prepare_tile(bytes, from, 1);
      read_ahead(rows.data() + (piece.end - left), lesser(cells, host_tile));
      writer.copy_padded(bytes, from, size, cells);
      left -= cells;
      column = 0;
    }
  });
}

#endif

}  // namespace

template <class Engine, OffsetType Offset>
void prepare_utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                                  Index offset_count, Out<Index> longest) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  const auto zero = SERRATE_LAMBDA() { longest.store(0, 0); };
  if (strings == 0) return once(engine, zero);
  find_characters(engine, longest, bytes, offsets, strings);
}
SERRATE_COMPILE(prepare_utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void utf8_to_utf32_padded(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                          Index offset_count, Index width, Out<std::uint32_t> rows) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  if (strings == 0) return;
  const Out<Index> longest = engine.template scratch<Index>(1);
  const Measured all = find_characters(engine, longest, bytes, offsets, strings);
  if (all.longest == none || all.longest > greater(width, 0)) return engine.fault().raise();
  store_code_points(engine,
                    CodePointTable<Offset>{all.text, offsets.subspan(0, strings + 1), width,
                                           rows.subspan(0, cells_within(strings, width, rows))});
}
SERRATE_COMPILE(utf8_to_utf32_padded, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void pad_zero_to_length(Engine& engine, In<std::uint8_t> bytes, In<Offset> offsets,
                        Index offset_count, Index width, Out<std::uint8_t> rows) {
  const Bounds strings(offsets, greater(offset_count, 1) - 1);
  const Index cells = cells_within(strings.count(), width, rows);
  if (cells > 0) pad_rows(engine, rows.subspan(0, cells), width, bytes, strings);
}
SERRATE_COMPILE(pad_zero_to_length, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::numpy_array
