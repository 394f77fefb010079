// rank_new_strings(engine, strings) -> Ranks
//     The strings that differ from the one before them. One that is reversed or leaves the buffer
//     counts as different.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/device/word_ranks.hpp>
#include <serrate/kernels/primitives/string_repeats.hpp>

namespace serrate::detail {

/// A lane compares a string of up to eight bytes. Longer ones are queued for several lanes each.
struct NewStringTile {
  static constexpr int medium_bytes = 128;
  static constexpr int medium_lanes = 4;

  struct Storage {
    alignas(Octet) Byte is_new[tile_items];
    std::uint16_t queue[tile_items];  ///< Medium strings from the front, long ones from the back.
    int queued[2];
    WordRanks::Storage ranks;
  };

  Neighbours strings;
  Window<const Byte> huge_differs;
  WordRanks ranks;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    const Index first = tile * ranks.tile_words * Ranks::word_bits;
    const int slots = ranks.tile_words * int{Ranks::word_bits};
    const auto size = static_cast<int>(lesser(strings.offsets.size() - 1 - first, slots));
    crew.step([&](int lane) {
      if (lane < 2) storage.queued[lane] = 0;
      for (int k = size + lane; k < slots; k += team_threads) storage.is_new[k] = 0;
    });
    crew.step([&](int lane) { compare_short(storage, first, size, lane); });
    crew.step([&](int lane) {
      for (int k = lane / medium_lanes; k < storage.queued[0]; k += team_threads / medium_lanes) {
        compare_queued(storage, first, storage.queue[k], lane % medium_lanes, medium_lanes);
      }
      for (int k = lane / warp_lanes; k < storage.queued[1]; k += team_threads / warp_lanes) {
        compare_queued(storage, first, storage.queue[tile_items - 1 - k], lane % warp_lanes,
                       warp_lanes);
      }
    });
    crew.step([&](int lane) {
      if (lane >= 2 * ranks.tile_words) return;
      Word bits = 0;
      SERRATE_UNROLL
      for (int k = 0; k < 32; k += 4) {
        bits =
            bits_from(bits, pack_highest(load_as<Word>(storage.is_new + 32 * lane + k) << 7U), 4);
      }
      storage.ranks.halves[lane] = bits;
    });
    ranks.finish(crew, storage.ranks, tile);
  }

  SERRATE_FUNCTION void compare_short(Storage& storage, Index first, int size, int lane) const {
    const Window<const Byte> bytes = strings.bytes;
    Word waiting = 0;
    for_lane_items(lane, size, [&](unsigned k) {
      const Index common = strings.common_size(first + k);
      const Index start = strings.offsets[first + k];
      const Index last_start = bytes.size() - 16;
      const bool is_short = is_below(common - 1, 8) & (start >= 16) & (start <= last_start);
      const Byte* const own = bytes.data() + (is_short ? start : 0);
      const Index count = is_short ? common : 0;
      const Octet unlike = octet_if(is_short, own - count) ^ octet_if(is_short, own);
      storage.is_new[k] = (common < 0) | (first_bytes(unlike, count) != 0);
      waiting |= Word{common > 0 && !is_short} << (k / team_threads);
    });
    while (waiting != 0) {
      const int turn = 31 - leading_zeros(waiting);
      waiting ^= Word{1} << turn;
      const int k = lane + turn * team_threads;
      const Index start = strings.offsets[first + k];
      const Index common = strings.offsets[first + k + 1] - start;
      if (common > granule_bytes) {
        storage.is_new[k] = huge_differs[start / granule_bytes];
      } else if (common > medium_bytes) {
        storage.queue[tile_items - 1 - next_of(storage.queued + 1)] = k;
      } else {
        storage.queue[next_of(storage.queued)] = k;
      }
    }
  }

  SERRATE_FUNCTION void compare_queued(Storage& storage, Index first, int k, int lane,
                                       int lanes) const {
    const Index start = strings.offsets[first + k];
    const auto size = static_cast<int>(strings.offsets[first + k + 1] - start);
    bool differs = false;
    SERRATE_NO_UNROLL
    for (int at = lane * quad_bytes; at < size; at += lanes * quad_bytes) {
      differs = differs | bytes_differ(strings.bytes, start - size + at, start + at,
                                       lesser(size - at, quad_bytes));
    }
    if (differs) racing_store(storage.is_new + k, 1);
  }

  /// The eight bytes at an address with 16 in the buffer, without a branch.
  SERRATE_FUNCTION static Octet octet_if(bool wanted, const Byte* address) {
    const int skew = quad_skew(address) % 8;
    const Octet low = wanted ? load_as<Octet>(address - skew) : 0;
    const Octet high = wanted ? load_as<Octet>(address - skew + 8) : 0;
    return low >> (8 * skew) | high << 1U << (63 - 8 * skew);
  }

  SERRATE_FUNCTION static int next_of(int* count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(count, 1);
#else
    return Kokkos::atomic_fetch_add(count, 1);
#endif
  }
};

[[maybe_unused]] static Ranks rank_new_strings(DeviceEngine& engine, Neighbours strings) {
  // Long strings come few to a tile, so that the tiles fill the device.
  constexpr Index tile_bytes = 32768;
  const Index count = strings.offsets.size() - 1;
  const Index wanted = count / divide_up(strings.bytes.size() + 1, tile_bytes) / Ranks::word_bits;
  const WordRanks ranks(engine, count, clamp(wanted, 1, tile_items / Ranks::word_bits));
  launch_chained(engine, "new_strings", ranks.tiles(),
                 NewStringTile{strings, compare_huge_strings(engine, strings), ranks});
  return ranks.result();
}

}  // namespace serrate::detail
