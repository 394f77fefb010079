// Segmented reduction on a device: threads fold the short lists, warps the blocks of the long ones,
// and then a warp combines the blocks of each list. Both forms keep the same order of operations.
#pragma once

#include <serrate/kernels/primitives/device/fold_short.hpp>
#include <serrate/kernels/primitives/device/fold_warps.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/fold_staged.hpp>
#endif

namespace serrate::detail {

template <class Item, class Lists, class Reducer>
struct LongFoldTeam {
  using State = typename Reducer::State;
  static constexpr int warps = team_threads / warp_lanes;

  struct Storage {
    State cells[team_threads];
  };

  In<Item> items;
  Lists lists;
  Reducer reducer;
  FoldQueues queues;
  State* partials;
  Index teams;
  bool combining;

  SERRATE_FUNCTION void operator()(const Team& team) const {
    State* const cells = team_storage<Storage>(team).cells;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, warps), [&](int warp) {
      run(PortableWarp<Item, Reducer>{team, cells + warp * warp_lanes},
          warp * teams + team.league_rank());
    });
  }

#ifdef SERRATE_CUDA_FORMS
  __device__ void block(int thread, Index team) const {
    using Warp = CudaWarp<Item, Reducer>;
    __shared__ uint4 stages[warps][Warp::stage_quads];
    const int warp = thread / warp_lanes;
    run(Warp{thread % warp_lanes, {stages[warp]}}, warp * teams + team);
  }
#endif

  /// A list, and where the results of its blocks go; nowhere if one warp folds them all.
  struct Task {
    DividedList entry;
    Range range;
  };
  static constexpr Index undivided = -1;

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void run(const Warp& warp, Index number) const {
    const Index divided = queues.divided_lists();
    const Index blocks = queues.partials();
    const Index tasks = combining ? divided : blocks + static_cast<Index>(queues.counters->whole);
    const auto find = [&](Index task) -> Task {
      const DividedList entry = combining ? queues.divided[task]
                                : task >= blocks
                                    ? DividedList{queues.whole[task - blocks], undivided}
                                    : owner(task, divided);
      return {entry, lists[entry.list]};
    };
    warp.each_task(number, teams * warps, tasks, find,
                   [&](Index task, const Task& found) { perform(warp, task, found); });
  }

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void perform(const Warp& warp, Index task, const Task& found) const {
    const DividedList entry = found.entry;
    const Range range = found.range;
    const bool whole = entry.first_partial == undivided;
    const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
    if (!whole && entry.first_partial + cut.count > queues.most_partials) return;

    // The blocks of a list form at most 32 runs. Each run is combined, and then the runs.
    const auto count = static_cast<int>(cut.count);
    const int run_size = (count + warp_lanes - 1) / warp_lanes;
    State total = reducer.start(entry.list);
    if (combining) {
      const State* const own = partials + entry.first_partial;
      total = warp.chain(reducer, total, (count + run_size - 1) / run_size, [&](int lane) {
        return combine_run(entry.list, own, lane * run_size, lesser((lane + 1) * run_size, count));
      });
    } else {
      const int first = whole ? 0 : static_cast<int>(task - entry.first_partial);
      const int last = whole ? count : first + 1;
      State run_total = total;
      for (int block = first, left = run_size; block < last; ++block) {
        const Index begin = range.begin + block * cut.size;
        const auto size = static_cast<int>(lesser(cut.size, range.end - begin));
        const State part = warp.fold(reducer, items, entry.list, begin, size);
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
  if (!engine.tuning().portable && Stage<Item>::suits(items) &&
      items.size() / lists.count() >= staged_fold_mean) {
    return fold_staged(engine, worker);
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
    const Index wanted = divide_up(most_tasks, LongFold::warps);
    LongFold fold{items, lists, on_long, queues, partials, 0, combining};
#ifdef SERRATE_CUDA_FORMS
    if (!engine.tuning().portable && Stage<Item>::suits(items)) {
      fold.teams = lesser(wanted, concurrent_blocks<LongFold>(engine));
      return launch_blocks(engine, phase, fold.teams, fold);
    }
#endif
    // Half of what the device could run at once, so that all fit whatever their registers.
    fold.teams = lesser(wanted, divide_up(engine.concurrency(), 2 * team_threads));
    launch_teams(engine, phase, fold.teams, sizeof(typename LongFold::Storage), fold, warp_lanes);
  };
  if (items.size() > short_list_limit) launch("fold_long", items.size() / short_list_limit, false);
  if (items.size() > device_fold_block) launch("combine", items.size() / device_fold_block, true);
}

}  // namespace serrate::detail
