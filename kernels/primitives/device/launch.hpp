// How device primitives launch their work: on the engine's instance, with its label.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <mutex>

#include <serrate/kernels/primitives/device/engine.hpp>

#if defined(KOKKOS_ENABLE_CUDA) && defined(__CUDACC__)
#define SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/cuda.hpp>
#endif

namespace serrate::detail {

inline constexpr bool device_is_host =
    Kokkos::SpaceAccessibility<DeviceSpace, Kokkos::HostSpace>::accessible;

using WorkerPolicy =
    Kokkos::RangePolicy<DeviceSpace, Kokkos::IndexType<Index>, Kokkos::LaunchBounds<team_threads>>;
using TeamPolicy = Kokkos::TeamPolicy<DeviceSpace, Kokkos::LaunchBounds<team_threads>>;
using Team = TeamPolicy::member_type;

/// Keeps a large closure out of constant memory, where it would wait for the launch before it.
template <class Policy>
auto light(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Held while a launch is enqueued. Kokkos 4.5 fills a static map at each kernel's first launch,
/// without a lock, so two host threads must not do that at once.
inline std::mutex kokkos_launch_mutex;

/// Runs `functor(worker)`. Kokkos 4.5 counts threads in 32 bits, so `workers` must fit in 31.
template <class Functor>
void launch_workers(DeviceEngine& engine, const char* phase, Index workers,
                    const Functor& functor) {
  const std::lock_guard lock(kokkos_launch_mutex);
  Kokkos::parallel_for(engine.label(phase), light(WorkerPolicy(engine.space(), 0, workers)),
                       functor);
}

/// Runs `functor(team)`. On a GPU a team has `team_threads / lanes` threads of `lanes` lanes.
template <class Functor>
void launch_teams(DeviceEngine& engine, const char* phase, Index teams, std::size_t scratch_bytes,
                  const Functor& functor, int lanes = 1) {
  const int threads = device_is_host ? 1 : team_threads / lanes;
  TeamPolicy policy(engine.space(), static_cast<int>(teams), threads, device_is_host ? 1 : lanes);
  policy.set_scratch_size(0, Kokkos::PerTeam(scratch_bytes + alignof(std::max_align_t)));
  const std::lock_guard lock(kokkos_launch_mutex);
  Kokkos::parallel_for(engine.label(phase), light(policy), functor);
}

/// Runs a functor's tuned `block` where there is one, and else its portable team form.
template <class Functor>
void launch_tiles(DeviceEngine& engine, const char* phase, Index tiles, const Functor& functor) {
#ifdef SERRATE_CUDA_FORMS
  if (!engine.tuning().portable) return launch_blocks(engine, phase, tiles, functor);
#endif
  launch_teams(engine, phase, tiles, sizeof(typename Functor::Storage), functor);
}

/// The team's scratch memory, as the struct whose size was given to `launch_teams`.
template <class Storage>
SERRATE_FUNCTION Storage& team_storage(const Team& team) {
  return *static_cast<Storage*>(
      team.team_scratch(0).get_shmem_aligned(sizeof(Storage), alignof(Storage)));
}

/// Runs `body(lane)` for `lanes` lanes, spread over the team's threads, and waits for all.
template <class Body>
SERRATE_FUNCTION void team_step(const Team& team, int lanes, const Body& body) {
  Kokkos::parallel_for(Kokkos::TeamThreadRange(team, lanes), body);
  team.team_barrier();
}

/// Runs `body(k)` for `k = lane, lane + team_threads, ...` below `count`. The calls come in groups
/// with no branch between them, so that the loads of a group are in flight together.
template <class Body>
SERRATE_FUNCTION void for_lane_items(int lane, int count, const Body& body) {
  int k = lane;
  SERRATE_NO_UNROLL
  for (; k + 3 * team_threads < count; k += 4 * team_threads) {
    SERRATE_UNROLL
    for (int step = 0; step < 4; ++step) body(k + step * team_threads);
  }
  if (k + team_threads < count) {
    body(k);
    body(k + team_threads);
    k += 2 * team_threads;
  }
  if (k < count) body(k);
}

/// The same for a body that stores to slot `first + k`. The items before the first multiple of 32
/// come last, so that a warp's stores fill whole cache lines.
template <class Body>
SERRATE_FUNCTION void for_lane_slots(int lane, Index first, int count, const Body& body) {
  const int lead = count > warp_lanes ? static_cast<int>(-first & (warp_lanes - 1)) : 0;
  for_lane_items(lane, count, [&](int k) { body(k + lead < count ? k + lead : k + lead - count); });
}

/// Cuts `count` items into tiles, each taken by `team_threads` workers that need not be a team.
class Tiling {
 public:
  /// A worker's part of a tile: items `first + lane + k * team_threads` below `first + size`.
  struct Part {
    Index first;
    int size;
    int lane;
  };

  /// An input too small to fill the device gets one item per worker, which is over sooner.
  Tiling(DeviceEngine& engine, Index count, int most_items = thread_items) : count_(count) {
    const bool forced = engine.tuning().tile_limit < tile_items;
    const Index items = forced ? most_items : clamp(count / engine.concurrency(), 1, most_items);
    const Index most_tiles = INT32_MAX / team_threads - 1;
    tile_ = static_cast<int>(greater(items, divide_up(count, most_tiles * team_threads))) *
            team_threads;
  }

  [[nodiscard]] int tile() const { return tile_; }
  [[nodiscard]] Index workers() const { return divide_up(count_, tile_) * team_threads; }

  [[nodiscard]] SERRATE_FUNCTION Part part(Index worker) const {
    const auto number = static_cast<unsigned>(worker);
    const Index first = Index{number / team_threads} * tile_;
    return {first, static_cast<int>(lesser(count_ - first, tile_)),
            static_cast<int>(number % team_threads)};
  }

 private:
  Index count_;
  int tile_ = 0;
};

}  // namespace serrate::detail
