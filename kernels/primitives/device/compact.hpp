#pragma once

#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/device/launch.hpp>
#include <serrate/kernels/primitives/lists.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

/// Stores, for each of `words` words, how many bits are set in the words before it.
void count_bits_before(DeviceEngine& engine, const std::uint64_t* bits, Index* counts, Index words);

/// Packs the flags of one tile into bits. Devices are little-endian, so any part of a word will do.
template <class Keep>
struct FlagTile {
  /// Flags are often bytes, of which a thread needs many in flight.
  static constexpr int lane_items = 16;
  static constexpr int size = team_threads * lane_items;

  struct Storage {
    alignas(std::uint64_t) std::uint8_t flags[size];
  };

  Index count;
  std::uint64_t* bits;
  Keep keep;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    std::uint8_t* const flags = team_storage<Storage>(team).flags;
    const Index first = Index{team.league_rank()} * size;
    const auto present = static_cast<int>(lesser(count - first, size));
    team_step(team, team_threads, [&](int lane) {
      for_lane_items(lane, present, [&](int k) { flags[k] = static_cast<bool>(keep(first + k)); });
      for (int k = present + lane; k < size; k += team_threads) flags[k] = 0;
    });
    const auto bytes = static_cast<int>(8 * lesser(Ranks::words_for(present), size / 64));
    team_step(team, bytes, [&](int byte) {
      std::uint64_t eight = 0;
      memcpy(&eight, __builtin_assume_aligned(flags + 8 * byte, 8), sizeof eight);
      reinterpret_cast<std::uint8_t*>(bits)[first / 8 + byte] = (eight * 0x0102040810204080) >> 56U;
    });
  }

#ifdef SERRATE_CUDA_FORMS
  __device__ void block(int thread, Index tile) const {
    const int lane = thread % warp_lanes;
    const Index first = tile * size + (thread - lane) * lane_items;
    unsigned own = 0;
    if (first + warp_lanes * lane_items <= count) {
      bool flags[lane_items];
#pragma unroll
      for (int k = 0; k < lane_items; ++k) flags[k] = keep(first + lane + k * warp_lanes);
#pragma unroll
      for (int k = 0; k < lane_items; ++k) {
        const unsigned ballot = __ballot_sync(all_lanes, flags[k]);
        if (lane == k) own = ballot;
      }
    } else {
#pragma unroll 1
      for (int k = 0; first + k * warp_lanes < count; ++k) {
        const Index i = first + lane + k * warp_lanes;
        const unsigned ballot = __ballot_sync(all_lanes, i < count && keep(i));
        if (lane == k) own = ballot;
      }
    }
    const Index half_word = first / warp_lanes + lane;
    if (lane < lane_items && half_word < 2 * Ranks::words_for(count)) {
      reinterpret_cast<unsigned*>(bits)[half_word] = own;
    }
  }
#endif
};

template <class Keep>
Ranks rank(DeviceEngine& engine, Index count, Keep keep) {
  count = greater(count, 0);
  const Index words = Ranks::words_for(count);
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  Index* const counts = engine.scratch<Index>(words).data();
  launch_tiles(engine, "flags", count / FlagTile<Keep>::size + 1,
               FlagTile<Keep>{count, bits, keep});
  count_bits_before(engine, bits, counts, words);
  return {bits, counts, count};
}

/// Lists the kept items of one tile in scratch memory, so that every lane then has one to emit.
template <class Emit>
struct CompactTile {
  static constexpr int lane_items = 16;
  static constexpr int size = team_threads * lane_items;

  struct Storage {
    std::uint16_t kept[size];
  };

  Ranks ranks;
  Emit emit;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    Storage& storage = team_storage<Storage>(team);
    const Index first = Index{team.league_rank()} * size;
    const Range kept{ranks.before(first), ranks.before(first + size)};
    team_step(team, team_threads, [&](int lane) { list(storage, first, kept, lane); });
    team_step(team, team_threads, [&](int lane) { emit_listed(storage, first, kept, lane); });
  }

  SERRATE_FUNCTION void list(Storage& storage, Index first, Range kept, int lane) const {
    const Index own = first + Index{lane} * lane_items;
    if (own >= ranks.size()) return;
    const auto bits =
        static_cast<unsigned>(ranks.bits(own / Ranks::word_bits) >> (own % Ranks::word_bits));
    auto place = static_cast<int>(ranks.before(own) - kept.begin);
    SERRATE_UNROLL
    for (int k = 0; k < lane_items; ++k) {
      if (((bits >> k) & 1U) != 0) storage.kept[place++] = lane * lane_items + k;
    }
  }

  SERRATE_FUNCTION void emit_listed(const Storage& storage, Index first, Range kept,
                                    int lane) const {
    for_lane_items(lane, static_cast<int>(kept.end - kept.begin),
                   [&](int k) { emit(first + storage.kept[k], kept.begin + k); });
  }
};

template <class Emit>
void compact(DeviceEngine& engine, Ranks ranks, Emit emit) {
  if (ranks.size() == 0) return;
  launch_teams(engine, "compact", divide_up(ranks.size(), CompactTile<Emit>::size),
               sizeof(typename CompactTile<Emit>::Storage), CompactTile<Emit>{ranks, emit});
}

}  // namespace serrate::detail
