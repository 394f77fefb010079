// Pads strings on a Kokkos space, as padding_host.hpp does.
#pragma once

#include <cstdint>

#include <serrate/kernels/strings/utf8.hpp>

namespace serrate::detail {

inline KokkosFlag new_flag(KokkosEngine& engine) { return engine.flag(); }

/// The whole buffer, so that the host need not know the offsets.
template <class Offset>
Range positions_to_classify(KokkosEngine& /*engine*/, In<Byte> bytes,
                            Window<const Offset> /*offsets*/) {
  return {0, bytes.size()};
}

/// Decodes a tile's characters, and then looks each slot up among them.
template <class Offset>
struct CodePointTile {
  struct Storage {
    Word points[code_point_tile];
    std::int16_t firsts[code_point_tile + 2];  ///< Of each row among the points.
  };

  CodePointTable<Offset> table;
  int size;
  int width;        ///< No more than `size`. A longer row counts as the part that is in the tile.
  Word reciprocal;  ///< Of `width`, in units of 2^-31.
  TableCut* cuts;

  SERRATE_FUNCTION void operator()(Index tile) const {
    cuts[tile] = table.cut_at(lesser(tile * size, table.slots.size()));
  }

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const TableCut from = cuts[tile];
    const Index end = lesser(cuts[tile + 1].cell, from.cell + 4 * size);
    const Index skipped = table.text.leads.before(from.cell);
    const auto slots = static_cast<int>(lesser(table.slots.size() - tile * size, size));
    const int column = width - static_cast<int>(lesser(table.width - from.column, width));
    block.step([&](int thread) {
      const int rows = row_of(column + slots - 1) + 1;
      for_thread_items(thread, rows, [&](int k) {
        const Index next = table.text.before(table.offsets[from.row + k + 1]) - skipped;
        storage.firsts[k + 1] = static_cast<std::int16_t>(clamp(next, 0, size));
      });
      if (thread == 0) storage.firsts[0] = static_cast<std::int16_t>(-column);
      SERRATE_NO_UNROLL
      for (Index cell = (from.cell / 8 + thread) * 8; cell < end;
           cell += Index{8} * block_threads) {
        decode_eight(storage, cell, skipped);
      }
    });
    block.step([&](int thread) {
      Word* const own = table.slots.data() + tile * size;
      for_thread_items(thread, slots, [&](int k) {
        const int row = row_of(column + k);
        const int point = storage.firsts[row] + column + k - row * width;
        own[k] = point < storage.firsts[row + 1] ? storage.points[point] : 0;
      });
    });
  }

  [[nodiscard]] SERRATE_FUNCTION int row_of(int slot) const {
    return static_cast<int>(std::uint64_t{2 * static_cast<Word>(slot)} * reciprocal >> 32U);
  }

  SERRATE_FUNCTION void decode_eight(Storage& storage, Index cell, Index skipped) const {
    const Selection& leads = table.text.leads;
    const auto flags =
        static_cast<Word>(leads.bits(cell / Selection::word_bits) >> (cell % Selection::word_bits));
    auto point = static_cast<Word>(leads.before(cell) - skipped);
    const Vector vector = skewed_vector_at(table.text.bytes, table.text.origin + cell);
    SERRATE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const Word own = decode(bits_from(vector.words[k / 4], vector.words[k / 4 + 1], 8 * (k % 4)));
      const Word is_lead = flags >> k & 1U;
      if (is_lead != 0 && point < code_point_tile) storage.points[point] = own;
      point += is_lead;
    }
  }
};

template <class Offset>
void store_code_points(KokkosEngine& engine, CodePointTable<Offset> table) {
  if (table.slots.size() == 0) return;
  const ScratchScope scope(engine);
  const int size = tile_size_for(engine, code_point_tile);
  const Index tiles = divide_up(table.slots.size(), size);
  const auto width = static_cast<int>(lesser(table.width, size));
  const CodePointTile<Offset> tile{table, size, width, (Word{1} << 31U) / width + 1,
                                   engine.scratch<TableCut>(tiles + 1).data()};
  launch_workers(engine, "partition", tiles + 1, tile);
  launch_tiles(engine, "rows", tiles, tile);
}

/// A thread gathers the parts of the rows that share a vector of the output.
template <class Offset>
static void pad_rows(KokkosEngine& engine, Window<Byte> rows, Index width, In<Byte> bytes,
                     Lists<Offset> strings) {
  const double reciprocal = 1.0 / static_cast<double>(width);
  const VectorCuts cuts(rows.size(), rows.data());
  const auto gather = SERRATE_LAMBDA(Index number) {
    const Index at = cuts[number].begin;
    const auto count = static_cast<int>(cuts[number].end - at);
    // The middle of a cell is far enough from other rows for the rounding not to matter.
    auto row = static_cast<Index>((static_cast<double>(at) + 0.5) * reciprocal);
    Vector vector{};
    SERRATE_NO_UNROLL
    for (Index head = row * width - at; head < count; head += width) {
      const ListBounds string = strings[row++];
      const Index size = lesser(string.items(), width);
      const auto begin = static_cast<int>(greater(head, 0));
      const auto end = static_cast<int>(clamp(head + size, 0, count));
      if (end <= begin) continue;
      if (string.start < 0 || string.start > bytes.size() - size) bytes.fault().raise();
      const Vector own = skewed_vector_at(bytes_of(bytes.data(), bytes.size()),
                                          wrapping_subtract(string.start, head));
      const Vector part = bytes_between(own, begin, end);
      SERRATE_UNROLL
      for (int k = 0; k < 4; ++k) vector.words[k] |= part.words[k];
    }
    if (count == vector_bytes) return store_as(rows.data() + at, vector);
    SERRATE_UNROLL
    for (int k = 0; k < vector_bytes - 1; ++k) {
      if (k < count) rows.store(at + k, item_of<Byte>(vector, k));
    }
  };
  map(engine, over(cuts.vectors()), costly(gather));
}

}  // namespace serrate::detail
