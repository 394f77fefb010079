// A worker counts the keys of a run of items. One scan over those counts, laid out key by key, then
// tells it where to start numbering them.
#pragma once

#include <serrate/kernels/primitives/scan.hpp>

namespace serrate::detail {

/// Equal runs of the items, and a count for each key of each.
template <class Keys, class Rank>
struct KeyRuns {
  Keys keys;
  Index count;
  int size;
  Index runs;
  Out<Index> counts;  ///< By key and run; after the scan, the items before those.
  Out<Rank> totals;
  Out<Rank> ranks;

  KeyRuns(KokkosEngine& engine, const Keys& keys, Index count, int size, Out<Rank> totals,
          Out<Rank> ranks)
      : keys(keys),
        count(count),
        size(size),
        runs(count / size + 1),
        counts(engine.scratch<Index>(totals.size() * runs + 1)),
        totals(totals),
        ranks(ranks) {}

  [[nodiscard]] SERRATE_FUNCTION int size_of(Index run) const {
    return static_cast<int>(lesser(count - run * size, size));
  }
  [[nodiscard]] SERRATE_FUNCTION Index& count_of(Index key, Index run) const {
    return counts.data()[key * runs + run];
  }

  void scan_counts(KokkosEngine& engine) const {
    scan(engine, over(Window<Index>(counts.data(), counts.size() - 1)), Itself{}, Add{}, counts);
  }

  /// After the scan: the rank of a key's first item in a run. The first run stores the key's total.
  [[nodiscard]] SERRATE_FUNCTION Rank open(Index key, Index run) const {
    if (run == 0) totals.store(key, count_of(key, runs) - count_of(key, 0));
    return static_cast<Rank>(count_of(key, run) - count_of(key, 0));
  }
};

template <class Keys, class Rank>
struct KeyRunWorker {
  using Costly = void;

  KeyRuns<Keys, Rank> runs;
  bool is_counting;

  SERRATE_FUNCTION void operator()(Index run) const {
    const Index key_count = runs.totals.size();
    Rank next[most_counted_keys];
    for (Index key = 0; key < key_count; ++key) next[key] = is_counting ? 0 : runs.open(key, run);
    for (Index i = run * runs.size; i < run * runs.size + runs.size_of(run); ++i) {
      const Index key = runs.keys(i);
      if (!is_below(key, key_count)) runs.totals.fault().raise();
      runs.ranks.store_when(!is_counting, i, is_below(key, key_count) ? next[key]++ : 0);
    }
    for (Index key = 0; is_counting && key < key_count; ++key) runs.count_of(key, run) = next[key];
  }
};

}  // namespace serrate::detail

#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/partition.hpp>
#endif

namespace serrate::detail {

template <class Keys, class Rank>
void run_partition(KokkosEngine& engine, Index count, const Keys& keys, Out<Rank> totals,
                   Out<Rank> ranks) {
#ifdef SERRATE_CUDA_FORMS
  if (engine.is_tuned()) return partition_in_warps(engine, count, keys, totals, ranks);
#endif
  // Short runs, so that neighbouring workers share cache lines, but few counts beside the items.
  const auto size = static_cast<int>(greater(8 * totals.size(), warp_size));
  const KeyRuns<Keys, Rank> runs(engine, keys, count, size, totals, ranks);
  map(engine, over(runs.runs), KeyRunWorker<Keys, Rank>{runs, /*is_counting=*/true});
  runs.scan_counts(engine);
  map(engine, over(runs.runs), KeyRunWorker<Keys, Rank>{runs, /*is_counting=*/false});
}

}  // namespace serrate::detail
