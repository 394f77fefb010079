// partition(engine, over(...), key, counts, ranks)
//
// The first half of a stable counting sort. `key(i, items...)` is a number below `counts.size()`;
// any other is a fault. `counts[k]` gets how many items have key `k`, and `ranks[i]` how many
// before `i` have its key. So the place of item `i` in sorted order is its rank plus the counts of
// all smaller keys. `key` may run more than once. Both outputs are unsigned, and wrap.
//
//   // Tags [1, 0, 1, 1] give counts = [1, 3] and ranks = [0, 0, 1, 2].
//   const auto tag_of = SERRATE_LAMBDA(Index /*i*/, std::int8_t tag) { return tag; };
//   partition(engine, over(tags), tag_of, counts, ranks);
//
// Cost: two passes over the sources, for up to `most_counted_keys` keys. With more it sorts, and
// on a GPU then blocks.
#pragma once

#include <serrate/kernels/primitives/scan.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/partition.hpp>
#else
#include <serrate/kernels/primitives/host/partition.hpp>
#endif

namespace serrate::detail {

/// Ranks the items by where the sorted keys change.
template <class Key, class Rank>
struct SortedKeys {
  In<Key> keys;
  In<Index> order;
  Out<Rank> ranks;

  [[nodiscard]] SERRATE_FUNCTION Index first_of(Index key) const {
    return first_where(order.size(), [&](Index place) { return keys[order[place]] >= key; });
  }
};

template <class Key, class Rank>
struct StartOfKey : SortedKeys<Key, Rank> {
  SERRATE_FUNCTION Index operator()(Index key) const { return this->first_of(key); }
};

template <class Key, class Rank>
struct RankAtPlace : SortedKeys<Key, Rank> {
  In<Index> starts;

  SERRATE_FUNCTION void operator()(Index place, Index i) const {
    const Index key = this->keys[i];
    if (!is_below(key, starts.size() - 1)) starts.fault().raise();
    this->ranks.store(i, place - starts[key]);
  }
};

template <class Engine, class Domain, class KeyOf, class Rank>
void partition_by_sorting(Engine& engine, const Domain& domain, const KeyOf& key_of,
                          Out<Rank> counts, Out<Rank> ranks) {
  using Key = ValueOf<Applied<Domain, KeyOf>>;
  const Out<Key> keys = engine.template scratch<Key>(domain.size());
  map(engine, domain, key_of, keys);
  const Out<Index> order = engine.template scratch<Index>(keys.size());
  argsort_all(engine, keys, order);

  const SortedKeys<Key, Rank> sorted{keys, order, ranks};
  const Out<Index> starts = engine.template scratch<Index>(counts.size() + 1);
  map(engine, over(starts.size()), StartOfKey<Key, Rank>{sorted}, starts);
  map(engine, over(order), RankAtPlace<Key, Rank>{sorted, starts});
  map(engine, over(Lists<Index>(starts, counts.size())), SizeOfList{}, counts);
}

template <class Engine, class Domain, class KeyOf, std::unsigned_integral Rank>
void partition(Engine& engine, const Domain& domain, const KeyOf& key_of, Out<Rank> counts,
               Out<Rank> ranks) {
  if (within(domain.size(), ranks) < domain.size()) return;
  if (counts.size() == 0 && domain.size() > 0) return counts.fault().raise();
  const ScratchScope scope(engine);
  if (counts.size() > most_counted_keys) {
    return partition_by_sorting(engine, domain, key_of, counts, ranks);
  }
  run_partition(engine, domain.size(), Applied<Domain, KeyOf>{domain, key_of}, counts, ranks);
}

}  // namespace serrate::detail
