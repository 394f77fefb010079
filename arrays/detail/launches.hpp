// How the workers of a fused loop meet threads. Workers are structs, not lambdas, which nvcc would
// call indirectly on the host.
//
// for_each(engine, count, weight, worker(i))      `weight` is the steps of one call
// for_lists(engine, shape, worker(list))
#pragma once

#include <Kokkos_Core.hpp>

#include <serrate/arrays/detail/shape.hpp>
#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/host/compact.hpp>
#include <serrate/kernels/primitives/host/map.hpp>
#include <serrate/kernels/primitives/host/shares.hpp>

#if defined(SERRATE_FOR_DEVICE) || defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || \
    defined(KOKKOS_ENABLE_SYCL)
#define SERRATE_LOOPS_ON_DEVICE
#include <serrate/kernels/primitives/device/compact.hpp>
#include <serrate/kernels/primitives/device/map.hpp>
#endif

namespace serrate::detail::arrays {

template <class Worker>
void for_each(HostEngine& engine, Index count, Index weight, const Worker& worker) {
  for_ranges(engine, "each", count, weight, [worker](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) worker(i);
  });
}

/// The first list of a share of lists plus items.
SERRATE_FUNCTION Index first_list(const Shape& shape, Index work_before) {
  return first_where(shape.lists,
                     [&](Index list) { return list + shape.items_before(list) >= work_before; });
}

template <class Worker>
void for_lists(HostEngine& engine, const Shape& shape, const Worker& worker) {
  const Index work = shape.lists + shape.items;
  const Index shares = engine.shares_for(work);
  for_shares(engine, "lists", shares, [=](Index share) {
    const Index end = first_list(shape, share_begin(work, shares, share + 1));
    Index begin = first_list(shape, share_begin(work, shares, share));
    const auto size_of = [&](Index list) { return shape.first.size_of(list); };
    for (; begin < end; begin += host_chunk_lists) {
      const Index last = lesser(begin + host_chunk_lists, end);
      const bool sorted = shape.first[last] - shape.first[begin] < host_short_mean * (last - begin);
      visit_chunk(begin, last, sorted, size_of, worker);
    }
  });
}

#ifdef SERRATE_LOOPS_ON_DEVICE
template <class Worker>
struct Shifted {
  Index first;
  Worker worker;

  SERRATE_FUNCTION void operator()(Index i) const { worker(first + i); }
};

/// A thread for each call: `map` would unroll the user's code seven times.
template <class Worker>
void for_each(DeviceEngine& engine, Index count, Index /*weight*/, const Worker& worker) {
  constexpr Index most_workers = Index{1} << 30U;
  for (Index first = 0; first < count; first += most_workers) {
    launch_workers(engine, "each", lesser(count - first, most_workers),
                   Shifted<Worker>{first, worker});
  }
}

template <class Worker>
void for_lists(DeviceEngine& engine, const Shape& shape, const Worker& worker) {
  for_each(engine, shape.lists, 1, worker);
}
#endif

}  // namespace serrate::detail::arrays
