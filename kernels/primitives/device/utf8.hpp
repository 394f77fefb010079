// usual_characters(engine, bytes, offsets, irregular) -> Characters
//     The leads between the first and the last offset by `UsualLeads`. Raises the flag, which comes
//     from `lowered_flag`, if that is wrong.
// store_code_points(engine, table)
//     Fills the table's slots, given that every string fits its row.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/device/word_ranks.hpp>
#include <serrate/kernels/primitives/utf8.hpp>

namespace serrate::detail {

inline DeviceFlag lowered_flag(DeviceEngine& engine) { return engine.flag(); }

/// The cells span the whole buffer from an aligned address on, so the host need not know offsets.
template <class Offset>
struct LeadTile {
  using Storage = WordRanks::Storage;
  static constexpr int half_bits = 32;
  static constexpr int resident_blocks = 8;

  In<Byte> bytes;
  Window<const Offset> offsets;
  WordRanks ranks;
  DeviceFlag irregular;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    crew.step(
        [&](int lane) { classify(storage, tile * ranks.tile_words, ranks.words_of(tile), lane); });
    ranks.finish(crew, storage, tile);
  }

  SERRATE_FUNCTION void classify(Storage& storage, Index first, int size, int lane) const {
    const Index origin = offsets[0];
    const Window<const Byte> text =
        bytes.subspan(origin, distance(origin, offsets[offsets.size() - 1]));
    const Index begin =
        first * Ranks::word_bits - quad_skew(bytes.data()) - (text.size() > 0 ? origin : 0);
    bool is_wrong = false;
    if (begin >= 4 && begin + size * Ranks::word_bits <= text.size()) {
      for_lane_items(lane, 2 * size, [&](int k) {
        const Byte* const own = text.data() + begin + k * half_bits;
        storage.halves[k] =
            leads_of(load_word(own - 4), load_quad(own), load_quad(own + quad_bytes), is_wrong);
      });
    } else {
      SERRATE_NO_UNROLL
      for (int k = lane; k < 2 * size; k += team_threads) {
        const Index at = begin + Index{k} * half_bits;
        const Word inside = low_bits(static_cast<int>(clamp(text.size() - at, 0, half_bits))) &
                            ~low_bits(static_cast<int>(clamp(-at, 0, half_bits)));
        storage.halves[k] = 0;
        if (at <= -half_bits || at > text.size()) continue;
        storage.halves[k] = inside & leads_of(aligned_quad_at(text, at - quad_bytes).words[3],
                                              aligned_quad_at(text, at),
                                              aligned_quad_at(text, at + quad_bytes), is_wrong);
      }
    }
    if (is_wrong) irregular.raise();
  }

  SERRATE_FUNCTION static Word leads_of(Word previous, const Quad& low, const Quad& high,
                                        bool& is_wrong) {
    UsualLeads<Word> leads(previous);
    Word continuing = 0;
    SERRATE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const Word flags = leads.take(k < 4 ? low.words[k % 4] : high.words[k % 4]);
      continuing = bits_from(continuing, pack_highest(flags), 4);
    }
    is_wrong = is_wrong | leads.is_wrong();
    return ~continuing;
  }
};

template <class Offset>
Characters usual_characters(DeviceEngine& engine, In<Byte> bytes, Window<const Offset> offsets,
                            DeviceFlag irregular) {
  const Index skew = quad_skew(bytes.data());
  const WordRanks ranks(engine, skew + bytes.size(), WordRanks::most_words);
  launch_chained(engine, "leads", ranks.tiles(),
                 LeadTile<Offset>{bytes, offsets, ranks, irregular});
  return {{bytes.data(), bytes.size()}, -skew, ranks.result()};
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

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    const TableCut from = cuts[tile];
    const Index end = lesser(cuts[tile + 1].cell, from.cell + 4 * size);
    const Index skipped = table.text.leads.before(from.cell);
    const auto slots = static_cast<int>(lesser(table.slots.size() - tile * size, size));
    const int column = width - static_cast<int>(lesser(table.width - from.column, width));
    crew.step([&](int lane) {
      const int rows = row_of(column + slots - 1) + 1;
      for_lane_items(lane, rows, [&](int k) {
        const Index next = table.text.before(table.offsets[from.row + k + 1]) - skipped;
        storage.firsts[k + 1] = static_cast<std::int16_t>(clamp(next, 0, size));
      });
      if (lane == 0) storage.firsts[0] = static_cast<std::int16_t>(-column);
      SERRATE_NO_UNROLL
      for (Index cell = (from.cell / 8 + lane) * 8; cell < end; cell += Index{8} * team_threads) {
        decode_eight(storage, cell, skipped);
      }
    });
    crew.step([&](int lane) {
      Word* const own = table.slots.data() + tile * size;
      for_lane_items(lane, slots, [&](int k) {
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
    const Ranks& leads = table.text.leads;
    const auto flags =
        static_cast<Word>(leads.bits(cell / Ranks::word_bits) >> (cell % Ranks::word_bits));
    auto point = static_cast<Word>(leads.before(cell) - skipped);
    const Quad quad = quad_at(table.text.bytes, table.text.origin + cell);
    SERRATE_UNROLL
    for (int k = 0; k < 8; ++k) {
      const Word own = decode(bits_from(quad.words[k / 4], quad.words[k / 4 + 1], 8 * (k % 4)));
      const Word is_lead = flags >> k & 1U;
      if (is_lead != 0 && point < code_point_tile) storage.points[point] = own;
      point += is_lead;
    }
  }
};

template <class Offset>
void store_code_points(DeviceEngine& engine, CodePointTable<Offset> table) {
  if (table.slots.size() == 0) return;
  const ScratchScope scope(engine);
  const int size = crew_tile_size(engine, code_point_tile);
  const Index tiles = divide_up(table.slots.size(), size);
  const auto width = static_cast<int>(lesser(table.width, size));
  const CodePointTile<Offset> tile{table, size, width, (Word{1} << 31U) / width + 1,
                                   engine.scratch<TableCut>(tiles + 1).data()};
  launch_workers(engine, "partition", tiles + 1, tile);
  launch_crews(engine, "rows", tiles, tile);
}

}  // namespace serrate::detail
