// select_ranks(engine, ranks, new_offsets, mask, offsets, expected, check(i) -> Check)
//     Stores the rank within its list of each position whose mask byte is not 0, as far as `ranks`
//     reaches, and for each offset how many are before it. There must be an offset. Offsets that
//     decrease or leave the mask are a fault, and then the first list that fails `check` fails the
//     call. If the number selected is not `expected`, the check of the last offset does.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/device/list_tiles.hpp>

namespace serrate::detail {

struct SelectRanks {
  /// Tiles of 16384 positions, whose ranks fit 16 bits.
  static constexpr int lane_quads = 4;
  using Tiles = ListTiles<std::int8_t, lane_quads>;
  using Flags = TileFlags<quad_bytes, lane_quads>;
  static constexpr int resident_blocks = 5;

  struct Storage {
    Flags selected;
    Flags heads;  ///< Above each quad's flags, the cell of the latest head before it, or 0.
    std::uint16_t ranks[Tiles::cells];
  };

  Tiles tiles;
  Window<Index> ranks;
  Out<Index> new_offsets;
  Index expected;
  DeviceWatch watch;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index number) const {
    const ListTile tile = tiles[number];
    if (tile.is_beyond) return static_cast<void>(crew.announce(0));
    crew.step([&](int lane) { flag(storage, tile, lane); });
    const int count = storage.selected.count(crew);
    if (!crew.announce(count)) return;
    crew.step([&](int lane) {
      const auto mark = [&](Index /*list*/, int cell) { storage.heads.set(cell); };
      if (tiles.visit_heads(tile, lane, mark) && tile.is_valid) return;
      new_offsets.fault().raise();
      suspect(tiles.offsets().size() - 2);
    });
    const auto latest = [](int quad, Word word) -> Word {
      return word == 0 ? 0 : quad * quad_bytes + 31 - leading_zeros(word);
    };
    const auto note = [](int /*quad*/, Word word, Word before) { return word | before << 16U; };
    storage.heads.spread<WordMaximum>(crew, latest, note);
    crew.step([&](int lane) { stage(storage, lane); });
    const Index before = crew.before(count);
    crew.step([&](int lane) { emit(storage, tile, {before, before + count}, lane); });
  }

  SERRATE_FUNCTION void suspect(Index i) const { watch(i, fail(Error::out_of_bounds)); }

  SERRATE_FUNCTION void flag(Storage& storage, const ListTile& tile, int lane) const {
    Tiles::Quads quads;
    tiles.load_quads(tile, lane, quads);
    SERRATE_UNROLL
    for (int k = 0; k < lane_quads; ++k) {
      const int quad = lane + k * team_threads;
      storage.selected[quad] = nonzero_bits(quads.own[k]) & Tiles::filled(tile, quad);
      storage.heads[quad] = 0;
    }
  }

  SERRATE_FUNCTION static void stage(Storage& storage, int lane) {
    SERRATE_NO_UNROLL
    for (int quad = lane; quad < lane_quads * team_threads; quad += team_threads) {
      const Word selected = storage.selected[quad];
      const Word heads = storage.heads[quad];
      if ((selected & Flags::low_half) == 0) continue;
      std::uint16_t* to = storage.ranks + (selected >> 16U);
      Word rank = quad * quad_bytes - (heads >> 16U);
      SERRATE_UNROLL
      for (int k = 0; k < quad_bytes; ++k) {
        if ((heads >> k & 1U) != 0) rank = 0;
        if ((selected >> k & 1U) != 0) *to++ = static_cast<std::uint16_t>(rank);
        ++rank;
      }
    }
  }

  SERRATE_FUNCTION void emit(Storage& storage, const ListTile& tile, Range slots, int lane) const {
    // The list that began in an earlier tile was ranked from cell 0.
    const Window<const Index> offsets = tiles.offsets();
    const Index carried = wrapping_subtract(tile.base, offsets[greater(tile.first - 1, 0)]);
    const Index first_head =
        tile.heads == 0 ? tile.end : wrapping_subtract(offsets[tile.first], tile.base);
    const int continued = storage.selected.before(static_cast<int>(clamp(first_head, 0, tile.end)));
    const auto count = static_cast<int>(distance(slots.begin, lesser(slots.end, ranks.size())));
    for_lane_slots(lane, slots.begin, count, [&](int k) {
      ranks.store(slots.begin + k, wrapping_add(storage.ranks[k], k < continued ? carried : 0));
    });
    tiles.visit_heads(tile, lane, [&](Index list, int cell) {
      new_offsets.store(list, slots.begin + storage.selected.before(cell));
    });
    const bool is_last = tile.heads > 0 && tile.first + tile.heads == offsets.size();
    if (lane == 0 && is_last && slots.end != expected) suspect(offsets.size() - 1);
  }
};

template <class Checker>
void select_ranks(DeviceEngine& engine, Window<Index> ranks, Out<Index> new_offsets,
                  In<std::int8_t> mask, Window<const Index> offsets, Index expected,
                  Checker check) {
  const ScratchScope scope(engine);
  const SelectRanks::Tiles tiles(engine, offsets, mask);
  const DeviceWatch watch = engine.watch();
  launch_chained(engine, "select", tiles.count(),
                 SelectRanks{tiles, ranks, new_offsets, expected, watch});
  explain(engine, watch, check);
}

}  // namespace serrate::detail
