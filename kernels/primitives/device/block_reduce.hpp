// The reduction tuned for CUDA: as many blocks as the device runs at once, the last of which to
// finish combines the totals of all.
#pragma once

#include <serrate/kernels/primitives/device/launch.hpp>

namespace serrate::detail {

template <class Operator, class Value, class Finish>
struct BlockReduce {
  using State = typename Operator::State;

  Index count;
  Index blocks;
  State* totals;
  QueueCounters* counters;  ///< `whole` counts the blocks that have finished.
  QueueCounters* next_counters;
  Value value;
  Finish finish;

  __device__ void block(int thread, Index number) const {
    if (number == 0 && thread == 0) *next_counters = {0, 0};
    State state = Operator::neutral();
    Index first = number * tile_items;
#pragma unroll 1
    for (; first + tile_items <= count; first += blocks * tile_items) {
#pragma unroll
      for (int k = 0; k < tile_items; k += team_threads) {
        state = Operator::combine(state, value(first + thread + k));
      }
    }
#pragma unroll 1
    for (Index i = first + thread; i < count; i += team_threads) {
      state = Operator::combine(state, value(i));
    }
    state = block_total(state, thread);
    if (blocks > 1) {
      if (__syncthreads_or(thread == 0 && is_last(number, state)) == 0) return;
      __threadfence();
      state = Operator::neutral();
      for (int k = thread; k < blocks; k += team_threads) {
        state = Operator::combine(state, totals[k]);
      }
      state = block_total(state, thread);
    }
    if (thread == 0) finish(state);
  }

  __device__ bool is_last(Index number, State total) const {
    totals[number] = total;
    __threadfence();
    return static_cast<Index>(Kokkos::atomic_fetch_add(&counters->whole, 1)) == blocks - 1;
  }

  /// Right in thread 0.
  __device__ static State block_total(State state, int thread) {
    __shared__ State warp_totals[team_threads / warp_lanes];
    state = warp_total(Operator{}, state, thread);
    if (thread % warp_lanes == 0) warp_totals[thread / warp_lanes] = state;
    __syncthreads();
    for (int warp = 1; thread == 0 && warp < team_threads / warp_lanes; ++warp) {
      state = Operator::combine(state, warp_totals[warp]);
    }
    return state;
  }
};

/// Requires `count >= 0`.
template <class Operator, class Value, class Finish>
void block_reduce(DeviceEngine& engine, Index count, const Value& value, const Finish& finish) {
  using Reduce = BlockReduce<Operator, Value, Finish>;
  const ScratchScope scope(engine);
  const Index blocks = clamp(divide_up(count, tile_items), 1, concurrent_blocks<Reduce>(engine));
  auto* const totals = engine.scratch<typename Operator::State>(blocks).data();
  const auto [counters, next_counters] = engine.take_counters();
  launch_blocks(engine, "reduce", blocks,
                Reduce{count, blocks, totals, counters, next_counters, value, finish});
}

}  // namespace serrate::detail
