#pragma once

#include <serrate/kernels/primitives/device/launch.hpp>

namespace serrate::detail {

/// A tile of states in team scratch memory, and their inclusive scan. Kokkos' own team scan can
/// only add.
template <class Operator>
class TeamScan {
 public:
  using State = typename Operator::State;

  /// Fewer of a large state, to fit the scratch memory.
  static constexpr int lane_items = sizeof(State) <= 8 ? thread_items : 2;
  static constexpr int size = team_threads * lane_items;

  /// A slot of padding after each lane's items spreads the lanes over the memory banks.
  SERRATE_FUNCTION State& operator[](int k) { return cells_[k + k / lane_items]; }

  /// The first half of a scan, after which `total()` is known.
  SERRATE_FUNCTION void add_up(const Team& team) {
    team_step(team, team_threads, [&](int lane) {
      State total = Operator::neutral();
      SERRATE_UNROLL
      for (int k = 0; k < lane_items; ++k) total = Operator::combine(total, own(lane)[k]);
      own(lane)[lane_items] = total;
    });
    team_step(team, groups, [&](int group) {
      State before = Operator::neutral();
      for (int member = 0; member < groups; ++member) {
        State& lane_total = own(group * groups + member)[lane_items];
        const State after = Operator::combine(before, lane_total);
        lane_total = before;
        before = after;
      }
      group_totals_[group] = before;
    });
  }

  [[nodiscard]] SERRATE_FUNCTION State total() const {
    return before_group(Operator::neutral(), groups);
  }

  /// The second half: each cell becomes `seed` combined with all cells up to and including itself.
  SERRATE_FUNCTION void spread(const Team& team, State seed) {
    team_step(team, team_threads, [&](int lane) {
      State running = Operator::combine(before_group(seed, lane / groups), own(lane)[lane_items]);
      SERRATE_UNROLL
      for (int k = 0; k < lane_items; ++k) {
        running = Operator::combine(running, own(lane)[k]);
        own(lane)[k] = running;
      }
    });
  }

 private:
  static constexpr int groups = 16;
  static_assert(groups * groups == team_threads);

  SERRATE_FUNCTION State* own(int lane) { return cells_ + lane * (lane_items + 1); }

  [[nodiscard]] SERRATE_FUNCTION State before_group(State seed, int group) const {
    for (int k = 0; k < group; ++k) seed = Operator::combine(seed, group_totals_[k]);
    return seed;
  }

  State cells_[size + team_threads];
  State group_totals_[groups];
};

}  // namespace serrate::detail
