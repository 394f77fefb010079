// `select_in_place` as one chain of tiles. Where tiles are not chained in one pass, they select
// into a copy.
#pragma once

#include <serrate/kernels/primitives/kokkos/map.hpp>
#include <serrate/kernels/primitives/kokkos/vector_tiles.hpp>

namespace serrate::detail {

template <class T>
using InPlaceTiles = VectorTiles<T, in_place_vectors>;

/// A `Rule` has `flag(block, tiles, tile, vectors, flags)`, which loads a tile and flags what it
/// keeps, and `note(list, before)`, which learns for each offset the items kept before it.
template <class T, class Rule>
struct InPlaceTile {
  using Tiles = InPlaceTiles<T>;
  static constexpr int resident_blocks = 4;

  struct Storage {
    typename Tiles::Flags flags;
    alignas(vector_bytes) T kept[Tiles::cells + 2 * Tiles::vector_items];
  };

  Tiles tiles;
  Out<T> out;
  Index* total;  ///< Receives how many items were kept.
  Rule rule;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index number) const {
    const VectorTile tile = tiles.tile(number);
    if (tiles.is_beyond(number)) return static_cast<void>(block.publish(0));
    if (!tile.is_valid) out.fault().raise();
    PerThread<typename Tiles::Vectors> vectors;
    rule.flag(block, tiles, tile, vectors, storage.flags);
    const int count = storage.flags.count(block);
    if (!block.publish(count)) return;
    block.each([&](int thread) { stage(storage, vectors[thread], thread); });

    const Index before = block.prefix(count);
    block.each([&](int thread) {
      move_out(storage, out.subspan(before, count), thread);
      const bool is_ordered = tiles.visit_heads(tile, thread, [&](Index list, int cell) {
        rule.note(list, before + storage.flags.before(cell));
      });
      if (!is_ordered) out.fault().raise();
      const bool is_last = tile.first + tile.heads == tiles.offsets().size();
      if (thread == 0 && is_last) relaxed_store(total, before + count);
    });
  }

  SERRATE_FUNCTION static void stage(Storage& storage, const typename Tiles::Vectors& vectors,
                                     int thread) {
    int vector = thread;
    SERRATE_UNROLL
    for (const Vector& own : vectors.own) {
      const Word word = storage.flags[vector];
      vector += block_threads;
      if ((word & Tiles::Flags::low_half) == 0) continue;
      T* to = storage.kept + (word >> 16U);
      SERRATE_UNROLL
      for (int k = 0; k < Tiles::vector_items; ++k) {
        if ((word >> k & 1U) != 0) *to++ = item_of<T>(own, k);
      }
    }
  }

  SERRATE_FUNCTION static void move_out(const Storage& storage, Window<T> own, int thread) {
    auto* const to = reinterpret_cast<Byte*>(own.data());
    const auto* const from = reinterpret_cast<const Byte*>(storage.kept);
    const auto size = static_cast<int>(own.size() * sizeof(T));
    constexpr std::uintptr_t line = 128;
    const int head = lesser(static_cast<int>(-reinterpret_cast<std::uintptr_t>(to) % line), size);
    const int tail = size - (size - head) % vector_bytes;
    if (thread < head) to[thread] = from[thread];
    if (tail + thread < size) to[tail + thread] = from[tail + thread];
    for (int at = head + thread * vector_bytes; at < tail; at += block_threads * vector_bytes) {
      store_as(to + at, unaligned_vector(from + at));
    }
  }
};

template <class T>
struct CopyBack {
  Out<T> to;
  const T* from;
  Index* total;

  SERRATE_FUNCTION Index operator()() const { return *total; }

  SERRATE_FUNCTION void operator()(Range piece) const {
    for (Index i = piece.begin; i < piece.end; ++i) to.store(i, load(from + i));
  }
};

struct ClearTotal {
  Index* total;

  SERRATE_FUNCTION void operator()(Index /*worker*/) const { *total = 0; }
};

template <class T, class Rule>
void select_by_rule(KokkosEngine& engine, Window<const Index> offsets, Out<T> items,
                    const Rule& rule) {
  const InPlaceTiles<T> tiles(engine, offsets, items);
  InPlaceTile<T, Rule> tile{tiles, items, engine.scratch<Index>(1).data(), rule};
  if (tiles.count() == 1 || chains_in_one_pass(engine)) {
    return launch_chained(engine, "select", tiles.count(), tile);
  }
  tile.out = engine.scratch<T>(items.size());
  launch_workers(engine, "clear", 1, ClearTotal{tile.total});
  launch_chained(engine, "select", tiles.count(), tile);
  const CopyBack<T> copy{items, tile.out.data(), tile.total};
  run_pieces(engine, Pieces(copy, items.size(), divide_up(sizeof(Word), sizeof(T))), copy);
}

/// The item before a tile can be overwritten before the tile has read it only if nothing has been
/// dropped yet, and so only by itself.
template <class T, class Keep>
struct NeighbourRule {
  using Tiles = InPlaceTiles<T>;

  Out<T> items;
  Keep keep;
  Out<Index> kept_offsets;

  template <class Block>
  SERRATE_FUNCTION void flag(const Block& block, const Tiles& tiles, const VectorTile& tile,
                             PerThread<typename Tiles::Vectors>& vectors,
                             typename Tiles::Flags& flags) const {
    block.step([&](int thread) {
      tiles.load_vectors(tile, thread, vectors[thread]);
      T previous[in_place_vectors];
      SERRATE_UNROLL
      for (int k = 0; k < in_place_vectors; ++k) {
        const int cell = (thread + k * block_threads) * Tiles::vector_items;
        const bool exists = cell < tile.end && tile.base + cell > 0;
        previous[k] = exists ? load(items.data() + tile.base + cell - 1) : T{};
      }
      SERRATE_UNROLL
      for (int k = 0; k < in_place_vectors; ++k) {
        const int vector = thread + k * block_threads;
        flags[vector] = kept_of(vectors[thread].own[k], previous[k]) & Tiles::filled(tile, vector);
      }
    });
    block.step([&](int thread) {
      const auto mark = [&](Index /*list*/, int cell) {
        if (cell < tile.end) flags.set(cell);
      };
      tiles.visit_heads(tile, thread, mark);
      const bool begins_list =
          tile.first > 0 && tiles.offsets()[tile.first - 1] == tile.base + tile.begin;
      if (thread == 0 && begins_list) mark(tile.first - 1, tile.begin);
    });
  }

  [[nodiscard]] SERRATE_FUNCTION Word kept_of(const Vector& vector, T previous) const {
    Word bits = 0;
    SERRATE_UNROLL
    for (int k = 0; k < Tiles::vector_items; ++k) {
      const T item = item_of<T>(vector, k);
      bits |= keep(item, previous) ? 1U << k : 0;
      previous = item;
    }
    return bits;
  }

  SERRATE_FUNCTION void note(Index list, Index before) const { kept_offsets.store(list, before); }
};

template <class T, class Keep>
void run_select_in_place(KokkosEngine& engine, Window<const Index> offsets, Out<T> items,
                         const Keep& keep, Out<Index> kept_offsets) {
  select_by_rule(engine, offsets, items, NeighbourRule<T, Keep>{items, keep, kept_offsets});
}

}  // namespace serrate::detail
