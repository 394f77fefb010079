// The later launches of a segmented reduction: one folds the blocks of the queued lists, and one
// combines the blocks of each. common/reducers.hpp gives the two orders.
#pragma once

#include <serrate/kernels/primitives/host/fold_block.hpp>
#include <serrate/kernels/primitives/kokkos/fold_short.hpp>

namespace serrate::detail {

/// What both launches work on.
template <class Segments, class Item, class Reducer>
struct LongFolds {
  using State = typename Reducer::State;

  Segments lists;
  In<Item> items;
  Reducer reducer;
  FoldQueues queues;
  State* partials;
  Index workers = 0;
  bool is_combining = false;

  /// Takes every `workers`th task from `worker` on. `order` folds in the order of the space.
  SERRATE_CALLS_ANYTHING
  template <class Order>
  SERRATE_FUNCTION void run(const Order& order, Index worker) const {
    const Index blocks = is_combining ? 0 : queues.partials();
    const Index lists_left =
        is_combining ? queues.divided_lists() : static_cast<Index>(queues.counters->whole);
    for (Index task = worker; task < blocks + lists_left; task += workers) {
      const bool is_whole = !is_combining && task >= blocks;
      const DividedList entry = is_whole       ? DividedList{queues.whole[task - blocks], 0}
                                : is_combining ? queues.divided[task]
                                               : queues.owner_of(task);
      const Range range = lists[entry.list].range();
      const Window<const Item> own(items.data() + range.begin, range.end - range.begin);
      if (!is_whole && !queues.holds(entry, own.size())) continue;
      if (is_combining) {
        order.combine(*this, entry.list, range, partials + entry.first_partial);
      } else if (is_whole) {
        order.fold(*this, entry.list, range, 0, nullptr);
      } else {
        order.fold(*this, entry.list, range, task - entry.first_partial, partials + task);
      }
    }
  }
};

/// A host space folds a block in one thread. `fold` stores block number `block` to `partial`, or
/// without that folds the whole list and finishes it.
template <class Folds>
struct HostOrder {
  using State = typename Folds::State;

  Folds folds;

  void operator()(Index worker) const { folds.run(*this, worker); }

  static void fold(const Folds& folds, Index list, Range range, Index block, State* partial) {
    const auto own = folds.items.subspan(range.begin, range.end - range.begin);
    if (partial == nullptr) return fold_host_list(folds.reducer, own, list, range);
    *partial = fold_host_block(folds.reducer, own, list, block);
  }

  static void combine(const Folds& folds, Index list, Range range, const State* partials) {
    State state = folds.reducer.start(list);
    for (Index k = 0; k < folds.queues.blocks_of(range.end - range.begin); ++k) {
      state = folds.reducer.combine(state, partials[k]);
    }
    folds.reducer.finish(state, list, range);
  }
};

/// A GPU folds a block in one warp. Results are right in the lane that runs the warp's `once`.
template <class Warp>
struct GpuOrder {
  Warp warp;

  /// The blocks of a list form at most 32 runs. Each run is combined, and then the runs.
  SERRATE_FUNCTION static int run_size_of(FoldBlocks cut) {
    return (static_cast<int>(cut.count) + warp_size - 1) / warp_size;
  }

  SERRATE_CALLS_ANYTHING
  template <class Folds, class State = typename Folds::State>
  SERRATE_FUNCTION void fold(const Folds& folds, Index list, Range range, Index block,
                             std::type_identity_t<State>* partial) const {
    const auto& reducer = folds.reducer;
    const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
    const Index last = partial == nullptr ? cut.count - 1 : block;
    // Only a list for which no partial results were left has several blocks here.
    State total = reducer.start(list);
    State run_total = total;
    int left = run_size_of(cut);
    SERRATE_NO_UNROLL
    for (const Index first = block; block <= last; ++block) {
      const Index rank = block * cut.size;
      const auto size = static_cast<int>(lesser(cut.size, range.end - range.begin - rank));
      const State own = warp.fold(reducer, folds.items, list, range.begin + rank, rank, size);
      if (first == last) {
        total = own;
        break;
      }
      run_total = reducer.combine(run_total, own);
      if (--left > 0 && block < last) continue;
      total = reducer.combine(total, run_total);
      run_total = reducer.start(list);
      left = run_size_of(cut);
    }
    warp.once([&] {
      if (partial == nullptr) return reducer.finish(total, list, range);
      *partial = total;
    });
  }

