// Segmented reduction on a device: threads fold the short lists, warps the blocks of the long ones,
// and then a warp combines the blocks of each list. Both forms keep the same order of operations.
#pragma once

#include <serrate/kernels/primitives/device/fold_short.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/fold_staged.hpp>
#endif

namespace serrate::detail {

/// The lanes of a Kokkos thread as a warp. Results are right in the lane that runs `once`.
template <class State>
struct PortableWarp {
  const Team& team;
  State* cells;

  template <class Action>
  SERRATE_FUNCTION void once(const Action& action) const {
    Kokkos::single(Kokkos::PerThread(team), action);
  }

  /// Combines the lanes' states by halves.
  template <class Reducer, class LaneState>
  SERRATE_FUNCTION State tree(const Reducer& reducer, const LaneState& lane_state) const {
    lanes(warp_lanes, [&](int lane) { cells[lane] = lane_state(lane); });
    for (int half = warp_lanes / 2; half > 0; half /= 2) {
      lanes(half,
            [&](int lane) { cells[lane] = reducer.combine(cells[lane], cells[lane + half]); });
    }
    State total{};
    once([&] { total = cells[0]; });
    return total;
  }

  /// Combines the states of the first `count` lanes onto `total`, from left to right.
  template <class Reducer, class LaneState>
  SERRATE_FUNCTION State chain(const Reducer& reducer, State total, int count,
                               const LaneState& lane_state) const {
    lanes(count, [&](int lane) { cells[lane] = lane_state(lane); });
    once([&] {
      for (int lane = 0; lane < count; ++lane) total = reducer.combine(total, cells[lane]);
    });
    return total;
  }

  template <class Body>
  SERRATE_FUNCTION void lanes(int count, const Body& body) const {
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, count), body);
  }
};

#ifdef SERRATE_CUDA_FORMS
template <class State>
struct CudaWarp {
  int lane;

  template <class Action>
  __device__ void once(const Action& action) const {
    if (lane == 0) action();
  }

  template <class Reducer, class LaneState>
  __device__ State tree(const Reducer& reducer, const LaneState& lane_state) const {
    State state = lane_state(lane);
#pragma unroll
    for (int half = warp_lanes / 2; half > 0; half /= 2) {
      state = reducer.combine(state, from_lane(state, lane ^ half));
    }
    return state;
  }

  template <class Reducer, class LaneState>
  __device__ State chain(const Reducer& reducer, State total, int count,
                         const LaneState& lane_state) const {
    const State own = lane_state(lane);
#pragma unroll 1
    for (int k = 0; k < count; ++k) total = reducer.combine(total, from_lane(own, k));
    return total;
  }
};
#endif

template <class Item, class Lists, class Reducer>
struct LongFoldTeam {
  using State = typename Reducer::State;
  static constexpr int warps = team_threads / warp_lanes;

  struct Storage {
    State cells[team_threads];
  };

  const Item* items;
  Lists lists;
  Reducer reducer;
  FoldQueues queues;
  State* partials;
  Index teams;
  bool combining;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    State* const cells = team_storage<Storage>(team).cells;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, warps), [&](int warp) {
      run(PortableWarp<State>{team, cells + warp * warp_lanes}, warp * teams + team.league_rank());
    });
  }

#ifdef SERRATE_CUDA_FORMS
  __device__ void block(int thread, Index team) const {
    run(CudaWarp<State>{thread % warp_lanes}, thread / warp_lanes * teams + team);
  }
