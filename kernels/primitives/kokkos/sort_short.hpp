// The first step of the segmented sort on a Kokkos space: each item of a short list counts those
// that precede it, and the chunks of the other lists are queued.
#pragma once

#include <cstdint>

#include <serrate/kernels/engine/relaxed.hpp>
#include <serrate/kernels/primitives/common/sort_keys.hpp>
#include <serrate/kernels/primitives/for_each_item.hpp>

namespace serrate::detail {

/// The piece of a list that starts at rank `first`.
struct Chunk {
  Index begin;  ///< Of the list.
  Index size;   ///< Of the list.
  Index first;
};

/// Lists of one chunk fill the queue from its front, and the chunks of longer ones from its back.
struct Tally {
  Index single;
  Index merged;
  Index longest;
  Index disordered;  ///< If not 0, the queued lists may overlap or lack chunks.
};

/// Two buffers of items and two of ranks. Number 0 is where a list ends up, and is the output
/// for whichever of the two is wanted. A sort has no ranks.
template <class Bits>
struct SortBuffers {
  Bits* items[2];
  Index* ranks[2];

  [[nodiscard]] SERRATE_FUNCTION const Bits* items_in(int buffer) const {
    return buffer == 0 ? items[0] : items[1];
  }

  [[nodiscard]] SERRATE_FUNCTION const Index* ranks_in(int buffer) const {
    return buffer == 0 ? ranks[0] : ranks[1];
  }

  /// `rounds` are those of merging that the list still has before it.
  SERRATE_FUNCTION void store(int rounds, Index position, Bits item, Index rank) const {
    const bool argsort = ranks[0] != nullptr;
    if (argsort) (rounds % 2 == 0 ? ranks[0] : ranks[1])[position] = rank;
    if (!argsort || rounds > 0) (rounds % 2 == 0 ? items[0] : items[1])[position] = item;
  }
};

/// The place of `keys[own]` in the stable order of `size` keys.
template <class Key>
SERRATE_FUNCTION int count_preceding(Key* keys, int size, int own) {
  const auto key = load(keys + own);
  int place = 0;
  for (int k = 0; k < size; ++k) {
    const auto other = load(keys + k);
    place += other < key || (other == key && k < own);
  }
  return place;
}

/// What both forms work on.
template <class Bits>
struct ShortSort {
  In<Bits> items;  ///< Cut to the size of the output.
  SortBuffers<Bits> buffers;
  Out<Chunk> queue;
  Tally* tally;
  Index short_limit;
  Index chunk;

  /// The size of a list; 0 and a fault if it leaves the items.
  [[nodiscard]] SERRATE_FUNCTION Index size_of(Index begin, Index end) const {
    return items.subspan(begin, distance(begin, end)).size();
  }

  SERRATE_FUNCTION void check_order(Index begin, Index end) const {
    if (end < begin || (begin < 0 && begin < end)) relaxed_store(&tally->disordered, 1);
  }

  SERRATE_FUNCTION void push(Chunk piece) const {
    const bool single = piece.size <= chunk;
    const Index taken = Kokkos::atomic_fetch_add(single ? &tally->single : &tally->merged, 1);
    queue.store(single ? taken : queue.size() - 1 - taken, piece);
    if (!single && piece.first == 0) Kokkos::atomic_max(&tally->longest, piece.size);
  }
};

struct EmptyTally {
  Tally* tally;
  SERRATE_FUNCTION void operator()(Index /*worker*/) const { *tally = {0, 0, 0, 0}; }
};

template <class Bits>
struct KeyOfItem {
  SortKeys<Bits> keys;
  SERRATE_FUNCTION Bits operator()(Index /*i*/, Bits item) const { return keys(item); }
};

/// The portable form, which reads keys from scratch.
template <class Bits>
struct SortShortItem {
  ShortSort<Bits> sort;
  const Bits* keys;
  const Index* offsets;

  SERRATE_FUNCTION void operator()(Place item) const {
    const Index begin = wrapping_subtract(item.position, item.rank);
    const Index size = sort.size_of(begin, load(offsets + item.list + 1));
    if (!is_below(item.rank, size)) return;
    if (size <= sort.short_limit) {
      const int place =
          count_preceding(keys + begin, static_cast<int>(size), static_cast<int>(item.rank));
      sort.buffers.store(0, begin + place, load(sort.items.data() + item.position), item.rank);
    } else if ((item.rank & (sort.chunk - 1)) == 0) {
      sort.push({begin, size, item.rank});
    }
  }
};

template <class Bits>
struct CheckOrder {
  ShortSort<Bits> sort;
  In<Index> offsets;
  SERRATE_FUNCTION void operator()(Index list) const {
    sort.check_order(offsets[list], offsets[list + 1]);
  }
};

struct CapOffset {
  In<Index> offsets;
  Index cap;
  SERRATE_FUNCTION Index operator()(Index i) const { return lesser(offsets[i], cap); }
};

}  // namespace serrate::detail
