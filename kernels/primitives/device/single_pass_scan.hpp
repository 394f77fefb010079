// The scan tuned for CUDA. A tile waits for its predecessors in shared memory. CUB's waits in
// registers, which leaves too few blocks resident once a kernel's functor loads two buffers.
#pragma once

#include <serrate/kernels/primitives/device/launch.hpp>
#include <serrate/kernels/primitives/device/look_back.hpp>

namespace serrate::detail {

template <class Operator, class Value, class Emit>
struct SinglePassScan {
  using State = typename Operator::State;
  static constexpr int warps = team_threads / warp_lanes;

  /// Odd, which spreads the lanes over the memory banks.
  static constexpr int most_lane_items = (scan_lane_bytes / greater(sizeof(State), 8) - 1) | 1U;

  Index count;
  int lane_items;
  LookBack<Operator> look_back;
  Value value;
  Emit emit;

  __device__ void block(int thread, Index tile) const {
    __shared__ State all_cells[team_threads * most_lane_items];
    __shared__ State warp_totals[warps];
    __shared__ State seed;
    const int lane = thread % warp_lanes;
    const int warp = thread / warp_lanes;
    const int warp_items = warp_lanes * lane_items;
    const Index first = (tile * warps + warp) * warp_items;
    const auto present = static_cast<int>(clamp(count - first, -1, warp_items));
    State* const cells = all_cells + warp * warp_items;
    State* const own = cells + lane * lane_items;

    for_warp_items(lane, present, [&](int k) { cells[k] = value(first + k); });
    for (int k = greater(present, 0) + lane; k < warp_items; k += warp_lanes) {
      cells[k] = Operator::neutral();
    }
    __syncwarp();
    State running = Operator::neutral();
    for (int k = 0; k < lane_items; ++k) running = Operator::combine(running, own[k]);
#pragma unroll
    for (int step = 1; step < warp_lanes; step *= 2) {
      const State earlier = from_lane(running, lane - step);
      if (lane >= step) running = Operator::combine(earlier, running);
    }
    if (lane == warp_lanes - 1) warp_totals[warp] = running;
    const State earlier_lanes = from_lane(running, lane - 1);
    __syncthreads();

    State total = Operator::neutral();
#pragma unroll
    for (int other = 0; other < warps; ++other) {
      if (other == warp) running = total;
      total = Operator::combine(total, warp_totals[other]);
    }
    if (thread == 0) look_back.announce(tile, total);
    if (lane > 0) running = Operator::combine(running, earlier_lanes);
    for (int k = 0; k < lane_items; ++k) {
      const State item = own[k];
      own[k] = running;
      running = Operator::combine(running, item);
    }
    if (warp == 0) {
      const State earlier_tiles = look_back.before(tile, total, lane);
      if (lane == 0) seed = earlier_tiles;
    }
    __syncthreads();

    const State before = seed;
    for_warp_items(lane, lesser(present + 1, warp_items),
                   [&](int k) { emit(first + k, Operator::combine(before, cells[k])); });
  }

  /// Runs `body(k)` for `k = lane, lane + warp_lanes, ...` below `size`; in a full tile, with no
  /// branch between the calls.
  template <class Body>
  __device__ static void for_warp_items(int lane, int size, const Body& body) {
    if (size == warp_lanes * most_lane_items) {
#pragma unroll
      for (int k = 0; k < most_lane_items; ++k) body(lane + k * warp_lanes);
    } else {
#pragma unroll 1
      for (int k = lane; k < size; k += warp_lanes) body(k);
    }
  }
};

/// Requires `count >= 0`.
template <class Operator, class Value, class Emit>
void single_pass_scan(DeviceEngine& engine, Index count, const Value& value, const Emit& emit) {
  using Scan = SinglePassScan<Operator, Value, Emit>;
  // An input that fits a tile takes one, no larger than it needs.
  const Index wanted = lesser(count, engine.tuning().tile_limit) / team_threads + 1;
  const auto lane_items = static_cast<int>(lesser(wanted | 1, Scan::most_lane_items));
  const Index tiles = count / (Index{team_threads} * lane_items) + 1;
  launch_blocks(engine, "scan", tiles,
                Scan{count, lane_items, LookBack<Operator>(engine, tiles), value, emit});
}

}  // namespace serrate::detail
