// Segmented reduction on a device: threads fold the short lists, warps the blocks of the long ones,
// and then a warp combines the blocks of each list. Both forms keep the same order of operations.
#pragma once

#include <serrate/kernels/primitives/device/fold_long.hpp>
#include <serrate/kernels/primitives/device/fold_short.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/device/fold_staged.hpp>
#endif

namespace serrate::detail {

template <class Item, class Lists, class Reducer>
void fold_short_lists(DeviceEngine& engine, In<Item> items, Lists lists, Reducer reducer,
                      FoldQueues queues, QueueCounters* next_counters) {
  // A thread takes several lists only if the device still gets many rounds of threads.
  const auto thread_lists = static_cast<int>(
      clamp(lists.count() / engine.concurrency() / 8, 1, quick_tile_lists / team_threads));
  const Tiling tiling(engine, lists.count(), engine.tuning().tile_limit < none ? 2 : thread_lists);
  const ShortFoldWorker<Item, Lists, Reducer> worker{tiling,  items,  lists,
                                                     reducer, queues, next_counters};
#ifdef SERRATE_CUDA_FORMS
  if (!engine.tuning().portable) {
    const Index mean = items.size() / lists.count();
    if (mean >= staged_fold_mean && Stage<Item>::suits(items)) return fold_staged(engine, worker);
    // Wide items in lists of a few keep the memory busy without gathering the slow lists.
    const bool gathers = sizeof(Item) < sizeof(Index) || mean > quick_list_limit;
    if (gathers && tiling.tile() <= quick_tile_lists) {
      return launch_blocks(engine, "fold_short", tiling.workers() / team_threads, worker);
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
