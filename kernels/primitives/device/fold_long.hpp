// The later launches of a segmented reduction on a device: warps fold the blocks of the queued
// lists, and then a warp combines the blocks of each.
#pragma once

#include <serrate/kernels/primitives/device/fold_short.hpp>
#include <serrate/kernels/primitives/device/fold_warps.hpp>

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
    const int warp = from_lane(thread / warp_lanes, 0);  // So that nvcc knows it is uniform.
    run(Warp{thread & (warp_lanes - 1), {stages[warp]}}, warp * teams + team);
  }
#endif

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void run(const Warp& warp, Index number) const {
    const Index divided = queues.divided_lists();
    if (combining) {
      for (Index task = number; task < divided; task += teams * warps) {
        combine_blocks(warp, queues.divided[task]);
      }
      return;
    }
    const Index blocks = queues.partials();
    const Index tasks = blocks + static_cast<Index>(queues.counters->whole);
    for (Index task = number; task < tasks; task += teams * warps) {
      const bool is_block = task < blocks;
      const DividedList entry =
          is_block ? owner(task, divided) : DividedList{queues.whole[task - blocks], 0};
      const Range range = lists[entry.list];
      Range part = range;
      if (is_block) {
        const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
        if (entry.first_partial + cut.count > queues.most_partials) continue;
        part.begin += (task - entry.first_partial) * cut.size;
        part.end = lesser(part.begin + cut.size, range.end);
      } else if (range.end - range.begin > device_fold_block) {
        fold_surplus(warp, entry.list, range);
        continue;
      }
      const auto size = static_cast<int>(part.end - part.begin);
      const State state = warp.fold(reducer, items, entry.list, part.begin, size);
      warp.once([&] {
        if (is_block) {
          partials[task] = state;
        } else {
          reducer.finish(state, entry.list, range);
        }
      });
    }
  }

  /// The blocks of a list form at most 32 runs. Each run is combined, and then the runs.
  SERRATE_FUNCTION static int run_size_of(FoldBlocks cut) {
    return (static_cast<int>(cut.count) + warp_lanes - 1) / warp_lanes;
  }

#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void combine_blocks(const Warp& warp, DividedList entry) const {
    const Range range = lists[entry.list];
    const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
    if (entry.first_partial + cut.count > queues.most_partials) return;
    const auto count = static_cast<int>(cut.count);
    const int run_size = run_size_of(cut);
    const auto own_run = [&](int lane) {
      return combine_run(entry.list, partials + entry.first_partial, lane * run_size,
                         lesser((lane + 1) * run_size, count));
    };
    const State total =
        warp.chain(reducer, reducer.start(entry.list), (count + run_size - 1) / run_size, own_run);
    warp.once([&] { reducer.finish(total, entry.list, range); });
  }

  /// A list of several blocks for which no partial results were left, in the same order.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
  template <class Warp>
  SERRATE_FUNCTION void fold_surplus(const Warp& warp, Index list, Range range) const {
    const FoldBlocks cut = FoldBlocks::of(range.end - range.begin);
    State total = reducer.start(list);
    State run_total = total;
    int left = run_size_of(cut);
    SERRATE_NO_UNROLL
    for (Index begin = range.begin; begin < range.end; begin += cut.size) {
      const auto size = static_cast<int>(lesser(cut.size, range.end - begin));
      run_total = reducer.combine(run_total, warp.fold(reducer, items, list, begin, size));
      if (--left > 0 && begin + size < range.end) continue;
      total = reducer.combine(total, run_total);
      run_total = reducer.start(list);
      left = run_size_of(cut);
    }
    warp.once([&] { reducer.finish(total, list, range); });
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

}  // namespace serrate::detail
