// How the workers of a fused loop meet threads. Workers are structs, not lambdas, which nvcc would
// call indirectly on the host. nvcc compiles this for users, so the host's side does without the
// primitives that hold vector code.
//
// for_each(engine, count, weight, worker(i))      `weight` is the steps of one call
// for_lists(engine, steps, worker(steps, list))
// for_items(engine, count, worker(i))
// rank_items(engine, count, keep(i)) -> Counted   as `rank`; blocks
// for_kept(engine, ranks, worker(i, rank))        as `compact`
#pragma once

#include <Kokkos_Core.hpp>
#include <bit>
#include <cstdint>

#include <serrate/arrays/detail/batches.hpp>
#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

#if defined(SERRATE_FOR_DEVICE) || defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || \
    defined(KOKKOS_ENABLE_SYCL)
#define SERRATE_LOOPS_ON_DEVICE
#include <serrate/kernels/primitives/device/compact.hpp>
#include <serrate/kernels/primitives/device/map.hpp>
#endif

namespace serrate::detail::arrays {

struct Counted {
  Ranks ranks;
  Index total;
};

template <class Worker>
void for_each(HostEngine& engine, Index count, Index weight, const Worker& worker) {
  for_ranges(engine, "each", count, weight, [worker](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) worker(i);
  });
}

template <class Worker>
void for_items(HostEngine& engine, Index count, const Worker& worker) {
  for_each(engine, count, 1, worker);
}

template <class Keep>
Counted rank_items(HostEngine& engine, Index count, const Keep& keep) {
  const Index words = Ranks::words_for(count);
  std::uint64_t* const bits = engine.scratch<std::uint64_t>(words).data();
  Index* const counts = engine.scratch<Index>(words + 1).data();
  for_each(engine, words, Ranks::word_bits, [=](Index word) {
    const Index first = word * Ranks::word_bits;
    const Index size = lesser(count - first, Ranks::word_bits);
    std::uint64_t flags = 0;
    for (Index k = 0; k < size; ++k) flags |= std::uint64_t{keep(first + k)} << k;
    bits[word] = flags;
    counts[word] = std::popcount(flags);
  });
  accumulate(engine, counts, words);
  return {{bits, counts, count}, counts[words]};
}

template <class Worker>
void for_kept(HostEngine& engine, const Ranks& ranks, const Worker& worker) {
  for_each(engine, Ranks::words_for(ranks.size()), Ranks::word_bits, [=](Index word) {
    const Index first = word * Ranks::word_bits;
    Index rank = ranks.before(first);
    for (std::uint64_t left = ranks.bits(word); left != 0; left &= left - 1) {
      worker(first + std::countr_zero(left), rank++);
    }
  });
}

/// The first list of a share of lists plus items.
SERRATE_FUNCTION Index first_list(const Shape& shape, Index work_before) {
  return first_where(shape.lists,
                     [&](Index list) { return list + shape.items_before(list) >= work_before; });
}

template <class Steps, class Worker>
void for_lists(HostEngine& engine, const Steps& steps, const Worker& worker) {
  const Index work = steps.source.shape.lists + steps.source.shape.items;
  const Index shares = engine.shares_for(work);
  for_shares(engine, "lists", shares, [=](Index share) {
    const Shape& shape = steps.source.shape;
    const Index end = first_list(shape, share_begin(work, shares, share + 1));
    Index first = first_list(shape, share_begin(work, shares, share));
    while (first < end) first += run_batch(steps, first, lesser(end - first, batch_lists), worker);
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
void for_items(DeviceEngine& engine, Index count, const Worker& worker) {
  map(engine, count, worker);
}

template <class Keep>
Counted rank_items(DeviceEngine& engine, Index count, const Keep& keep) {
  const Ranks ranks = rank(engine, count, keep);
  return {ranks, read_total(engine, ranks)};
}

template <class Worker>
void for_kept(DeviceEngine& engine, const Ranks& ranks, const Worker& worker) {
  compact(engine, ranks, worker);
}

template <class Steps, class Worker>
struct ListWorker {
  Steps steps;
  Worker worker;

  SERRATE_FUNCTION void operator()(Index list) const { worker(steps, list); }
};

template <class Steps, class Worker>
void for_lists(DeviceEngine& engine, const Steps& steps, const Worker& worker) {
  for_each(engine, steps.source.shape.lists, 1, ListWorker<Steps, Worker>{steps, worker});
}
#endif

}  // namespace serrate::detail::arrays
