// The runs of ../kokkos/partition.hpp, each taken by a warp.
#pragma once

#include <serrate/kernels/primitives/cuda/launch.hpp>

namespace serrate::detail {

template <class Keys, class Rank>
struct KeyRuns;

template <class Keys, class Rank>
struct CountKeys {
  KeyRuns<Keys, Rank> runs;

  __device__ void block(int thread, Index number) const {
    __shared__ unsigned all_counts[block_warps][most_counted_keys + 1];
    unsigned* const counts = all_counts[thread / warp_size];
    const auto key_count = static_cast<int>(runs.totals.size());
    const int lane = thread % warp_size;
    const Index run = number * block_warps + thread / warp_size;
    if (run >= runs.runs) return;
    for (int key = lane; key <= key_count; key += warp_size) counts[key] = 0;
    __syncwarp();

    const auto note = [&](auto key) {
      const auto wide = static_cast<std::conditional_t<sizeof(key) == 8, Index, int>>(key);
      atomicAdd(counts + lesser(static_cast<BitsOf<decltype(wide)>>(wide), key_count), 1U);
    };
    const Index first = run * runs.size;
    const int size = runs.size_of(run);
    const int in_vectors = Keys::all_bytes ? size - size % vector_bytes : 0;
    if constexpr (Keys::all_bytes) {
#pragma unroll 4
      for (int at = lane * vector_bytes; at < in_vectors; at += warp_size * vector_bytes) {
        const auto loaded = runs.keys.with_bytes_at(first + at);
#pragma unroll
        for (int k = 0; k < vector_bytes; ++k) note(loaded(first + at + k));
      }
    }
#pragma unroll 8
    for (int at = in_vectors + lane; at < size; at += warp_size) note(runs.keys(first + at));

    __syncwarp();
    for (int key = lane; key < key_count; key += warp_size) runs.count_of(key, run) = counts[key];
    if (counts[key_count] != 0) runs.totals.fault().raise();
  }
};

/// Keys are told apart by their lowest `bits` bits.
template <class Keys, class Rank, int bits>
struct NumberKeys {
  static constexpr int batch = 8;

  KeyRuns<Keys, Rank> runs;

  __device__ void block(int thread, Index number) const {
    __shared__ Rank all_next[block_warps][1 << bits];
    Rank* const next = all_next[thread / warp_size];
    const int lane = thread % warp_size;
    const Index run = number * block_warps + thread / warp_size;
    if (run >= runs.runs) return;
    for (int key = lane; key < runs.totals.size(); key += warp_size) {
      next[key] = runs.open(key, run);
    }

    Index i = run * runs.size + lane;
    Rank* const ranks = runs.ranks.data();
    int left = runs.size_of(run);
    for (; left >= batch * warp_size; left -= batch * warp_size, i += batch * warp_size) {
      unsigned own[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) own[k] = static_cast<unsigned>(runs.keys(i + k * warp_size));
#pragma unroll
      for (int k = 0; k < batch; ++k) ranks[i + k * warp_size] = take(next, own[k], lane);
    }
    // Lanes beyond the end come after all others, so they change no rank that is stored.
    for (int k = 0; k < left; k += warp_size) {
      const bool exists = k + lane < left;
      const Rank rank = take(next, exists ? static_cast<unsigned>(runs.keys(i + k)) : 0, lane);
      if (exists) ranks[i + k] = rank;
    }
  }

  /// The last lane of each key moves its count on.
  __device__ static Rank take(Rank* next, unsigned own, int lane) {
    unsigned peers = all_lanes;
#pragma unroll
    for (int bit = 0; bit < bits; ++bit) {
      const auto moved = static_cast<int>(own << (31 - bit));
      peers &= ~(__ballot_sync(all_lanes, moved < 0) ^ (moved >> 31));
    }
    Rank& count = next[own % (1U << bits)];
    __syncwarp();
    const Rank rank = count + __popc(peers & low_bits(lane));
    __syncwarp();
    if (peers >> lane == 1) count = rank + 1;
    return rank;
  }
};

template <class Keys, class Rank>
void partition_in_warps(KokkosEngine& engine, Index count, const Keys& keys, Out<Rank> totals,
                        Out<Rank> ranks) {
  // A small input gets short runs, which are over sooner.
  const Index wanted = count / engine.concurrency() * warp_size;
  const Index size = clamp(wanted, greater(8 * totals.size(), block_threads), most_partition_run);
  const KeyRuns<Keys, Rank> runs(engine, keys, count, static_cast<int>(size - size % warp_size),
                                 totals, ranks);
  const Index blocks = divide_up(runs.runs, block_warps);
  launch_blocks(engine, "keys", blocks, CountKeys<Keys, Rank>{runs});
  runs.scan_counts(engine);
  const auto number = [&]<int bits>() {
    launch_blocks(engine, "ranks", blocks, NumberKeys<Keys, Rank, bits>{runs});
  };
  if (totals.size() <= 4) return number.template operator()<2>();
  if (totals.size() <= 16) return number.template operator()<4>();
  if (totals.size() <= 128) return number.template operator()<7>();
  number.template operator()<8>();
}

}  // namespace serrate::detail
