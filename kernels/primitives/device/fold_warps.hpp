// What a warp does for a long list, in plain Kokkos and in CUDA. Both keep the same order of
// operations: lane `k` folds every 32nd item of a block from the `k`th on.
#pragma once

#include <serrate/kernels/primitives/device/launch.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/stage.hpp>
#endif

namespace serrate::detail {

/// The lanes of a Kokkos thread as a warp. Results are right in the lane that runs `once`.
template <class Item, class Reducer>
struct PortableWarp {
  using State = typename Reducer::State;

  const Team& team;
  State* cells;

  template <class Action>
  SERRATE_FUNCTION void once(const Action& action) const {
    Kokkos::single(Kokkos::PerThread(team), action);
  }

  /// Folds the `size` items from `begin` on, and combines the lanes' states by halves.
  [[nodiscard]] SERRATE_FUNCTION State fold(const Reducer& reducer, In<Item> items, Index list,
                                            Index begin, int size) const {
    lanes(warp_lanes, [&](int lane) {
      cells[lane] = fold_lane(reducer, reducer.start(list), items, begin + lane, size - lane);
    });
    for (int half = warp_lanes / 2; half > 0; half /= 2) {
      lanes(half,
            [&](int lane) { cells[lane] = reducer.combine(cells[lane], cells[lane + half]); });
    }
    State total{};
    once([&] { total = cells[0]; });
    return total;
  }

  /// Combines the states of the first `count` lanes onto `total`, from left to right.
  template <class LaneState>
  [[nodiscard]] SERRATE_FUNCTION State chain(const Reducer& reducer, State total, int count,
                                             const LaneState& lane_state) const {
    lanes(count, [&](int lane) { cells[lane] = lane_state(lane); });
    once([&] {
      for (int lane = 0; lane < count; ++lane) total = reducer.combine(total, cells[lane]);
    });
    return total;
  }

  template <class Body>
  SERRATE_FUNCTION void lanes(int count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, count), body);
  }

  /// A batch has no branch, so that its loads are in flight together.
  SERRATE_FUNCTION static State fold_lane(const Reducer& reducer, State state, In<Item> items,
                                          Index first, int size) {
    constexpr int batch = sizeof(Item) <= 8 ? 8 : 4;
    const Item* const own = items.data() + first;
    SERRATE_NO_UNROLL
    for (int rank = 0; rank < size; rank += batch * warp_lanes) {
      Item loaded[batch];
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        loaded[k] = load(own + lesser(rank + k * warp_lanes, size - 1));
      }
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int at = rank + k * warp_lanes;
        const State next = reducer.add(state, loaded[k], first + at);
        state = at < size ? next : state;
      }
    }
    return state;
  }
};

#ifdef SERRATE_CUDA_FORMS
template <class Item, class Reducer>
struct CudaWarp {
  using State = typename Reducer::State;
  using Items = Stage<Item>;
  static constexpr int stage_quads = long_stage_bytes / sizeof(uint4) + 1;

  int lane;
  Items stage;

  template <class Action>
  __device__ void once(const Action& action) const {
    if (lane == 0) action();
  }

  __device__ State fold(const Reducer& reducer, In<Item> items, Index list, Index begin,
                        int size) const {
    constexpr int piece = long_stage_bytes / sizeof(Item);
    const auto skipped = static_cast<int>(begin - Items::aligned(items, begin));
    State state = reducer.start(list);
#pragma unroll 1
    for (; size > 0; size -= piece, begin += piece) {
      const int count = lesser(size, piece);
      stage.fill(items, begin - skipped, count + skipped, lane);
      if constexpr (AddsBytes<Reducer, Item>) {
        constexpr int width = Packet<Item>::size;
#pragma unroll 4
        for (int k = (skipped / width + lane) * width; k < skipped + count;
             k += warp_lanes * width) {
          state = add_packet(reducer, state, stage.packet(k), begin, k - skipped, count);
        }
      } else {
#pragma unroll 4
        for (int k = lane; k < count; k += warp_lanes) {
          state = reducer.add(state, stage.data()[skipped + k], begin + k);
        }
      }
    }
    return warp_total(reducer, state, lane);
  }

  template <class LaneState>
  __device__ State chain(const Reducer& reducer, State total, int count,
                         const LaneState& lane_state) const {
    const State own = lane_state(lane);
#pragma unroll 1
    for (int k = 0; k < count; ++k) total = reducer.combine(total, from_lane(own, k));
    return total;
  }
};
#endif

}  // namespace serrate::detail
