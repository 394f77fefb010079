// The launches of ../kokkos/segmented_reduce.hpp, in the same order of operations.
#pragma once

#include <serrate/kernels/primitives/cuda/stage.hpp>
#include <serrate/kernels/primitives/kokkos/fold_long.hpp>

namespace serrate::detail {

/// For lists of a few items. A warp takes as long as its longest list, so all but the quick ones
/// are gathered first.
template <class Segments, class Item, class Reducer>
struct QuickFolds {
  ShortFoldWorker<Segments, Item, Reducer> worker;

  __device__ void block(int thread, Index tile) const {
    __shared__ std::uint16_t slow[quick_tile_lists];
    __shared__ int slow_count;
    if (thread == 0) slow_count = 0;
    if (thread == 0 && tile == 0) *worker.next_counters = {0, 0};
    const Tiling::Part part = worker.tiling.part(tile * block_threads + thread);
    const Index roomy_starts = worker.items.size() - lesser(worker.items.size(), quick_list_limit);
    __syncthreads();
    worker.for_own_lists(part, [&](int k, Range range) {
      const Index size = wrapping_subtract(range.end, range.begin);
      if (is_below(size, quick_list_limit + 1) && is_below(range.begin, roomy_starts)) {
        worker.reducer.finish(fold(part.first + k, range.begin, static_cast<int>(size)),
                              part.first + k, range);
      } else {
        slow[relaxed_add(&slow_count, 1)] = static_cast<std::uint16_t>(k);
      }
    });
    __syncthreads();
#pragma unroll 1
    for (int k = thread; k < slow_count; k += block_threads) {
      worker.fold_or_queue(part.first + slow[k], worker.lists[part.first + slow[k]].range());
    }
  }

  __device__ typename Reducer::State fold(Index list, Index begin, int size) const {
    Item loaded[quick_list_limit] = {};
#pragma unroll
    for (int k = 0; k < quick_list_limit; ++k) {
      if (k < size) loaded[k] = load(worker.items.data() + begin + k);
    }
    auto state = worker.reducer.start(list);
#pragma unroll
    for (int k = 0; k < quick_list_limit; ++k) {
      if (k < size) state = add_item(worker.reducer, state, loaded[k], k);
    }
    return state;
  }
};

/// For lists of tens of items, whose threads would each read a cache line of their own. A warp
/// copies a stretch of items to shared memory, and its threads fold there.
template <class Segments, class Item, class Reducer>
struct StagedFolds {
  using Items = Stage<Item>;

  ShortFoldWorker<Segments, Item, Reducer> worker;
  int stage_vectors;

  __device__ void block(int thread, Index tile) const {
    extern __shared__ Vector dynamic_vectors[];
    const Items stage{dynamic_vectors + thread / warp_size * stage_vectors};
    const Index list = tile * block_threads + thread;
    if (list == 0) *worker.next_counters = {0, 0};
    const bool exists = list < worker.lists.size();
    const Range range = exists ? worker.lists[list].range() : Range{0, 0};
    const Index size = worker.size_of(range);
    const bool is_short = size <= short_list_limit;
    if (!is_short) worker.finish_early_or_queue(list, range, size);

    auto state = worker.reducer.start(exists ? list : 0);
    Range rest = is_short && size > 0 ? range : Range{0, 0};
    // Each stretch starts at the first unfinished list, so lists in any order come to an end.
    while (const unsigned waiting = __ballot_sync(all_lanes, rest.begin < rest.end)) {
      const Range leader = from_lane(rest, __ffs(waiting) - 1);
      const Index last = greater(leader.end, from_lane(rest.end, highest_bit(waiting)));
      const Index first = Items::aligned(worker.items, leader.begin);
      const auto staged =
          static_cast<int>(lesser(last - first, stage_vectors * Items::vector_items));
      stage.fill(worker.items, first, staged, thread % warp_size);
      if (rest.begin >= rest.end || !is_below(rest.begin - first, staged)) continue;
      const auto begin = static_cast<int>(rest.begin - first);
      const auto done = static_cast<int>(rest.begin - range.begin);
      const auto count = static_cast<int>(lesser(rest.end - first, staged)) - begin;
#pragma unroll 1
      for (int k = -(begin % Items::vector_items); k < count; k += Items::vector_items) {
        state =
            add_vector<Item>(worker.reducer, state, stage.vector_from(begin + k), k, count, done);
      }
      rest.begin += count;
    }
    if (exists && is_short) worker.reducer.finish(state, list, range);
  }
};

/// False if the portable form suits the lists better.
template <class Segments, class Item, class Reducer>
bool fold_short_in_blocks(KokkosEngine& engine,
                          const ShortFoldWorker<Segments, Item, Reducer>& worker) {
  const Index mean = lesser(worker.items.size() / worker.lists.size(), short_list_limit);
  if (mean >= staged_fold_mean && Stage<Item>::suits(worker.items)) {
    // Room for some more than a warp's items.
    const Index wanted = (mean + mean / 4) * warp_size * Index{sizeof(Item)};
    const auto vectors =
        static_cast<int>(clamp(wanted, least_stage_bytes, most_stage_bytes) / vector_bytes);
    launch_blocks(engine, "fold_staged", divide_up(worker.lists.size(), block_threads),
                  StagedFolds<Segments, Item, Reducer>{worker, vectors},
                  block_warps * vectors * vector_bytes);
    return true;
  }
  // Wide items in lists of a few keep the memory busy without gathering the slow lists.
  const bool gathers = sizeof(Item) < sizeof(Index) || mean > quick_list_limit;
  if (!gathers || worker.tiling.tile() > quick_tile_lists) return false;
  launch_blocks(engine, "fold_short", worker.tiling.workers() / block_threads,
                QuickFolds<Segments, Item, Reducer>{worker});
  return true;
}

/// As `TeamWarp`, through a stage.
template <class Item>
struct CudaWarp {
  using Items = Stage<Item>;

