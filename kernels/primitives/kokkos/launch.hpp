// How the portable form launches its work: on the engine's instance, with its label.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <mutex>

#include <serrate/kernels/engine/kokkos_engine.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDACC__)
/// Each primitive then has a branch to its form in ../cuda, for an engine that `is_tuned()`.
#define SERRATE_CUDA_FORMS
#endif

namespace serrate::detail {

/// Held while a launch is enqueued on a GPU. Kokkos 4.5 fills a static map at each kernel's first
/// launch without a lock, and the launches of its scan share scratch with others on the instance.
inline std::mutex kokkos_launch_mutex;

template <class Space>
std::unique_lock<std::mutex> lock_launches(const Space& /*space*/) {
  return std::is_same_v<Space, HostSpace> ? std::unique_lock<std::mutex>()
                                          : std::unique_lock(kokkos_launch_mutex);
}

/// Calls `launch` with the engine's instance.
template <class Launch>
void with_instance(KokkosEngine& engine, const Launch& launch) {
  engine.is_for_device() ? launch(engine.space()) : launch(engine.host_space());
}

/// Keeps a large closure out of constant memory, where it would wait for the launch before it.
template <class Policy>
auto light(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

template <class... Traits, class Space>
auto range_on(const Space& space, Index count) {
  return light(Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Traits...>(space, 0, count));
}

/// Runs `functor(worker)`. Kokkos 4.5 counts threads in 32 bits, so `workers` must fit in 31.
template <class Functor>
void launch_workers(KokkosEngine& engine, const char* phase, Index workers,
                    const Functor& functor) {
  with_instance(engine, [&](const auto& space) {
    const auto lock = lock_launches(space);
    Kokkos::parallel_for(engine.label(phase),
                         range_on<Kokkos::LaunchBounds<block_threads>>(space, workers), functor);
  });
}

/// Runs `functor(team)`, where the team shares a `Storage`. On a GPU a team has
/// `team_threads / lanes` threads of `lanes` lanes, and on a host one thread.
template <class Storage, class Space, class Functor>
void launch_teams_on(KokkosEngine& engine, const Space& space, const char* phase, Index teams,
                     const Functor& functor, int lanes = 1) {
  constexpr bool on_host = std::is_same_v<Space, HostSpace>;
  Kokkos::TeamPolicy<Space, Kokkos::LaunchBounds<block_threads>> policy(
      space, static_cast<int>(teams), on_host ? 1 : team_threads / lanes, on_host ? 1 : lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(sizeof(Storage) + alignof(std::max_align_t)));
  const auto lock = lock_launches(space);
  Kokkos::parallel_for(engine.label(phase), light(policy), functor);
}

template <class Storage, class Functor>
void launch_teams(KokkosEngine& engine, const char* phase, Index teams, const Functor& functor) {
  with_instance(engine, [&](const auto& space) {
    launch_teams_on<Storage>(engine, space, phase, teams, functor);
  });
}

template <class Storage, class Team>
SERRATE_FUNCTION Storage& team_storage(const Team& team) {
  return *static_cast<Storage*>(
      team.team_scratch(0).get_shmem_aligned(sizeof(Storage), alignof(Storage)));
}

/// Runs `body(k)` for `k = thread, thread + block_threads, ...` below `count`. The calls come in
/// groups with no branch between them, so that the loads of a group are in flight together.
template <class Body>
SERRATE_FUNCTION void for_thread_items(int thread, int count, const Body& body) {
  int k = thread;
  SERRATE_NO_UNROLL
  for (; k + 3 * block_threads < count; k += 4 * block_threads) {
    SERRATE_UNROLL
    for (int step = 0; step < 4; ++step) body(k + step * block_threads);
  }
  if (k + block_threads < count) {
    body(k);
    body(k + block_threads);
    k += 2 * block_threads;
  }
  if (k < count) body(k);
}

/// The same where nearly every tile is full, with `items` for each thread in one group.
template <int items, class Body>
SERRATE_FUNCTION void for_full_tile(int thread, int count, const Body& body) {
  if (count == items * block_threads) {
    SERRATE_UNROLL
    for (int step = 0; step < items; ++step) body(thread + step * block_threads);
  } else {
    SERRATE_NO_UNROLL
    for (int k = thread; k < count; k += block_threads) body(k);
  }
}

/// Cuts `count` items into tiles, each taken by `block_threads` workers that need not be a team.
class Tiling {
 public:
  /// A worker's part of a tile: items `first + thread + k * block_threads` below `first + size`.
  struct Part {
    Index first;
    int size;
    int thread;
  };

  /// An input too small to fill the device gets one item per worker, which is over sooner.
  Tiling(KokkosEngine& engine, Index count, int most_items = thread_items) : count_(count) {
    const bool forced = engine.tuning().tile_limit < tile_items;
    const Index items = forced ? most_items : clamp(count / engine.concurrency(), 1, most_items);
    const Index most_tiles = INT32_MAX / block_threads - 1;
    tile_ = static_cast<int>(greater(items, divide_up(count, most_tiles * block_threads))) *
            block_threads;
  }

  [[nodiscard]] int tile() const { return tile_; }
  [[nodiscard]] Index workers() const { return divide_up(count_, tile_) * block_threads; }

  [[nodiscard]] SERRATE_FUNCTION Part part(Index worker) const {
    const auto number = static_cast<unsigned>(worker);
    const Index first = Index{number / block_threads} * tile_;
    return {first, static_cast<int>(lesser(count_ - first, tile_)),
            static_cast<int>(number % block_threads)};
  }

 private:
  Index count_;
  int tile_ = 0;
};

}  // namespace serrate::detail
