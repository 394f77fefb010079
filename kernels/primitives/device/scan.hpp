#pragma once

#include <serrate/kernels/primitives/device/team_scan.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/single_pass_scan.hpp>
#endif

namespace serrate::detail {

/// One pass of the portable scan over one tile: either its total, or its part of the result.
template <class Operator, class Value, class Emit>
struct ScanTile {
  using State = typename Operator::State;
  using Cells = TeamScan<Operator>;

  Index count;
  State* tile_states;  ///< Totals after the first pass; what precedes each tile for the second.
  bool emitting;
  Value value;
  Emit emit;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    Cells& cells = team_storage<Cells>(team);
    const Index tile = team.league_rank();
    const Index first = tile * Cells::size;
    const auto size = static_cast<int>(lesser(count - first, Cells::size));
    team_step(team, team_threads, [&](int lane) {
      for_lane_items(lane, size, [&](int k) { cells[k] = value(first + k); });
      for (int k = size + lane; k < Cells::size; k += team_threads) cells[k] = Operator::neutral();
    });
    cells.add_up(team);
    if (!emitting) {
      Kokkos::single(Kokkos::PerTeam(team), [&] { tile_states[tile] = cells.total(); });
      return;
    }
    const State seed = tile == 0 ? Operator::neutral() : tile_states[tile];
    cells.spread(team, seed);
    team_step(team, team_threads, [&](int lane) {
      for_lane_items(lane, lesser(size + 1, Cells::size),
                     [&](int k) { emit(first + k, k == 0 ? seed : cells[greater(k - 1, 0)]); });
    });
  }
};

/// Both functors of a scan in place.
template <class State>
struct InPlace {
  State* states;
  SERRATE_FUNCTION State operator()(Index i) const { return states[i]; }
  SERRATE_FUNCTION void operator()(Index i, State before) const { states[i] = before; }
};

/// Two passes over tiles, with a scan of their totals between them. `Kokkos::parallel_scan` runs
/// its functor three times, and keeps scratch that contexts on one instance would share.
template <class Operator, class Value, class Emit>
void portable_scan(DeviceEngine& engine, Index count, const Value& value, const Emit& emit) {
  using State = typename Operator::State;
  using Cells = TeamScan<Operator>;
  const Index full_tiles = count / Cells::size;
  ScanTile<Operator, Value, Emit> pass{count, nullptr, false, value, emit};
  if (full_tiles > 0) {
    pass.tile_states = engine.scratch<State>(full_tiles + 1).data();
    launch_teams(engine, "totals", full_tiles, sizeof(Cells), pass);
    const InPlace<State> totals{pass.tile_states};
    portable_scan<Operator>(engine, full_tiles, totals, totals);
  }
  pass.emitting = true;
  launch_teams(engine, "scan", full_tiles + 1, sizeof(Cells), pass);
}

template <class Operator, class Value, class Emit>
void scan(DeviceEngine& engine, Index count, Operator /*operation*/, Value value, Emit emit) {
  const ScratchScope scope(engine);
  count = greater(count, 0);
#ifdef SERRATE_CUDA_FORMS
  if (!engine.tuning().portable) return single_pass_scan<Operator>(engine, count, value, emit);
#endif
  portable_scan<Operator>(engine, count, value, emit);
}

}  // namespace serrate::detail
