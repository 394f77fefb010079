// Drops repeated strings on a Kokkos space, as repeats_host.hpp does.
#pragma once

#include <cstdint>

#include <serrate/kernels/strings/repeats.hpp>

namespace serrate::detail {

/// A thread compares a string of up to eight bytes. Longer ones are queued for several threads
/// each.
struct NewStringTile {
  static constexpr int medium_bytes = 128;
  static constexpr int medium_threads = 4;

  struct Storage {
    alignas(std::uint64_t) Byte is_new[tile_items];
    std::uint16_t queue[tile_items];  ///< Medium strings from the front, long ones from the back.
    int queued[2];
  };

  Neighbours strings;
  Window<const Byte> huge_differs;
  SelectionScratch kept;
  int tile_words;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Index first = tile * tile_words * Selection::word_bits;
    const int slots = tile_words * int{Selection::word_bits};
    const auto size = static_cast<int>(lesser(strings.offsets.size() - 1 - first, slots));
    block.step([&](int thread) {
      if (thread < 2) storage.queued[thread] = 0;
      for (int k = size + thread; k < slots; k += block_threads) storage.is_new[k] = 0;
    });
    block.step([&](int thread) { compare_short(storage, first, size, thread); });
    block.step([&](int thread) {
      for (int k = thread / medium_threads; k < storage.queued[0];
           k += block_threads / medium_threads) {
        compare_queued(storage, first, storage.queue[k], thread % medium_threads, medium_threads);
      }
      for (int k = thread / warp_size; k < storage.queued[1]; k += block_threads / warp_size) {
        compare_queued(storage, first, storage.queue[tile_items - 1 - k], thread % warp_size,
                       warp_size);
      }
    });
    block.each([&](int thread) {
      if (thread >= 8 * lesser(kept.words() - tile * tile_words, tile_words)) return;
      reinterpret_cast<Byte*>(kept.bits)[first / 8 + thread] =
          pack_lowest(load_as<std::uint64_t>(storage.is_new + 8 * thread));
    });
  }

  SERRATE_FUNCTION void compare_short(Storage& storage, Index first, int size, int thread) const {
    const Window<const Byte> bytes = strings.bytes;
    Word waiting = 0;
    for_thread_items(thread, size, [&](unsigned k) {
      const Index common = strings.common_size(first + k);
      const Index start = strings.offsets[first + k];
      const Index last_start = bytes.size() - 16;
      const bool is_short = is_below(common - 1, 8) & (start >= 16) & (start <= last_start);
      const Byte* const own = bytes.data() + (is_short ? start : 0);
      const Index count = is_short ? common : 0;
      const std::uint64_t unlike = uint64_if(is_short, own - count) ^ uint64_if(is_short, own);
      storage.is_new[k] = (common < 0) | (first_bytes(unlike, count) != 0);
      waiting |= Word{common > 0 && !is_short} << (k / block_threads);
    });
    while (waiting != 0) {
      const int turn = highest_bit(waiting);
      waiting ^= Word{1} << turn;
      const int k = thread + turn * block_threads;
      const Index start = strings.offsets[first + k];
      const Index common = strings.offsets[first + k + 1] - start;
      if (common > granule_bytes) {
        storage.is_new[k] = huge_differs[start / granule_bytes];
      } else if (common > medium_bytes) {
        storage.queue[tile_items - 1 - relaxed_add(storage.queued + 1, 1)] = k;
      } else {
        storage.queue[relaxed_add(storage.queued, 1)] = k;
      }
    }
  }

  SERRATE_FUNCTION void compare_queued(Storage& storage, Index first, int k, int thread,
                                       int threads) const {
    const Index start = strings.offsets[first + k];
    const auto size = static_cast<int>(strings.offsets[first + k + 1] - start);
    bool differs = false;
    SERRATE_NO_UNROLL
    for (int at = thread * vector_bytes; at < size; at += threads * vector_bytes) {
      differs = differs | items_differ(strings.bytes, start - size + at, start + at,
                                       lesser(size - at, vector_bytes));
    }
    if (differs) relaxed_store(storage.is_new + k, 1);
  }

  /// The eight bytes at an address with 16 in the buffer, without a branch.
  SERRATE_FUNCTION static std::uint64_t uint64_if(bool wanted, const Byte* address) {
    const int skew = vector_skew(address) % 8;
    const std::uint64_t low = wanted ? load_as<std::uint64_t>(address - skew) : 0;
    const std::uint64_t high = wanted ? load_as<std::uint64_t>(address - skew + 8) : 0;
    return low >> (8 * skew) | high << 1U << (63 - 8 * skew);
  }
};

/// A rule of `select_by_rule`: it flags the bytes at which keeping starts or stops, and then those
/// after an odd number of such.
struct KeepStrings {
  using Tiles = InPlaceTiles<Byte>;

  Selection kept;
  Out<Index> kept_offsets;
  Out<Index> kept_count;

  template <class Block>
  SERRATE_FUNCTION void flag(const Block& block, const Tiles& tiles, const VectorTile& tile,
                             PerThread<Tiles::Vectors>& vectors, Tiles::Flags& flags) const {
    block.step([&](int thread) {
      tiles.load_vectors(tile, thread, vectors[thread]);
      SERRATE_UNROLL
      for (int k = 0; k < in_place_vectors; ++k) flags[thread + k * block_threads] = 0;
    });
    block.step([&](int thread) {
      if (thread == 0 && kept.is_kept(tile.first - 1)) flags.flip(tile.begin);
      tiles.visit_heads(tile, thread, [&](Index string, int cell) {
        if (kept.is_kept(string) != kept.is_kept(string - 1)) flags.flip(cell);
      });
    });
    const auto turns = [](int /*vector*/, Word word) -> Word { return count_bits(word); };
    const auto inside = [&](int vector, Word word, Word before) {
      word ^= before & 1U;
      SERRATE_UNROLL
      for (unsigned reach = 1; reach < vector_bytes; reach *= 2) word ^= word << reach;
      return word & Tiles::filled(tile, vector);
    };
    flags.spread<AddFew<Word>>(block, turns, inside);
  }

  SERRATE_FUNCTION void note(Index string, Index before) const {
    const Selected own = kept[string];
    const bool is_end = string == kept.size();
    kept_offsets.store_when(is_end | own.is_kept, own.before, before);
    kept_count.store_when(is_end, 0, own.before + 1);
  }
};

[[maybe_unused]] static void drop_repeated_strings(KokkosEngine& engine, Out<Byte> bytes,
                                                   Window<const Index> offsets,
                                                   Out<Index> kept_offsets, Out<Index> kept_count) {
  // Long strings come few to a tile, so that the tiles fill the device.
  constexpr Index tile_bytes = 32768;
  const Neighbours strings{as_source(bytes), offsets};
  const SelectionScratch kept(engine, offsets.size() - 1);
  const Index wanted = kept.size / divide_up(bytes.size() + 1, tile_bytes) / Selection::word_bits;
  const auto words = static_cast<int>(clamp(wanted, 1, tile_items / Selection::word_bits));
  launch_tiles(engine, "new_strings", divide_up(kept.words(), words),
               NewStringTile{strings, compare_huge_strings(engine, strings), kept, words});
  select_by_rule(engine, offsets, bytes,
                 KeepStrings{count_flags(engine, kept), kept_offsets, kept_count});
}

}  // namespace serrate::detail
