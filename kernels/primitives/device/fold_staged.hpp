// The CUDA form of fold_short.hpp for lists of tens of items, whose threads would each read a cache
// line of their own. A warp copies a stretch of items to shared memory, and its threads fold there.
#pragma once

#include <serrate/kernels/primitives/device/fold_short.hpp>
#include <serrate/kernels/primitives/device/stage.hpp>

namespace serrate::detail {

template <class Item, class Lists, class Reducer>
struct StagedFold {
  static constexpr Index fullest = short_list_limit * warp_lanes * Index{sizeof(Item)};
  using Items = Stage<Item, lesser(fullest, short_stage_bytes)>;
  static constexpr int width = Packet<Item>::size;

  ShortFoldWorker<Item, Lists, Reducer> worker;

  __device__ void block(int thread, Index tile) const {
    __shared__ Items stages[team_threads / warp_lanes];
    Items& stage = stages[thread / warp_lanes];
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
      const Index first = Items::aligned(worker.items, leader.begin);
      const auto staged = static_cast<int>(lesser(last - first, Items::capacity));
      stage.fill(worker.items, first, staged, thread % warp_lanes);
      if (rest.begin < rest.end && is_below(rest.begin - first, staged)) {
        const auto begin = static_cast<int>(rest.begin - first);
        const auto count = static_cast<int>(lesser(rest.end - first, staged)) - begin;
#pragma unroll 1
        for (int rank = -(begin % width); rank < count; rank += width) {
          Packet<Item> packet;
          memcpy(&packet, __builtin_assume_aligned(stage.data() + begin + rank, sizeof packet),
                 sizeof packet);
          state = worker.add_packet(state, packet, rest.begin, rank, count);
        }
        rest.begin += count;
      }
    }
    if (exists && is_short) worker.reducer.finish(state, list, range);
  }
};

}  // namespace serrate::detail
