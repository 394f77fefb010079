// The one way to write a tile: against a block of `block_threads` threads, which is a Kokkos team
// here and a plain CUDA block in ../cuda/block.hpp.
//
// A tile is a functor with a struct `Storage`, which its block shares, and
// `run(block, storage, number)`. The whole block runs that, so outside the bodies below it must
// compute the same for all threads and store nothing.
//
//   block.each(body(thread))                    runs every thread
//   block.step(body(thread))                    the same, and waits for them
//   block.any(body(thread) -> bool) -> bool     a step that says whether a body gave true
//   block.scan(Operator, PerThread<State>&)     replaces each thread's value by the combination of
//                                               those before it, and returns the total
//
// Tiles that `launch_chained` runs also learn what precedes them. Each calls
//
//   block.publish(total) -> bool                and returns at once if told false; it is run again
//   block.prefix(total) -> State                the totals of all earlier tiles; waits as a step
#pragma once

#include <serrate/kernels/primitives/common/bytes.hpp>
#include <serrate/kernels/primitives/common/operators.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail {

/// What each thread of a block keeps from one step to the next. A thread of a team stands for every
/// `stride`th of them, and so on the host for all.
template <class T>
class PerThread {
 public:
  SERRATE_FUNCTION T& operator[](int thread) { return values_[count == 1 ? 0 : thread / stride]; }

 private:
#ifdef SERRATE_ON_DEVICE
  static constexpr int stride = team_threads;
#else
  static constexpr int stride = 1;
#endif
  static constexpr int count = block_threads / stride;
  T values_[count];
};

/// The size of a tile that may have `most` entries: far fewer under a forced tuning.
inline int tile_size_for(KokkosEngine& engine, int most) {
  const Index limit = lesser(engine.tuning().tile_limit, most);
  return static_cast<int>(lesser(limit * thread_items, most));
}

/// What a team needs beside its tile's storage. A scan works in groups of threads.
template <class State>
struct TeamStorage {
  static constexpr int groups = 16;
  static_assert(groups * groups == block_threads);

  /// Room for the states of the chain, and for words.
  using Cell = std::conditional_t<(sizeof(State) > sizeof(Word)), State, Word>;
  Cell cells[groups * (groups + 1)];
};

/// `State` is that of the chain.
template <class Team, class State>
struct TeamBlock {
  const Team& team;
  TeamStorage<State>& storage;
  State* chained;  ///< The tile's own total in the first pass, and that before it in the second.
  bool is_first_pass;

  template <class Body>
  SERRATE_FUNCTION void each(const Body& body, int threads = block_threads) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, threads), body);
  }

  template <class Body>
  SERRATE_FUNCTION void step(const Body& body, int threads = block_threads) const {
    each(body, threads);
    team.team_barrier();
  }

  template <class Body>
  [[nodiscard]] SERRATE_FUNCTION bool any(const Body& body) const {
    int found = 0;
    const auto count = [&](int thread, int& sum) { sum += body(thread) ? 1 : 0; };
    Kokkos::parallel_reduce(Kokkos::TeamThreadRange(team, block_threads), count, found);
    team.team_barrier();
    return found != 0;
  }

  /// Kokkos' own team scan can only add.
  template <class Operator, class T>
  SERRATE_FUNCTION T scan(Operator /*operation*/, PerThread<T>& values) const {
    constexpr int groups = TeamStorage<State>::groups;
    static_assert(sizeof(T) <= sizeof(storage.cells[0]));
    const auto cell = [&](int group, int k) -> T& {
      return reinterpret_cast<T*>(storage.cells)[group * (groups + 1) + k];
    };
    step([&](int thread) { cell(thread / groups, thread % groups + 1) = values[thread]; });
    const auto scan_group = [&](int group) {
      cell(group, 0) = Operator::neutral();
      for (int k = 1; k <= groups; ++k) {
        cell(group, k) = Operator::combine(cell(group, k - 1), cell(group, k));
      }
    };
    step(scan_group, groups);
    const auto before_group = [&](int group) {
      T before = Operator::neutral();
      for (int k = 0; k < group; ++k) before = Operator::combine(before, cell(k, groups));
      return before;
    };
    const T total = before_group(groups);
    step([&](int thread) {
      values[thread] =
          Operator::combine(before_group(thread / groups), cell(thread / groups, thread % groups));
    });
    return total;
  }

  [[nodiscard]] SERRATE_FUNCTION bool publish(State total) const {
    if (is_first_pass) Kokkos::single(Kokkos::PerTeam(team), [&] { *chained = total; });
    return !is_first_pass;
  }

  [[nodiscard]] SERRATE_FUNCTION State prefix(State /*total*/) const {
    team.team_barrier();
    return *chained;
  }
};

