// The result of a reduction never leaves the device, so it does not fence.
#pragma once

#include <serrate/kernels/primitives/device/launch.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/block_reduce.hpp>
#endif

namespace serrate::detail {

template <class Operator, class Value, class Finish>
struct ReduceWorker {
  /// Kokkos moves the value in words.
  struct alignas(Index) value_type {
    typename Operator::State state;
  };

  Tiling tiling;
  Value value;
  Finish finish;

  SERRATE_FUNCTION void init(value_type& total) const { total.state = Operator::neutral(); }

  SERRATE_FUNCTION void join(value_type& total, const value_type& other) const {
    total.state = Operator::combine(total.state, other.state);
  }

  SERRATE_FUNCTION void operator()(Index worker, value_type& total) const {
    const Tiling::Part part = tiling.part(worker);
    const Index first = part.first + part.lane;
    auto state = total.state;
    if (part.size == tile_items) {
      SERRATE_UNROLL
      for (Index k = 0; k < thread_items; ++k) {
        state = Operator::combine(state, value(first + k * team_threads));
      }
    } else {
      SERRATE_NO_UNROLL
      for (Index i = first; i < part.first + part.size; i += team_threads) {
        state = Operator::combine(state, value(i));
      }
    }
    total.state = state;
  }

  SERRATE_FUNCTION void final(value_type& total) const { finish(total.state); }
};

template <class Operator, class Value, class Finish>
void reduce(DeviceEngine& engine, Index count, Operator /*operation*/, Value value, Finish finish) {
  count = greater(count, 0);
#ifdef SERRATE_CUDA_FORMS
  if (!engine.tuning().portable) return block_reduce<Operator>(engine, count, value, finish);
#endif
  // Kokkos 4.5 caps a reduction at 256 blocks, so they must be large to fill the device.
  using Policy = Kokkos::RangePolicy<DeviceSpace, Kokkos::IndexType<Index>>;
  const Tiling tiling(engine, count);
  const std::lock_guard lock(kokkos_launch_mutex);
  Kokkos::parallel_reduce(engine.label("reduce"),
                          light(Policy(engine.space(), 0, greater(tiling.workers(), 1))),
                          ReduceWorker<Operator, Value, Finish>{tiling, value, finish});
}

}  // namespace serrate::detail
