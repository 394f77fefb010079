// How a CUDA block learns the total of all tiles before its own within one launch: Merrill and
// Garland's decoupled look-back. As in CUB, a block waits only for lower ones, which start first.
#pragma once

#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/cuda/launch.hpp>

namespace serrate::detail {

template <class Operator>
class LookBack {
 public:
  using State = typename Operator::State;

  /// For tiles that are not chained.
  LookBack() = default;

  /// For one launch. The engine's states need no clearing, since earlier ones have other stamps.
  /// If they are too few, or a memory checker wants exact bounds, this takes scratch.
  LookBack(KokkosEngine& engine, Index tiles) : stamp_(engine.new_stamp() * kinds) {
    if (tiles == 1) return;
    const Window<char> own = engine.tile_states();
    if (tiles * Index{sizeof(TileState)} <= own.size() && !engine.tuning().separate_scratch) {
      states_ = reinterpret_cast<TileState*>(own.data());
      return;
    }
    states_ = engine.scratch<TileState>(tiles).data();
    launch_on_stream(engine, "clear", [&](cudaStream_t stream) {
      return cudaMemsetAsync(states_, 0, tiles * sizeof(TileState), stream);
    });
  }

  /// Tells later tiles the total of this one. One thread calls it, as early as it can.
  __device__ void publish(Index tile, State total) const {
    if (states_ != nullptr) post(tile, tile == 0 ? running_total : own_total, total);
  }

  /// The total of the tiles before this one. A whole warp calls it, after `publish`.
  __device__ State prefix(Index tile, State total, int lane) const {
    State earlier = Operator::neutral();
    if (tile == 0) return earlier;
    unsigned complete = 0;
    for (Index other = tile - 1 - lane; complete == 0; other -= warp_size) {
      State state = Operator::neutral();
      unsigned needed = 0;
      while (true) {
        const Kind kind = other < 0 ? running_total : read(other, state);
        complete = __ballot_sync(all_lanes, kind == running_total);
        needed = complete ^ (complete - 1);
        if ((__ballot_sync(all_lanes, kind == nothing) & needed) == 0) break;
        __nanosleep(look_back_pause_ns);
      }
      if (((needed >> lane) & 1U) == 0) state = Operator::neutral();
#pragma unroll
      for (int step = 1; step < warp_size; step *= 2) {
        const State further = from_lane(state, lane + step);
        if (lane + step < warp_size) state = Operator::combine(further, state);
      }
      earlier = Operator::combine(from_lane(state, 0), earlier);
    }
    if (lane == 0) post(tile, running_total, Operator::combine(earlier, total));
    return earlier;
  }

 private:
  enum Kind : std::uint64_t { nothing, own_total, running_total, kinds };
  static constexpr int words = (sizeof(State) + 7) / 8;

  /// Each word of a state travels with its stamped kind in one access, so that no fence is needed.
  /// Tiles that share a cache line slow each other's polling.
  struct alignas(128) TileState {
    std::uint64_t parts[words][2];
  };

  __device__ void post(Index tile, Kind kind, State state) const {
    std::uint64_t bits[words] = {};
    memcpy(bits, &state, sizeof state);
#pragma unroll
    for (int k = 0; k < words; ++k) {
      asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(states_[tile].parts[k]),
                   "l"(stamp_ + kind), "l"(bits[k])
                   : "memory");
    }
  }

  __device__ Kind read(Index tile, State& state) const {
    std::uint64_t stamped[words];
    std::uint64_t bits[words];
    bool whole = true;
#pragma unroll
    for (int k = 0; k < words; ++k) {
      asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                   : "=l"(stamped[k]), "=l"(bits[k])
                   : "l"(states_[tile].parts[k])
                   : "memory");
      whole = whole && stamped[k] == stamped[0];
    }
    memcpy(&state, bits, sizeof state);
    const std::uint64_t kind = stamped[0] - stamp_;
    return whole && kind < kinds ? static_cast<Kind>(kind) : nothing;
  }

  std::uint64_t stamp_ = 0;
  TileState* states_ = nullptr;
};

}  // namespace serrate::detail
