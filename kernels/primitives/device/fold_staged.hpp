// The CUDA form of fold_short.hpp for lists of tens of items, whose threads would each read a cache
// line of their own. A warp copies a stretch of items to shared memory, and its threads fold there.
#pragma once

#include <serrate/kernels/primitives/device/fold_short.hpp>
#include <serrate/kernels/primitives/device/stage.hpp>

namespace serrate::detail {

template <class Item, class Lists, class Reducer>
struct StagedFold {
  using Items = Stage<Item>;
  static constexpr int width = Packet<Item>::size;

  ShortFoldWorker<Item, Lists, Reducer> worker;
  int stage_quads;

  __device__ void block(int thread, Index tile) const {
    extern __shared__ uint4 dynamic_quads[];
    const Items stage{dynamic_quads + thread / warp_lanes * stage_quads};
    const Index list = tile * team_threads + thread;
    if (list == 0) *worker.next_counters = {0, 0};
    const bool exists = list < worker.lists.count();
    const Range range = exists ? worker.lists[list] : Range{0, 0};
    const Index size = worker.items.subspan(range.begin, distance(range.begin, range.end)).size();
    const bool is_short = size <= short_list_limit;
    if (!is_short) worker.finish_early_or_queue(list, range, size);

    auto state = worker.reducer.start(exists ? list : 0);
    Range rest = is_short && size > 0 ? range : Range{0, 0};
    // Each stretch starts at the first unfinished list, so lists in any order come to an end.
    while (const unsigned waiting = __ballot_sync(all_lanes, rest.begin < rest.end)) {
      const Range leader = from_lane(rest, __ffs(waiting) - 1);
      const Index last = greater(leader.end, from_lane(rest.end, 31 - __clz(waiting)));
      const Index first = Items::aligned(worker.items, leader.begin);
      const auto staged = static_cast<int>(lesser(last - first, stage_quads * Items::quad_items));
      stage.fill(worker.items, first, staged, thread % warp_lanes);
      if (rest.begin < rest.end && is_below(rest.begin - first, staged)) {
        const auto begin = static_cast<int>(rest.begin - first);
        const auto count = static_cast<int>(lesser(rest.end - first, staged)) - begin;
#pragma unroll 1
        for (int rank = -(begin % width); rank < count; rank += width) {
          state = add_packet(worker.reducer, state, stage.packet(begin + rank), rest.begin, rank,
                             count);
        }
        rest.begin += count;
      }
    }
    if (exists && is_short) worker.reducer.finish(state, list, range);
  }
};

/// Runs a worker's lists through stages with room for some more than a warp's items.
template <class Item, class Lists, class Reducer>
void fold_staged(DeviceEngine& engine, const ShortFoldWorker<Item, Lists, Reducer>& worker) {
  const Index mean = lesser(worker.items.size() / worker.lists.count(), short_list_limit);
  const Index wanted = (mean + mean / 4) * warp_lanes * Index{sizeof(Item)};
  const auto quads = static_cast<int>(clamp(wanted, least_stage_bytes, most_stage_bytes) / 16);
  launch_blocks(engine, "fold_staged", divide_up(worker.lists.count(), team_threads),
                StagedFold<Item, Lists, Reducer>{worker, quads},
                team_threads / warp_lanes * quads * sizeof(uint4));
}

}  // namespace serrate::detail
