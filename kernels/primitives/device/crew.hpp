// Work on a tile that is written once, and runs on a Kokkos team or on a plain CUDA block.
//
// A functor has a struct `Storage`, which its crew shares, and `run(crew, storage, tile)`. All of
// the crew run that, so outside a step it must compute the same for all and store nothing.
//
// crew.step(body(lane))
//     Runs `team_threads` lanes and waits for them.
// crew.scan(Operator, PerLane<Word>&) -> Word
//     Replaces each lane's value by the combination of those before it, and returns the total.
// crew.announce(total) -> bool, crew.before(total) -> Index
//     For `launch_chained`: the sum of the totals of earlier tiles. Every tile announces its own,
//     and returns at once if told false; it is then run again.
#pragma once

#include <serrate/kernels/primitives/device/scan.hpp>
#include <serrate/kernels/primitives/operators.hpp>
#include <serrate/kernels/primitives/quads.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/look_back.hpp>
#endif

namespace serrate::detail {

/// What each lane keeps from one step to the next. On a GPU a lane is a thread.
template <class T>
class PerLane {
 public:
  SERRATE_FUNCTION T& operator[](int lane) { return values_[lane % count]; }

 private:
#ifdef SERRATE_ON_DEVICE
  static constexpr int count = 1;
#else
  static constexpr int count = team_threads;
#endif
  T values_[count];
};

struct WordSum {
  SERRATE_FUNCTION static Word combine(Word a, Word b) { return a + b; }
};

struct WordMaximum {
  SERRATE_FUNCTION static Word combine(Word a, Word b) { return greater(a, b); }
};

/// The size of a tile that may have `most` entries: far fewer under a forced tuning.
inline int crew_tile_size(DeviceEngine& engine, int most) {
  const Index limit = lesser(engine.tuning().tile_limit, most);
  return static_cast<int>(lesser(limit * thread_items, most));
}

class TeamCrew {
 public:
  static constexpr int groups = 16;
  static_assert(groups * groups == team_threads);

  struct Storage {
    Word lanes[groups][groups + 1];
  };

  /// `total` is the tile's own while `counting`, and afterwards that of the tiles before it.
  SERRATE_FUNCTION TeamCrew(const Team& team, Storage& storage, Index* total, bool counting)
      : team_(&team), storage_(&storage), total_(total), counting_(counting) {}

  template <class Body>
  SERRATE_FUNCTION void step(const Body& body) const {
    team_step(*team_, team_threads, body);
  }

  template <class Operator>
  SERRATE_FUNCTION Word scan(Operator /*operation*/, PerLane<Word>& values) const {
    auto& lanes = storage_->lanes;
    step([&](int lane) { lanes[lane / groups][lane % groups + 1] = values[lane]; });
    team_step(*team_, groups, [&](int group) {
      Word* const own = lanes[group];
      own[0] = 0;
      for (int k = 1; k <= groups; ++k) own[k] = Operator::combine(own[k - 1], own[k]);
    });
    const auto before_group = [&](int group) {
      Word before = 0;
      for (int k = 0; k < group; ++k) before = Operator::combine(before, lanes[k][groups]);
      return before;
    };
    const Word total = before_group(groups);
    step([&](int lane) {
      values[lane] =
          Operator::combine(before_group(lane / groups), lanes[lane / groups][lane % groups]);
    });
    return total;
  }

  [[nodiscard]] SERRATE_FUNCTION bool announce(Index total) const {
    if (counting_) Kokkos::single(Kokkos::PerTeam(*team_), [&] { *total_ = total; });
    return !counting_;
  }

  [[nodiscard]] SERRATE_FUNCTION Index before(Index /*total*/) const {
    return total_ == nullptr ? 0 : *total_;
  }

 private:
  const Team* team_;
  Storage* storage_;
  Index* total_;
  bool counting_;
};

template <class Functor>
struct OnTeams {
  struct Storage {
    typename Functor::Storage own;
    TeamCrew::Storage crew;
  };

  Functor functor;
  Index* totals;
  bool counting;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    Storage& storage = team_storage<Storage>(team);
    const Index tile = team.league_rank();
    Index* const total = totals == nullptr ? nullptr : totals + tile;
    functor.run(TeamCrew(team, storage.crew, total, counting), storage.own, tile);
  }
};

