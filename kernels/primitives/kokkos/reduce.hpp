// `Kokkos::parallel_reduce`, whose result never leaves the space, so that it does not fence.
#pragma once

#include <serrate/kernels/primitives/common/operators.hpp>
#include <serrate/kernels/primitives/common/sources.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/reduce.hpp>
#endif

namespace serrate::detail {

template <class Operator, class Values, class Finish>
struct ReduceWorker {
  /// Kokkos moves the value in words.
  struct alignas(Index) value_type {
    typename Operator::State state;
  };

  Tiling tiling;
  Values values;
  Finish finish;

  SERRATE_FUNCTION void init(value_type& total) const { total.state = Operator::neutral(); }

  SERRATE_FUNCTION void join(value_type& total, const value_type& other) const {
    total.state = Operator::combine(total.state, other.state);
  }

  SERRATE_FUNCTION void operator()(Index worker, value_type& total) const {
    const Tiling::Part part = tiling.part(worker);
    auto state = total.state;
    for_full_tile<thread_items>(part.thread, part.size, [&](int k) {
      state = Operator::combine(state, values(part.first + k));
    });
    total.state = state;
  }

  SERRATE_FUNCTION void final(value_type& total) const { finish(total.state); }
};

/// The total of each vector of bytes.
template <class Operator, class Values>
struct VectorTotals {
  static constexpr bool all_bytes = false;
  using Few = ForFew<Operator, ValueOf<Values>>;

  Index count;
  Values values;

  SERRATE_FUNCTION typename Operator::State operator()(Index vector) const {
    const Index first = vector * vector_bytes;
    const auto loaded = values.with_bytes_at(first);
    auto total = Few::neutral();
    if (first + vector_bytes <= count) {
      SERRATE_UNROLL
      for (int k = 0; k < vector_bytes; ++k) total = Few::combine(total, loaded(first + k));
    } else {
      SERRATE_NO_UNROLL
      for (Index i = first; i < count; ++i) total = Few::combine(total, values(i));
    }
    return total;
  }
};

template <class Operator, class Values, class Finish>
void run_reduce(KokkosEngine& engine, Index count, const Values& values, const Finish& finish) {
  if constexpr (Values::all_bytes) {
    run_reduce<Operator>(engine, divide_up(count, vector_bytes),
                         VectorTotals<Operator, Values>{count, values}, finish);
  } else {
#ifdef SERRATE_CUDA_FORMS
    if (engine.is_tuned()) return reduce_in_blocks<Operator>(engine, count, values, finish);
#endif
    // Kokkos 4.5 caps a reduction at 256 blocks, so they must be large to fill the device.
    const Tiling tiling(engine, count);
    with_instance(engine, [&](const auto& space) {
      const auto lock = lock_launches(space);
      Kokkos::parallel_reduce(engine.label("reduce"), range_on(space, greater(tiling.workers(), 1)),
                              ReduceWorker<Operator, Values, Finish>{tiling, values, finish});
    });
  }
}

}  // namespace serrate::detail