  SERRATE_CALLS_ANYTHING
  template <class Folds, class State>
  SERRATE_FUNCTION void combine(const Folds& folds, Index list, Range range,
                                const State* partials) const {
    const auto& reducer = folds.reducer;
    const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
    const auto count = static_cast<int>(cut.count);
    const int run_size = run_size_of(cut);
    const auto own_run = [&](int lane) {
      State state = reducer.start(list);
      const int end = lesser((lane + 1) * run_size, count);
#ifdef SERRATE_ON_DEVICE
#pragma unroll 8
#endif
      for (int k = lane * run_size; k < end; ++k) state = reducer.combine(state, partials[k]);
      return state;
    };
    const State total =
        warp.chain(reducer, reducer.start(list), (count + run_size - 1) / run_size, own_run);
    warp.once([&] { reducer.finish(total, list, range); });
  }
};

/// The lanes of a Kokkos thread as a warp.
template <class Team, class State>
struct TeamWarp {
  const Team& team;
  State* cells;

  template <class Action>
  SERRATE_FUNCTION void once(const Action& action) const {
    Kokkos::single(Kokkos::PerThread(team), action);
    wait_for_lanes();
  }

  template <class Body>
  SERRATE_FUNCTION void lanes(int count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, count), body);
    wait_for_lanes();
  }

  /// Lets each lane see what the others have stored. On CUDA, Kokkos has done so already.
  SERRATE_FUNCTION static void wait_for_lanes() {
#if defined(__HIP_DEVICE_COMPILE__)
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "wavefront");
    __builtin_amdgcn_wave_barrier();
#endif
  }

  /// Folds the `size` items from position `begin` on, of which the first has `rank`.
  template <class Reducer, class Item>
  [[nodiscard]] SERRATE_FUNCTION State fold(const Reducer& reducer, In<Item> items, Index list,
                                            Index begin, Index rank, int size) const {
    lanes(warp_size, [&](int lane) {
      cells[lane] = fold_lane(reducer, reducer.start(list), items.data() + begin + lane,
                              rank + lane, size - lane);
    });
    for (int half = warp_size / 2; half > 0; half /= 2) {
      lanes(half,
            [&](int lane) { cells[lane] = reducer.combine(cells[lane], cells[lane + half]); });
    }
    State total{};
    once([&] { total = cells[0]; });
    return total;
  }

  /// Combines the states of the first `count` lanes onto `total`, from left to right.
  template <class Reducer, class LaneState>
  [[nodiscard]] SERRATE_FUNCTION State chain(const Reducer& reducer, State total, int count,
                                             const LaneState& lane_state) const {
    lanes(count, [&](int lane) { cells[lane] = lane_state(lane); });
    once([&] {
      for (int lane = 0; lane < count; ++lane) total = reducer.combine(total, cells[lane]);
    });
    return total;
  }

  /// A batch has no branch, so that its loads are in flight together.
  template <class Reducer, class Item>
  SERRATE_FUNCTION static State fold_lane(const Reducer& reducer, State state, const Item* own,
                                          Index rank, int size) {
    constexpr int batch = IsCostly<Reducer> ? 1 : (sizeof(Item) <= 8 ? 8 : 4);
    SERRATE_NO_UNROLL
    for (int first = 0; first < size; first += batch * warp_size) {
      Item loaded[batch];
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        loaded[k] = load(own + lesser(first + k * warp_size, size - 1));
      }
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int at = first + k * warp_size;
        const State next = reducer.add(state, loaded[k], rank + at);
        state = at < size ? next : state;
      }
    }
    return state;
  }
};

template <class Folds>
struct TeamOfWarps {
  using State = typename Folds::State;

  struct Storage {
    State cells[block_threads];
  };

  Folds folds;

  template <class Team>
  SERRATE_FUNCTION void operator()(const Team& team) const {
    State* const cells = team_storage<Storage>(team).cells;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, block_warps), [&](int warp) {
      folds.run(GpuOrder<TeamWarp<Team, State>>{{team, cells + warp * warp_size}},
                Index{warp} * team.league_size() + team.league_rank());
    });
  }
};

}  // namespace serrate::detail