#ifdef SERRATE_CUDA_FORMS

/// Its members are compiled for the host too, as the functors that call them are, but never run.
struct BlockCrew {
  const LookBack<Add>* look_back;
  Index tile;
  int thread;

  template <class Body>
  SERRATE_FUNCTION void step(const Body& body) const {
    body(thread);
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  template <class Operator>
  SERRATE_FUNCTION Word scan(Operator /*operation*/, [[maybe_unused]] PerLane<Word>& values) const {
    Word total = 0;
#ifdef __CUDA_ARCH__
    __shared__ Word warp_totals[team_threads / warp_lanes];
    const int lane = thread % warp_lanes;
    Word running = values[thread];
#pragma unroll
    for (int reach = 1; reach < warp_lanes; reach *= 2) {
      const Word earlier = __shfl_up_sync(all_lanes, running, reach);
      if (lane >= reach) running = Operator::combine(earlier, running);
    }
    if (lane == warp_lanes - 1) warp_totals[thread / warp_lanes] = running;
    running = __shfl_up_sync(all_lanes, running, 1);
    if (lane == 0) running = 0;
    __syncthreads();
#pragma unroll
    for (int warp = 0; warp < team_threads / warp_lanes; ++warp) {
      if (warp == thread / warp_lanes) values[thread] = Operator::combine(total, running);
      total = Operator::combine(total, warp_totals[warp]);
    }
    __syncthreads();
#endif
    return total;
  }

  SERRATE_FUNCTION bool announce([[maybe_unused]] Index total) const {
#ifdef __CUDA_ARCH__
    if (thread == 0) look_back->announce(tile, total);
#endif
    return true;
  }

  SERRATE_FUNCTION Index before(Index total) const {
#ifdef __CUDA_ARCH__
    __shared__ Index seed;
    if (thread < warp_lanes) {
      const Index earlier = look_back->before(tile, total, thread);
      if (thread == 0) seed = earlier;
    }
    __syncthreads();
    total = seed;
#endif
    return total;
  }
};

template <class Functor>
struct OnBlocks {
  static constexpr int resident_blocks = least_resident_blocks<Functor>();

  Functor functor;
  LookBack<Add> look_back;

  __device__ void block(int thread, Index tile) const {
    __shared__ typename Functor::Storage storage;
    functor.run(BlockCrew{&look_back, tile, thread}, storage, tile);
  }
};

#endif

/// Whether `launch_chained` runs each tile once. Then `before` returns only when all earlier tiles
/// have announced, so a tile may overwrite what they read before that.
inline bool chains_in_one_pass([[maybe_unused]] DeviceEngine& engine) {
#ifdef SERRATE_CUDA_FORMS
  return !engine.tuning().portable;
#else
  return false;
#endif
}

template <class Functor>
void launch_crews(DeviceEngine& engine, const char* phase, Index tiles, const Functor& functor) {
  if (tiles <= 0) return;
#ifdef SERRATE_CUDA_FORMS
  if (!engine.tuning().portable) {
    return launch_blocks(engine, phase, tiles, OnBlocks<Functor>{functor, {engine, 1}});
  }
#endif
  launch_teams(engine, phase, tiles, sizeof(typename OnTeams<Functor>::Storage),
               OnTeams<Functor>{functor, nullptr, false});
}

/// There must be a tile.
template <class Functor>
void launch_chained(DeviceEngine& engine, const char* phase, Index tiles, const Functor& functor) {
  if (tiles == 1) return launch_crews(engine, phase, tiles, functor);
  const ScratchScope scope(engine);
#ifdef SERRATE_CUDA_FORMS
  if (chains_in_one_pass(engine)) {
    return launch_blocks(engine, phase, tiles, OnBlocks<Functor>{functor, {engine, tiles}});
  }
#endif
  constexpr std::size_t bytes = sizeof(typename OnTeams<Functor>::Storage);
  const InPlace<Index> totals{engine.scratch<Index>(tiles).data()};
  launch_teams(engine, "totals", tiles - 1, bytes, OnTeams<Functor>{functor, totals.states, true});
  scan(engine, tiles - 1, Add{}, totals, totals);
  launch_teams(engine, phase, tiles, bytes, OnTeams<Functor>{functor, totals.states, false});
}

}  // namespace serrate::detail
