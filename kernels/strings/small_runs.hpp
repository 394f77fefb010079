// Sorts the small runs of order.hpp to their end, each in one thread and in its cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include <serrate/kernels/primitives/host/prefetch.hpp>
#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/strings/keys.hpp>
#include <serrate/kernels/strings/paired_runs.hpp>
#include <serrate/kernels/strings/prefix_keys.hpp>

namespace serrate::detail {

struct SmallRuns : TiedStrings {
  bool has_network;

  /// For a word of slots. `head` begins a run of this thread: others may be changing `order`.
  [[gnu::always_inline]] void prepare(Index head) const {
    prefetch(order, head, Selection::word_bits);
    prefetch(depths, head, Selection::word_bits);
    prefetch(strings.bounds, order[head], Selection::word_bits);
  }

  /// A run that parts is taken again from its first slot, until only runs for `paired` are left.
  void sort(Range run, PairedRuns& paired) const {
    if (!part(run.begin, run.end - run.begin)) return;
    for (Index first = run.begin; first < run.end;) {
      Index size = 1;
      while (first + size < run.end && ties[first + size] != 0) ++size;
      if (size > host_paired_items) {
        part(first, size);
        continue;
      }
      paired.add(first, size);
      first += size;
    }
  }

  /// Sorts by `PrefixKey`. False if no tie is left, or if a string is too long to try.
  bool part(Index first, Index size) const {
    std::array<Index, host_small_run_strings> members;
    std::array<StringKey, host_small_run_strings + network_block> keys;
    const Index depth = depths[first];
    Index longest = 0;  // Its size, above its place.
    for (Index k = 0; k < size; ++k) {
      members[k] = order[first + k];
      const Range rest = strings.rest(members[k], depth);
      longest = greater(longest, (rest.end - rest.begin) * host_small_run_strings + k);
    }
    if (longest / host_small_run_strings > host_small_run_bytes) return false;
    const Index pivot = strings.rest(members[longest % host_small_run_strings], depth).begin;
    const StringKey flip = ascending ? 0 : PrefixKey::reversal();
    for (Index k = 0; k < size; ++k) {
      const StringKey key = PrefixKey::of(strings.all(), strings.rest(members[k], depth), pivot);
      keys[k] = network_tag | (key ^ flip) | static_cast<StringKey>(k);
    }
    if (has_network) {
      sort_by_network(keys.data(), size);
    } else {
      std::sort(keys.begin(), keys.begin() + size);
    }
    int any = 0;
    for (Index k = 0; k < size; ++k) {
      const Index passed = PrefixKey::passed(keys[k] ^ flip);
      order.store(first + k, members[keys[k] & PrefixKey::places]);
      depths.store(first + k, depth + passed);
      if (k == 0) continue;
      const int is_tied = int{(keys[k] ^ keys[k - 1]) <= PrefixKey::places} & int{passed >= 0};
      ties.store(first + k, is_tied);
      any |= is_tied;
    }
    return any != 0;
  }
};

/// How many slots follow the head of a run in it, counted up to `most` at least.
inline Index followers_of(Index head, Selection tied, Index most) {
  Index end = head + 1;
  while (end - head <= most) {
    const Index shift = end % Selection::word_bits;
    const Index ones = std::countr_one(tied.bits(end / Selection::word_bits) >> shift);
    end += ones;
    if (shift + ones < Selection::word_bits) break;
  }
  return end - head - 1;
}

inline Index compared_bytes(HostEngine& /*engine*/) { return host_compared_bytes; }

/// Whether it is quicker to take the groups as small runs from the start.
inline bool has_small_groups(HostEngine& /*engine*/, Index strings, Index groups) {
  return strings <= host_small_group_mean * groups;
}

inline void sort_small_runs(HostEngine& engine, const TiedStrings& strings) {
  const SmallRuns runs{strings, engine.use_vectors()};
  const ScratchScope scope(engine);
  const Selection tied = select(engine, over(runs.order.size(), runs.ties),
                                [](Index /*slot*/, Byte tie) { return tie != 0; });
  const Index most = lesser(engine.tuning().tile_limit, host_small_run_strings);
  const Index words = Selection::words_for(tied.size());
  for_ranges(engine, "small_runs", words, Selection::word_bits, [=](Index begin, Index end) {
    PairedRuns paired(runs);
    for (Index word = begin; word < end; ++word) {
      const std::uint64_t own = tied.bits(word);
      const std::uint64_t next = word + 1 < words ? tied.bits(word + 1) : 0;
      std::uint64_t heads = ~own & (own >> 1U | next << 63U);
      if (heads != 0) runs.prepare(word * Selection::word_bits + std::countr_zero(heads));
      for (; heads != 0; heads &= heads - 1) {
        const Index slot = word * Selection::word_bits + std::countr_zero(heads);
        const Index size = 1 + followers_of(slot, tied, most);
        if (size <= lesser(most, host_paired_items)) {
          paired.add(slot, size);
        } else if (size <= most) {
          runs.sort({slot, slot + size}, paired);
        }
      }
    }
    paired.sort();
  });
}

}  // namespace serrate::detail
