// Pads strings on the host.
//
// store_code_points(engine, table)
//     Fills the table's slots, given that every string fits its row.
// pad_rows(engine, rows, width, bytes, strings)
//     Copies each string to its row, cut to the width or followed by zeros.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/strings/utf8.hpp>

namespace serrate::detail {

class HostFlag {
 public:
  explicit HostFlag(HostEngine& engine) : flag_(engine.scratch<int>(1).data()) { *flag_ = 0; }
  void raise() const { Fault(flag_).raise(); }
  [[nodiscard]] bool raised() const { return *flag_ != 0; }

 private:
  int* flag_;
};

inline HostFlag new_flag(HostEngine& engine) { return HostFlag(engine); }

/// The positions of the strings.
template <class Offset>
Range positions_to_classify(HostEngine& /*engine*/, In<Byte> bytes, Window<const Offset> offsets) {
  const Index begin = clamp(offsets[0], 0, bytes.size());
  return {begin, clamp(offsets[offsets.size() - 1], begin, bytes.size())};
}

/// Decodes the characters that begin in some cells, and returns how many there are.
inline Index decode_cells(Word* points, const Characters& text, Range cells) {
  Index count = 0;
  for (Index first = cells.begin / Selection::word_bits * Selection::word_bits; first < cells.end;
       first += Selection::word_bits) {
    std::uint64_t bits = text.leads.bits(first / Selection::word_bits);
    if (first < cells.begin) bits &= ~std::uint64_t{0} << (cells.begin - first);
    if (cells.end - first < Selection::word_bits) {
      bits &= ~(~std::uint64_t{0} << (cells.end - first));
    }
    if (count + count_bits(bits) > code_point_tile) break;
    for (; bits != 0; bits &= bits - 1) {
      const Index position = text.origin + first + std::countr_zero(bits);
      points[count++] = static_cast<Word>(uint64_at(text.bytes, position));
    }
  }
  for (Index k = 0; k < count; ++k) points[k] = decode(points[k]);
  return count;
}

/// A short string stores a fixed number of slots, of which later rows overwrite the excess.
template <class Offset>
void store_tile(const CodePointTable<Offset>& table, Window<Word> own, TableCut from, TableCut to) {
  constexpr int batch = 8;
  std::array<Word, code_point_tile + batch> points;
  const Index count = decode_cells(points.data(), table.text, {from.cell, to.cell});
  std::memset(points.data() + count, 0, batch * sizeof(Word));
  std::memset(own.data(), 0, own.size() * sizeof(Word));
  const Index skipped = table.text.leads.before(from.cell);
  Index first = 0;
  Index row = from.row;
  for (Index head = -from.column; head < own.size(); head += table.width) {
    const Index next = clamp(table.text.before(table.offsets[++row]) - skipped, first, count);
    const Index slot = greater(head, 0);
    const auto size = static_cast<int>(lesser(next - first, own.size() - slot));
    if (size <= batch && slot + batch <= own.size()) {
      std::array<Word, batch> few;
      for (int k = 0; k < batch; ++k) few[k] = points[first + k] & -Word{k < size};
      std::memcpy(own.data() + slot, few.data(), sizeof few);
    } else {
      std::memcpy(own.data() + slot, points.data() + first, size * sizeof(Word));
    }
    first = next;
  }
}

template <class Offset>
void store_code_points(HostEngine& engine, CodePointTable<Offset> table) {
  const auto outputs =
      outputs_of(Out<Word>(table.slots.data(), table.slots.size(), engine.fault()));
  const Stores stores = stores_for(engine, outputs, table.slots.size(), Stores::direct);
  for_ranges(engine, "rows", table.slots.size(), 1, [=](Index begin, Index end) {
    Stream<code_point_tile, Word> stream(outputs, {begin, end}, stores);
    TableCut from = table.cut_at(begin);
    for (Index slot = begin; slot < end; slot += code_point_tile) {
      const Index size = lesser(end - slot, code_point_tile);
      const TableCut to = table.cut_at(slot + size);
      store_tile(table, {reinterpret_cast<Word*>(stream.tiles().first), size}, from, to);
      stream.put(size);
      from = to;
    }
  });
}

/// Stores `count` bytes from `from` on, and then zeros up to `width`, at the front of `room`. A
/// narrow row takes no branch on `count`, and later rows overwrite its excess.
inline void pad_row(Window<Byte> room, Index width, In<Byte> bytes, Index from, Index count) {
  if (width <= host_narrow_bytes && room.size() >= width + vector_bytes &&
      is_below(from, greater(bytes.size() - width - vector_bytes, 0))) {
    for (Index at = 0; at < width; at += vector_bytes) {
      const auto left = static_cast<std::int8_t>(count - at);
      auto part = load_as<std::array<Byte, vector_bytes>>(bytes.data() + from + at);
      SERRATE_UNROLL_BY(1)
      for (int k = 0; k < vector_bytes; ++k) {
        part[k] &= static_cast<std::int8_t>(k) < left ? 0xff : 0;
      }
      store_as(room.data() + at, part);
    }
    return;
  }
  copy_string(room, bytes, from, count);
  std::memset(room.data() + count, 0, width - count);
}

template <class Offset>
void pad_rows(HostEngine& engine, Window<Byte> rows, Index width, In<Byte> bytes,
              Lists<Offset> strings) {
  for_ranges(engine, "rows", rows.size(), 1, [=](Index at, Index end) {
    for (Index row = at / width, column = at % width; at < end; ++row, column = 0) {
      const Index cells = lesser(width - column, end - at);
      const Index from = wrapping_add(strings[row].start, column);
      prefetch(strings, row, 1);
      prefetch(as_source(bytes), from, 1);
      read_ahead(rows.data() + at, lesser(cells, host_tile));
      pad_row({rows.data() + at, end - at}, cells, bytes, from,
              clamp(strings[row].items() - column, 0, cells));
      at += cells;
    }
  });
}

}  // namespace serrate::detail
