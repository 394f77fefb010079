// `select_ranks` as one chain of tiles. Each flags its bytes and the heads of its lists.
#pragma once

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/primitives/kokkos/map.hpp>
#include <serrate/kernels/primitives/kokkos/vector_tiles.hpp>

namespace serrate::detail {

template <class Keep>
struct RankTile {
  /// Tiles of 16384 positions, whose ranks fit 16 bits.
  static constexpr int thread_vectors = 4;
  static constexpr int resident_blocks = 5;
  using Tiles = VectorTiles<std::int8_t, thread_vectors>;

  struct Storage {
    Tiles::Flags kept;
    Tiles::Flags heads;  ///< Above each vector's flags, the cell of the last head before it, or 0.
    std::uint16_t ranks[Tiles::cells];
  };

  Tiles tiles;
  Keep keep;
  Index expected;
  Window<Index> ranks;
  Out<Index> kept_offsets;
  KokkosWatch watch;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index number) const {
    const VectorTile tile = tiles.tile(number);
    if (tiles.is_beyond(number)) return static_cast<void>(block.publish(0));
    block.step([&](int thread) { flag(storage, tile, thread); });
    const int count = storage.kept.count(block);
    if (!block.publish(count)) return;

    block.step([&](int thread) {
      const auto mark = [&](Index /*list*/, int cell) { storage.heads.set(cell); };
      if (tiles.visit_heads(tile, thread, mark) && tile.is_valid) return;
      kept_offsets.fault().raise();
      suspect(tiles.offsets().size() - 2);
    });
    const auto latest = [](int vector, Word word) -> Word {
      return word == 0 ? 0 : vector * vector_bytes + highest_bit(word);
    };
    const auto note = [](int /*vector*/, Word word, Word before) { return word | before << 16U; };
    storage.heads.template spread<Greatest<Word>>(block, latest, note);
    block.each([&](int thread) { stage(storage, thread); });

    const Index before = block.prefix(count);
    block.each([&](int thread) { emit(storage, tile, {before, before + count}, thread); });
  }

  /// Has `RankedListCheck` look for a failure up to `list`.
  SERRATE_FUNCTION void suspect(Index list) const { watch(list, fail(Error::out_of_bounds)); }

  SERRATE_FUNCTION void flag(Storage& storage, const VectorTile& tile, int thread) const {
    Tiles::Vectors vectors;
    tiles.load_vectors(tile, thread, vectors);
    SERRATE_UNROLL
    for (int k = 0; k < thread_vectors; ++k) {
      const int vector = thread + k * block_threads;
      Word bits = 0;
      SERRATE_UNROLL
      for (int item = 0; item < vector_bytes; ++item) {
        bits |= keep(item_of<std::int8_t>(vectors.own[k], item)) ? 1U << item : 0;
      }
      storage.kept[vector] = bits & Tiles::filled(tile, vector);
      storage.heads[vector] = 0;
    }
  }

  SERRATE_FUNCTION static void stage(Storage& storage, int thread) {
    SERRATE_NO_UNROLL
    for (int vector = thread; vector < thread_vectors * block_threads; vector += block_threads) {
      const Word kept = storage.kept[vector];
      const Word heads = storage.heads[vector];
      if ((kept & Tiles::Flags::low_half) == 0) continue;
      std::uint16_t* to = storage.ranks + (kept >> 16U);
      Word rank = vector * vector_bytes - (heads >> 16U);
      SERRATE_UNROLL
      for (int k = 0; k < vector_bytes; ++k) {
        if ((heads >> k & 1U) != 0) rank = 0;
        if ((kept >> k & 1U) != 0) *to++ = static_cast<std::uint16_t>(rank);
        ++rank;
      }
    }
  }

  SERRATE_FUNCTION void emit(Storage& storage, const VectorTile& tile, Range slots,
                             int thread) const {
    // The list that began in an earlier tile was ranked from cell 0.
    const Window<const Index> offsets = tiles.offsets();
    const Index carried = wrapping_subtract(tile.base, offsets[greater(tile.first - 1, 0)]);
    const Index first_head =
        tile.heads == 0 ? tile.end : wrapping_subtract(offsets[tile.first], tile.base);
    const int continued = storage.kept.before(static_cast<int>(clamp(first_head, 0, tile.end)));

    // The slots before the first multiple of 32 come last, so that a warp's stores fill lines.
    const auto count = static_cast<int>(distance(slots.begin, lesser(slots.end, ranks.size())));
    const int lead = count > warp_size ? static_cast<int>(-slots.begin & (warp_size - 1)) : 0;
    for_thread_items(thread, count, [&](int turn) {
      const int k = turn + lead < count ? turn + lead : turn + lead - count;
      ranks.store(slots.begin + k, wrapping_add(storage.ranks[k], k < continued ? carried : 0));
    });
    tiles.visit_heads(tile, thread, [&](Index list, int cell) {
      kept_offsets.store(list, slots.begin + storage.kept.before(cell));
    });
    const bool is_last = tile.heads > 0 && tile.first + tile.heads == offsets.size();
    if (thread == 0 && is_last && slots.end != expected) suspect(offsets.size() - 1);
  }
};

template <class Keep>
void run_select_ranks(KokkosEngine& engine, Window<const Index> offsets, In<std::int8_t> bytes,
                      const Keep& keep, Index expected, Window<Index> ranks,
                      Out<Index> kept_offsets) {
  const typename RankTile<Keep>::Tiles tiles(engine, offsets, bytes);
  const KokkosWatch watch = engine.watch();
  launch_chained(engine, "select", tiles.count(),
                 RankTile<Keep>{tiles, keep, expected, ranks, kept_offsets, watch});
  explain(engine, watch, RankedListCheck{offsets});
}

}  // namespace serrate::detail
