// The host's forms of what device/utf8.hpp describes.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/primitives/utf8.hpp>

namespace serrate::detail {

class HostFlag {
 public:
  explicit HostFlag(HostEngine& engine) : flag_(engine.scratch<int>(1).data()) { *flag_ = 0; }
  void raise() const { Fault(flag_).raise(); }
  [[nodiscard]] bool raised() const { return *flag_ != 0; }

 private:
  int* flag_;
};

inline HostFlag lowered_flag(HostEngine& engine) { return HostFlag(engine); }

template <class Offset>
Characters usual_characters(HostEngine& engine, In<Byte> bytes, Window<const Offset> offsets,
                            HostFlag irregular) {
  const Index origin = offsets[0];
  const Window<const Byte> text =
      bytes.subspan(origin, distance(origin, offsets[offsets.size() - 1]));
  const Index words = Ranks::words_for(text.size());
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  const Out<Index> counts = engine.scratch<Index>(words);
  for_ranges(engine, "leads", words, Ranks::word_bits, [=](Index begin, Index end) {
    UsualLeads<Octet> leads(begin == 0 ? 0 : octet_at(text, begin * Ranks::word_bits - 8));
    for (Index word = begin; word < end; ++word) {
      const Index first = word * Ranks::word_bits;
      std::uint64_t continuing = 0;
      for (Index k = 0; k < Ranks::word_bits; k += 8) {
        continuing |= leads.take(octet_at(text, first + k)) * 0x0002040810204081 >> 56U << k;
      }
      const Index left = text.size() - first;
      bits[word] = ~(continuing | (left < Ranks::word_bits ? ~std::uint64_t{0} << left : 0));
    }
    if (leads.is_wrong()) irregular.raise();
  });
  count_flags(engine, bits, counts.data(), words);
  return {{bytes.data(), bytes.size()}, origin, {bits, counts.data(), text.size()}};
}

/// Decodes the characters that begin in some cells, and returns how many there are.
inline Index decode_cells(Word* points, const Characters& text, Range cells) {
  Index count = 0;
  for (Index first = cells.begin / Ranks::word_bits * Ranks::word_bits; first < cells.end;
       first += Ranks::word_bits) {
    std::uint64_t bits = text.leads.bits(first / Ranks::word_bits);
    if (first < cells.begin) bits &= ~std::uint64_t{0} << (cells.begin - first);
    if (cells.end - first < Ranks::word_bits) bits &= ~(~std::uint64_t{0} << (cells.end - first));
    if (count + count_bits(bits) > code_point_tile) break;
    for (; bits != 0; bits &= bits - 1) {
      const Index position = text.origin + first + std::countr_zero(bits);
      points[count++] = static_cast<Word>(octet_at(text.bytes, position));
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
  const bool bypass = should_bypass(engine, table.slots.size(), sizeof(Word));
  for_ranges(engine, "rows", table.slots.size(), 1, [=](Index begin, Index end) {
    Stream<Word, 1, code_point_tile> stream({table.slots.data()}, begin, end, bypass);
    TableCut from = table.cut_at(begin);
    for (Index slot = begin; slot < end; slot += code_point_tile) {
      const Index size = lesser(end - slot, code_point_tile);
      const TableCut to = table.cut_at(slot + size);
      store_tile(table, {bypass ? stream.stage() : table.slots.data() + slot, size}, from, to);
      if (bypass) stream.put(size);
      from = to;
    }
  });
}

}  // namespace serrate::detail
