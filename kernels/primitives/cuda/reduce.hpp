// As many blocks as the device runs at once, the last of which to finish combines the totals of
// all. Kokkos 4.5 would take 256 blocks at most.
#pragma once

#include <cub/block/block_reduce.cuh>

#include <serrate/kernels/primitives/cuda/launch.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail {

template <class Operator, class Values, class Finish>
struct ReduceBlock {
  using State = typename Operator::State;
  using Reduce = cub::BlockReduce<State, block_threads>;

  Index count;
  Index blocks;
  State* totals;
  QueueCounters* counters;  ///< `whole` counts the blocks that have finished.
  QueueCounters* next_counters;
  Values values;
  Finish finish;

  __device__ void block(int thread, Index number) const {
    __shared__ typename Reduce::TempStorage storage;
    if (number == 0 && thread == 0) *next_counters = {0, 0};
    State state = Operator::neutral();
#pragma unroll 1
    for (Index first = number * tile_items; first < count; first += blocks * tile_items) {
      for_full_tile<thread_items>(
          thread, static_cast<int>(lesser(count - first, tile_items)),
          [&](int k) { state = Operator::combine(state, values(first + k)); });
    }
    state = Reduce(storage).Reduce(state, Combine<Operator>{});
    if (blocks > 1) {
      if (__syncthreads_or(thread == 0 && is_last(number, state)) == 0) return;
      __threadfence();
      state = Operator::neutral();
      for (int k = thread; k < blocks; k += block_threads) {
        state = Operator::combine(state, totals[k]);
      }
      state = Reduce(storage).Reduce(state, Combine<Operator>{});
    }
    if (thread == 0) finish(state);
  }

  __device__ bool is_last(Index number, State total) const {
    totals[number] = total;
    __threadfence();
    return static_cast<Index>(Kokkos::atomic_fetch_add(&counters->whole, 1)) == blocks - 1;
  }
};

template <class Operator, class Values, class Finish>
void reduce_in_blocks(KokkosEngine& engine, Index count, const Values& values,
                      const Finish& finish) {
  using Block = ReduceBlock<Operator, Values, Finish>;
  const Index blocks = clamp(divide_up(count, tile_items), 1, concurrent_blocks<Block>(engine));
  auto* const totals = engine.scratch<typename Operator::State>(blocks).data();
  const auto [counters, next_counters] = engine.take_counters();
  launch_blocks(engine, "reduce", blocks,
                Block{count, blocks, totals, counters, next_counters, values, finish});
}

}  // namespace serrate::detail