  int lane;
  Items stage;

  template <class Action>
  __device__ void once(const Action& action) const {
    if (lane == 0) action();
  }

  template <class Reducer, class State = typename Reducer::State>
  __device__ State fold(const Reducer& reducer, In<Item> items, Index list, Index begin, Index rank,
                        int size) const {
    constexpr int piece = long_stage_bytes / sizeof(Item);
    const auto skipped = static_cast<int>(begin - Items::aligned(items, begin));
    State state = reducer.start(list);
#pragma unroll 1
    for (; size > 0; size -= piece, begin += piece, rank += piece) {
      const int count = lesser(size, piece);
      stage.fill(items, begin - skipped, count + skipped, lane);
      if constexpr (AddsBytes<Reducer, Item>) {
#pragma unroll 2
        for (int k = lane * vector_bytes; k < skipped + count; k += warp_size * vector_bytes) {
          state = add_vector<Item>(reducer, state, stage.vector_from(k), k - skipped, count);
        }
      } else {
#pragma unroll 4
        for (int k = lane; k < count; k += warp_size) {
          state = reducer.add(state, stage.data()[skipped + k], rank + k);
        }
      }
    }
    return warp_total(reducer, state, lane);
  }

  template <class Reducer, class State, class LaneState>
  __device__ State chain(const Reducer& reducer, State total, int count,
                         const LaneState& lane_state) const {
    const State own = lane_state(lane);
#pragma unroll 1
    for (int k = 0; k < count; ++k) total = reducer.combine(total, from_lane(own, k));
    return total;
  }
};

template <class Segments, class Item, class Reducer>
struct BlockOfWarps {
  LongFolds<Segments, Item, Reducer> folds;

  __device__ void block(int thread, Index number) const {
    __shared__ Vector stages[block_warps][long_stage_bytes / vector_bytes + 1];
    const int warp = from_lane(thread / warp_size, 0);  // So that nvcc knows it is uniform.
    folds.run(GpuOrder<CudaWarp<Item>>{{thread & (warp_size - 1), {stages[warp]}}},
              warp * Index{gridDim.x} + number);
  }
};

/// False if the items are not aligned.
template <class Segments, class Item, class Reducer>
bool fold_long_in_blocks(KokkosEngine& engine, const char* phase, Index wanted,
                         LongFolds<Segments, Item, Reducer> folds) {
  using Block = BlockOfWarps<Segments, Item, Reducer>;
  if (!Stage<Item>::suits(folds.items)) return false;
  const Index blocks = lesser(wanted, concurrent_blocks<Block>(engine));
  folds.workers = blocks * block_warps;
  launch_blocks(engine, phase, blocks, Block{folds});
  return true;
}

}  // namespace serrate::detail