template <class Operator, class Tile>
struct OnTeams {
  using State = typename Operator::State;

  struct Storage {
    typename Tile::Storage tile;
    TeamStorage<State> team;
  };

  Tile tile;
  State* chain = nullptr;  ///< For each tile; null if there is one, or they are not chained.
  bool is_first_pass = false;

  template <class Team>
  SERRATE_FUNCTION void operator()(const Team& team) const {
    Storage& storage = team_storage<Storage>(team);
    State neutral = Operator::neutral();
    State* const own = chain == nullptr ? &neutral : chain + team.league_rank();
    tile.run(TeamBlock<Team, State>{team, storage.team, own, is_first_pass}, storage.tile,
             team.league_rank());
  }
};

/// Replaces totals by those before them. On a GPU, Kokkos joins neighbouring stretches in either
/// order, so each says where it begins.
template <class Operator>
struct ScanOfTotals {
  struct alignas(Index) value_type {
    typename Operator::State total;
    Index first;
  };

  typename Operator::State* totals;
  Index known;  ///< The last total is not needed, and is not stored.

  SERRATE_FUNCTION void init(value_type& stretch) const { stretch = {Operator::neutral(), none}; }

  SERRATE_FUNCTION void join(value_type& stretch, const value_type& other) const {
    const bool is_later = other.first > stretch.first;
    stretch = {is_later ? Operator::combine(stretch.total, other.total)
                        : Operator::combine(other.total, stretch.total),
               lesser(stretch.first, other.first)};
  }

  SERRATE_FUNCTION void operator()(Index tile, value_type& before, bool is_final) const {
    const value_type own{tile < known ? totals[tile] : Operator::neutral(), tile};
    if (is_final) totals[tile] = before.total;
    join(before, own);
  }
};

/// Runs each tile twice, with a `Kokkos::parallel_scan` over their totals in between.
template <class Operator, class Tile>
void launch_teams_chained(KokkosEngine& engine, const char* phase, Index tiles, const Tile& tile) {
  using Teams = OnTeams<Operator, Tile>;
  Teams teams{tile};
  if (tiles > 1) {
    teams.chain = engine.scratch<typename Operator::State>(tiles).data();
    launch_teams<typename Teams::Storage>(engine, "totals", tiles - 1,
                                          Teams{tile, teams.chain, /*is_first_pass=*/true});
    with_instance(engine, [&](const auto& space) {
      const auto lock = lock_launches(space);
      Kokkos::parallel_scan(engine.label("chain"), range_on(space, tiles),
                            ScanOfTotals<Operator>{teams.chain, tiles - 1});
    });
  }
  launch_teams<typename Teams::Storage>(engine, phase, tiles, teams);
}

}  // namespace serrate::detail

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/block.hpp>
#endif

namespace serrate::detail {

/// Whether `launch_chained` runs each tile once. Then `prefix` returns only when all earlier tiles
/// have published, so a tile may overwrite what they read before that.
inline bool chains_in_one_pass([[maybe_unused]] KokkosEngine& engine) {
#ifdef SERRATE_CUDA_FORMS
  return engine.is_tuned();
#else
  return false;
#endif
}

template <class Tile>
void launch_tiles(KokkosEngine& engine, const char* phase, Index tiles, const Tile& tile) {
  if (tiles <= 0) return;
#ifdef SERRATE_CUDA_FORMS
  if (engine.is_tuned()) return launch_blocks(engine, phase, tiles, OnBlocks<Add, Tile>{tile});
#endif
  launch_teams<typename OnTeams<Add, Tile>::Storage>(engine, phase, tiles,
                                                     OnTeams<Add, Tile>{tile});
}

/// The totals are counts. There must be a tile.
template <class Tile>
void launch_chained(KokkosEngine& engine, const char* phase, Index tiles, const Tile& tile) {
#ifdef SERRATE_CUDA_FORMS
  if (engine.is_tuned()) return launch_blocks_chained<Add>(engine, phase, tiles, tile);
#endif
  launch_teams_chained<Add>(engine, phase, tiles, tile);
}

}  // namespace serrate::detail
