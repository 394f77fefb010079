// The CUDA form of fold_short.hpp for lists of tens of items, whose threads would each read a cache
// line of their own. A warp copies a stretch of items to shared memory, and its threads fold there.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <cstdint>

#include <serrate/kernels/primitives/device/fold_short.hpp>

namespace serrate::detail {

/// Requires items that are aligned to their size.
template <class Item, class Lists, class Reducer>
struct StagedFold {
  static constexpr int quad_items = sizeof(uint4) / sizeof(Item);
  static constexpr int width = Packet<Item>::size;
  static constexpr int capacity =
      lesser<Index>(staged_fold_bytes / sizeof(Item), short_list_limit* warp_lanes);

  ShortFoldWorker<Item, Lists, Reducer> worker;

  __device__ void block(int thread, Index tile) const {
    __shared__ uint4 stages[team_threads / warp_lanes][capacity / quad_items];
    Item* const stage = reinterpret_cast<Item*>(stages[thread / warp_lanes]);
    const Index list = tile * team_threads + thread;
    if (list == 0) *worker.next_counters = {0, 0};
    const bool exists = list < worker.lists.count();
    const Range range = exists ? worker.lists[list] : Range{0, 0};
    const Index size = worker.items.subspan(range.begin, distance(range.begin, range.end)).size();
    const bool is_short = size <= short_list_limit;
    if (!is_short) worker.queues.push(list, size);

    auto state = worker.reducer.start(exists ? list : 0);
    Range rest = is_short && size > 0 ? range : Range{0, 0};
    // Each stretch starts at the first unfinished list, so lists in any order come to an end.
    while (const unsigned waiting = __ballot_sync(all_lanes, rest.begin < rest.end)) {
      const Range leader = from_lane(rest, __ffs(waiting) - 1);
      const Index last = greater(leader.end, from_lane(rest.end, 31 - __clz(waiting)));
      const Index first = leader.begin - misalignment(worker.items.data() + leader.begin);
      const auto staged = static_cast<int>(lesser(last - first, capacity));
      copy(stage, first, staged, thread % warp_lanes);
      if (rest.begin < rest.end && is_below(rest.begin - first, staged)) {
        const auto begin = static_cast<int>(rest.begin - first);
        const auto count = static_cast<int>(lesser(rest.end - first, staged)) - begin;
#pragma unroll 1
        for (int rank = -(begin % width); rank < count; rank += width) {
          Packet<Item> packet;
          memcpy(&packet, __builtin_assume_aligned(stage + begin + rank, sizeof packet),
                 sizeof packet);
          state = worker.add_packet(state, packet, rest.begin, rank, count);
        }
        rest.begin += count;
      }
      __syncwarp();
    }
    if (exists && is_short) worker.reducer.finish(state, list, range);
  }

  /// How many items lie between the last aligned address and this one.
  __device__ static int misalignment(const Item* item) {
    return static_cast<int>(reinterpret_cast<std::uintptr_t>(item) % sizeof(uint4) / sizeof(Item));
  }

  /// Copies those of the `count` items from the aligned position `first` on that exist.
  __device__ void copy(Item* stage, Index first, int count, int lane) const {
    const Item* const from = worker.items.data() + first;
    if (first >= 0 && first + count + quad_items <= worker.items.size()) {
#pragma unroll 1
      for (int k = lane * quad_items; k < count; k += warp_lanes * quad_items) {
        __pipeline_memcpy_async(stage + k, from + k, sizeof(uint4));
      }
      __pipeline_commit();
      __pipeline_wait_prior(0);
    } else {
#pragma unroll 1
      for (int k = lane; k < count; k += warp_lanes) {
        if (first + k >= 0) stage[k] = load(from + k);
      }
    }
    __syncwarp();
  }
};

}  // namespace serrate::detail
