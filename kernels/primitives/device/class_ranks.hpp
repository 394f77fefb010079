// Ranks items within their classes on CUDA. A warp counts the classes of a run of items; one scan
// over those counts, laid out class by class, then tells it where to start numbering them.
#pragma once

#include <serrate/kernels/primitives/device/cuda.hpp>
#include <serrate/kernels/primitives/device/scan.hpp>
#include <serrate/kernels/primitives/operators.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {

inline constexpr int most_warp_classes = 256;

/// So long that the counts are few beside the items, and so short that runs fill the device.
inline constexpr int most_class_run = 4096;

template <class Class>
struct ClassRuns {
  static constexpr int warps = team_threads / warp_lanes;

  Window<const Class> classes;
  int class_count;
  int size;
  Index count;
  Index* sizes;  ///< By class and run.

  __device__ int size_of(Index run) const {
    return static_cast<int>(lesser(classes.size() - run * size, size));
  }
};

template <class Class>
struct CountClasses {
  ClassRuns<Class> runs;
  Fault fault;

  __device__ void block(int thread, Index number) const {
    constexpr int quad_items = quad_bytes / sizeof(Class);
    __shared__ unsigned all_counts[ClassRuns<Class>::warps][most_warp_classes + 1];
    unsigned* const counts = all_counts[thread / warp_lanes];
    const int lane = thread % warp_lanes;
    const Index run = number * ClassRuns<Class>::warps + thread / warp_lanes;
    if (run >= runs.count) return;
    for (int k = lane; k <= runs.class_count; k += warp_lanes) counts[k] = 0;
    __syncwarp();
    const auto note = [&](Class own) {
      const auto wide = static_cast<std::conditional_t<sizeof(Class) == 8, Index, int>>(own);
      const auto place = static_cast<std::make_unsigned_t<decltype(wide)>>(wide);
      atomicAdd(counts + lesser(place, runs.class_count), 1U);
    };
    const Class* const own = runs.classes.data() + run * runs.size;
    const int size = runs.size_of(run);
    const int head = lesser((quad_bytes - quad_skew(own)) % quad_bytes / int{sizeof(Class)}, size);
    const int tail = size - (size - head) % quad_items;
    if (lane < head) note(own[lane]);
    if (tail + lane < size) note(own[tail + lane]);
#pragma unroll 4
    for (int at = head + lane * quad_items; at < tail; at += warp_lanes * quad_items) {
      const Quad quad = load_as<Quad>(own + at);
#pragma unroll
      for (int k = 0; k < quad_items; ++k) note(item_of<Class>(quad, k));
    }
    __syncwarp();
    for (int k = lane; k < runs.class_count; k += warp_lanes) {
      runs.sizes[k * runs.count + run] = counts[k];
    }
    if (counts[runs.class_count] != 0) fault.raise();
  }
};

/// Classes are told apart by their lowest `bits` bits.
template <class Class, class Rank, int bits>
struct NumberClasses {
  static constexpr int batch = 8;

  ClassRuns<Class> runs;
  Rank* ranks;
  Rank* totals;

  __device__ void block(int thread, Index number) const {
    __shared__ Rank all_next[ClassRuns<Class>::warps][1 << bits];
    Rank* const next = all_next[thread / warp_lanes];
    const int lane = thread % warp_lanes;
    const Index run = number * ClassRuns<Class>::warps + thread / warp_lanes;
    if (run >= runs.count) return;
    for (int k = lane; k < runs.class_count; k += warp_lanes) {
      const Index* const row = runs.sizes + k * runs.count;
      next[k] = static_cast<Rank>(row[run] - row[0]);
      if (run == 0) totals[k] = static_cast<Rank>(row[runs.count] - row[0]);
    }
    const Class* from = runs.classes.data() + run * runs.size + lane;
    Rank* to = ranks + run * runs.size + lane;
    int left = runs.size_of(run);
    for (; left >= batch * warp_lanes; left -= batch * warp_lanes) {
      unsigned own[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) own[k] = static_cast<unsigned>(load(from + k * warp_lanes));
#pragma unroll
      for (int k = 0; k < batch; ++k) to[k * warp_lanes] = take(next, own[k], lane);
      from += batch * warp_lanes;
      to += batch * warp_lanes;
    }
    // Lanes beyond the end come after all others, so they change no rank that is stored.
    for (int k = 0; k < left; k += warp_lanes) {
      const bool exists = k + lane < left;
      const Rank rank = take(next, exists ? static_cast<unsigned>(load(from + k)) : 0, lane);
      if (exists) to[k] = rank;
    }
  }

  /// The last lane of each class moves its count on.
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

/// As the host's `rank_in_classes`, for one to `most_warp_classes` classes and at least one item.
template <class Class, class Rank>
void rank_in_warps(DeviceEngine& engine, Window<Rank> ranks, Out<Rank> totals,
                   Window<const Class> classes) {
  const ScratchScope scope(engine);
  const auto class_count = static_cast<int>(totals.size());
  // A small input gets short runs, which are over sooner.
  const Index wanted = classes.size() / engine.concurrency() * warp_lanes;
  const int least = greater(team_threads, 8 * class_count);
  const auto size =
      static_cast<int>(clamp(wanted, least, most_class_run) / warp_lanes * warp_lanes);
  const Index count = divide_up(classes.size(), size);
  const InPlace<Index> sizes{engine.scratch<Index>(class_count * count + 1).data()};
  const ClassRuns<Class> runs{classes, class_count, size, count, sizes.states};
  const Index blocks = divide_up(count, ClassRuns<Class>::warps);
  launch_blocks(engine, "classes", blocks, CountClasses<Class>{runs, totals.fault()});
  scan(engine, class_count * count, Add{}, sizes, sizes);
  const auto number = [&]<int bits>() {
    launch_blocks(engine, "ranks", blocks,
                  NumberClasses<Class, Rank, bits>{runs, ranks.data(), totals.data()});
  };
  if (class_count <= 4) return number.template operator()<2>();
  if (class_count <= 16) return number.template operator()<4>();
  if (class_count <= 128) return number.template operator()<7>();
  number.template operator()<8>();
}

}  // namespace serrate::detail