#endif

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void run(const Warp& warp, Index number) const {
    const Index divided = queues.divided_lists();
    const Index blocks = queues.partials();
    const Index tasks = combining ? divided : blocks + static_cast<Index>(queues.counters->whole);
    for (Index task = number; task < tasks; task += teams * warps) {
      const bool whole = !combining && task >= blocks;
      const DividedList entry = whole       ? DividedList{queues.whole[task - blocks], 0}
                                : combining ? queues.divided[task]
                                            : owner(task, divided);
      const Range range = lists[entry.list];
      const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
      if (!whole && entry.first_partial + cut.count > queues.most_partials) continue;

      // The blocks of a list form at most 32 runs. Each run is combined, and then the runs.
      const auto count = static_cast<int>(cut.count);
      const int run_size = (count + warp_lanes - 1) / warp_lanes;
      State total = reducer.start(entry.list);
      if (combining) {
        const State* const own = partials + entry.first_partial;
        total = warp.chain(reducer, total, (count + run_size - 1) / run_size, [&](int lane) {
          return combine_run(entry.list, own, lane * run_size,
                             lesser((lane + 1) * run_size, count));
        });
      } else {
        const int first = whole ? 0 : static_cast<int>(task - entry.first_partial);
        const int last = whole ? count : first + 1;
        State run_total = total;
        for (int block = first, left = run_size; block < last; ++block) {
          const Index begin = range.begin + block * cut.size;
          const auto size = static_cast<int>(lesser(cut.size, range.end - begin));
          const State part = warp.tree(
              reducer, [&](int lane) { return fold_lane(entry.list, begin, size, lane); });
          if (!whole) warp.once([&] { partials[task] = part; });
          run_total = reducer.combine(run_total, part);
          if (--left > 0 && block + 1 < last) continue;
          total = reducer.combine(total, run_total);
          run_total = reducer.start(entry.list);
          left = run_size;
        }
      }
      if (whole || combining) warp.once([&] { reducer.finish(total, entry.list, range); });
    }
  }

  [[nodiscard]] SERRATE_FUNCTION DividedList owner(Index partial, Index divided) const {
    const auto is_later = [&](Index k) { return queues.divided[k].first_partial > partial; };
    return queues.divided[first_where(divided, is_later) - 1];
  }

  [[nodiscard]] SERRATE_FUNCTION State combine_run(Index list, const State* own, int begin,
                                                   int end) const {
    State state = reducer.start(list);
#ifdef SERRATE_ON_DEVICE
#pragma unroll 8
#endif
    for (int k = begin; k < end; ++k) state = reducer.combine(state, own[k]);
    return state;
  }

  /// Folds every 32nd item of a block, with a batch of loads in flight.
  [[nodiscard]] SERRATE_FUNCTION State fold_lane(Index list, Index begin, int size,
                                                 int lane) const {
    constexpr int batch = sizeof(Item) <= 4 ? 16 : 8;
    State state = reducer.start(list);
    SERRATE_NO_UNROLL
    for (int rank = lane; rank < size; rank += batch * warp_lanes) {
      const Item* const first = items + begin + rank;
      const int left = size - rank;
      Item loaded[batch] = {};
      SERRATE_UNROLL
      for (int k = 0; k < batch * warp_lanes; k += warp_lanes) {
        if (k < left) loaded[k / warp_lanes] = load(first + k);
      }
      SERRATE_UNROLL
      for (int k = 0; k < batch * warp_lanes; k += warp_lanes) {
        if (k < left) state = reducer.add(state, loaded[k / warp_lanes], begin + rank + k);
      }
    }
    return state;
  }
};

template <class Item, class Lists, class Reducer>
void fold_short_lists(DeviceEngine& engine, In<Item> items, Lists lists, Reducer reducer,
                      FoldQueues queues, QueueCounters* next_counters) {
  // A thread takes several lists only if the device still gets many rounds of threads.
  const auto thread_lists = static_cast<int>(clamp(lists.count() / engine.concurrency() / 8, 1, 4));
  const Tiling tiling(engine, lists.count(), engine.tuning().tile_limit < none ? 2 : thread_lists);
  const ShortFoldWorker<Item, Lists, Reducer> worker{tiling,  items,  lists,
                                                     reducer, queues, next_counters};
#ifdef SERRATE_CUDA_FORMS
  if constexpr (Packet<Item>::usable) {
    const bool aligned = reinterpret_cast<std::uintptr_t>(items.data()) % sizeof(Item) == 0;
    if (!engine.tuning().portable && aligned && items.size() / lists.count() >= staged_fold_mean) {
      return launch_blocks(engine, "fold_staged", divide_up(lists.count(), team_threads),
                           StagedFold<Item, Lists, Reducer>{worker});
    }
  }
#endif
  launch_workers(engine, "fold_short", tiling.workers(), worker);
}

template <class Item, class Lists, class ShortReducer, class LongReducer>
void segmented_reduce(DeviceEngine& engine, In<Item> items, Lists lists, ShortReducer on_short,
                      LongReducer on_long) {
  if (lists.count() == 0) return;
  const ScratchScope scope(engine);
  FoldQueues queues{nullptr, nullptr, nullptr, 2 * (items.size() / device_fold_block) + 2};
  queues.whole = engine.scratch<Index>(lists.count()).data();
  queues.divided = engine.scratch<DividedList>(queues.most_divided()).data();
  auto* const partials = engine.scratch<typename LongReducer::State>(queues.most_partials).data();
  const auto [counters, next_counters] = engine.take_counters();
  queues.counters = counters;

  fold_short_lists(engine, items, lists, on_short, queues, next_counters);

  using LongFold = LongFoldTeam<Item, Lists, LongReducer>;
  const auto launch = [&](const char* phase, Index most_tasks, bool combining) {
    const Index teams = lesser(divide_up(most_tasks, LongFold::warps),
                               divide_up(engine.concurrency(), team_threads));
    const LongFold fold{items.data(), lists, on_long, queues, partials, teams, combining};
    launch_tiles(engine, phase, teams, fold, warp_lanes);
  };
  if (items.size() > short_list_limit) launch("fold_long", items.size() / short_list_limit, false);
  if (items.size() > device_fold_block) launch("combine", items.size() / device_fold_block, true);
}

}  // namespace serrate::detail
