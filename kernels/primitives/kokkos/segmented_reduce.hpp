// Threads fold the short lists, then the blocks of the long ones are folded, and then the blocks of
// each list are combined.
#pragma once

#include <serrate/kernels/primitives/kokkos/fold_long.hpp>

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/segmented_reduce.hpp>
#endif

namespace serrate::detail {

template <class Segments, class Item, class Reducer>
void fold_short_lists(KokkosEngine& engine, const Segments& lists, In<Item> items,
                      const Reducer& reducer, FoldQueues queues, QueueCounters* next_counters) {
  // A thread takes several lists only if the device still gets many rounds of threads.
  const auto thread_lists = static_cast<int>(
      clamp(lists.size() / engine.concurrency() / 8, 1, quick_tile_lists / block_threads));
  const Tiling tiling(engine, lists.size(), engine.tuning().tile_limit < none ? 2 : thread_lists);
  const ShortFoldWorker<Segments, Item, Reducer> worker{tiling,  lists,  items,
                                                        reducer, queues, next_counters};
#ifdef SERRATE_CUDA_FORMS
  if constexpr (!IsCostly<Reducer>) {
    if (engine.is_tuned() && fold_short_in_blocks(engine, worker)) return;
  }
#endif
  launch_workers(engine, "fold_short", tiling.workers(), worker);
}

template <class Segments, class Item, class Reducer>
void fold_long_lists(KokkosEngine& engine, const char* phase, Index most_tasks,
                     LongFolds<Segments, Item, Reducer> folds) {
  using Folds = LongFolds<Segments, Item, Reducer>;
  if (!engine.is_for_device()) {
    folds.workers = lesser(most_tasks, engine.concurrency());
    return Kokkos::parallel_for(engine.label(phase), range_on(engine.host_space(), folds.workers),
                                HostOrder<Folds>{folds});
  }
  const Index wanted = divide_up(most_tasks, block_warps);
#ifdef SERRATE_CUDA_FORMS
  if constexpr (!IsCostly<Reducer>) {
    if (engine.is_tuned() && fold_long_in_blocks(engine, phase, wanted, folds)) return;
  }
#endif
  // Half of what the device could run at once, so that all fit whatever their registers.
  const Index teams = lesser(wanted, divide_up(engine.concurrency(), 2 * block_threads));
  folds.workers = teams * block_warps;
  launch_teams_on<typename TeamOfWarps<Folds>::Storage>(engine, engine.space(), phase, teams,
                                                        TeamOfWarps<Folds>{folds}, vector_lanes);
}

template <class Segments, class Item, class OnShort, class OnLong>
void run_folds(KokkosEngine& engine, const Segments& lists, In<Item> items, const OnShort& on_short,
               const OnLong& on_long) {
  FoldQueues queues{nullptr, nullptr, nullptr, 2 * (items.size() / gpu_fold_block) + 2,
                    engine.is_for_device()};
  queues.whole = engine.scratch<Index>(lists.size()).data();
  queues.divided = engine.scratch<DividedList>(queues.most_divided()).data();
  auto* const partials = engine.scratch<typename OnLong::State>(queues.most_partials).data();
  const auto [counters, next_counters] = engine.take_counters();
  queues.counters = counters;
  fold_short_lists(engine, lists, items, on_short, queues, next_counters);

  LongFolds<Segments, Item, OnLong> folds{lists, items, on_long, queues, partials};
  if (items.size() <= short_list_limit) return;
  fold_long_lists(engine, "fold_long", items.size() / short_list_limit, folds);
  if (items.size() <= gpu_fold_block) return;
  folds.is_combining = true;
  fold_long_lists(engine, "combine", items.size() / gpu_fold_block, folds);
}

}  // namespace serrate::detail
