// The first launch of a segmented reduction: a thread folds each short list, and queues each longer
// one.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/common/reducers.hpp>
#include <serrate/kernels/primitives/kokkos/launch.hpp>

namespace serrate::detail {

/// The blocks into which a long list is cut.
struct FoldBlocks {
  Index size;
  Index count;

  /// In a GPU's order. Requires an item.
  SERRATE_FUNCTION static FoldBlocks of(Index items) {
    if (items > gpu_fold_block * gpu_fold_blocks) return of_huge(items);
    return {gpu_fold_block, (static_cast<unsigned>(items) - 1) / unsigned{gpu_fold_block} + 1};
  }

  /// Out of line, or nvcc makes its division serve `of` too.
  [[gnu::noinline]] SERRATE_FUNCTION static FoldBlocks of_huge(Index items) {
    const Index size = divide_up(items, gpu_fold_blocks * warp_size) * warp_size;
    return {size, divide_up(items, size)};
  }
};

/// A list whose blocks are folded apart, and where their results are.
struct DividedList {
  Index list;
  Index first_partial;
};

/// The long lists. Only lists that overlap can use up the partial results; the surplus is queued
/// whole.
struct FoldQueues {
  QueueCounters* counters;  ///< `divided` has lists in its high half and partials in its low.
  Index* whole;
  DividedList* divided;  ///< In order of their partials; `most_divided()` entries.
  Index most_partials;
  bool in_gpu_order;

  static constexpr std::uint64_t low_half = 0xffffffffU;

  [[nodiscard]] SERRATE_FUNCTION Index most_divided() const { return most_partials / 2 + 1; }

  [[nodiscard]] SERRATE_FUNCTION Index divided_lists() const {
    return lesser(static_cast<Index>(counters->divided >> 32U), most_divided());
  }

  [[nodiscard]] SERRATE_FUNCTION Index partials() const {
    return lesser(static_cast<Index>(counters->divided & low_half), most_partials);
  }

  [[nodiscard]] SERRATE_FUNCTION Index blocks_of(Index items) const {
    return in_gpu_order ? FoldBlocks::of(items).count : divide_up(items, host_fold_block);
  }

  /// Whether all the partial results of a queued list have a place.
  [[nodiscard]] SERRATE_FUNCTION bool holds(DividedList entry, Index items) const {
    return entry.first_partial + blocks_of(items) <= most_partials;
  }

  [[nodiscard]] SERRATE_FUNCTION DividedList owner_of(Index partial) const {
    const auto is_later = [&](Index k) { return divided[k].first_partial > partial; };
    return divided[first_where(divided_lists(), is_later) - 1];
  }

  SERRATE_FUNCTION void push(Index list, Index items) const {
    const Index blocks = blocks_of(items);
    if (blocks > 1 &&
        static_cast<Index>(relaxed_load(&counters->divided) & low_half) < most_partials) {
      const auto before = Kokkos::atomic_fetch_add(&counters->divided, low_half + 1 + blocks);
      const auto entry = static_cast<Index>(before >> 32U);
      const auto first = static_cast<Index>(before & low_half);
      if (entry < most_divided()) divided[entry] = {list, first};
      if (first + blocks <= most_partials) return;
    }
    whole[relaxed_add(&counters->whole, 1)] = list;
  }
};

/// Adds those items of a vector that are among `size` items of a short list, which follow `done`
/// others. The vector begins at number `rank` of them.
template <class Item, class Reducer, class State>
SERRATE_FUNCTION State add_vector(const Reducer& reducer, State state, const Vector& vector,
                                  int rank, int size, int done = 0) {
  if constexpr (AddsBytes<Reducer, Item>) {
    constexpr Word top_bits = 0x80808080;
    const Vector wanted =
        bytes_between({{top_bits, top_bits, top_bits, top_bits}}, -rank, size - rank);
    SERRATE_UNROLL
    for (int k = 0; k < 2; ++k) {
      state = reducer.add_bytes(state, item_of<std::uint64_t>(vector, k),
                                item_of<std::uint64_t>(wanted, k));
    }
  } else {
    SERRATE_UNROLL
    for (int k = 0; k < vector_bytes / int{sizeof(Item)}; ++k) {
      if (static_cast<unsigned>(rank + k) < static_cast<unsigned>(size)) {
        state = add_item(reducer, state, item_of<Item>(vector, k), done + rank + k);
      }
    }
  }
  return state;
}

/// A vector of a list, the rest of whose line is wanted soon, by this thread or by its neighbours.
SERRATE_FUNCTION Vector load_with_line(const void* address) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 750
  Vector vector;
  Word* const to = vector.words;
  asm volatile("ld.global.nc.L2::128B.v4.u32 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "l"(address));
  return vector;
#else
  return load_as<Vector>(address);
#endif
}

template <class Segments, class Item, class Reducer>
struct ShortFoldWorker {
  using State = typename Reducer::State;

  Tiling tiling;
  Segments lists;
  In<Item> items;
  Reducer reducer;
  FoldQueues queues;
  QueueCounters* next_counters;

  SERRATE_FUNCTION void operator()(Index worker) const {
    if (worker == 0) *next_counters = {0, 0};
    const Tiling::Part part = tiling.part(worker);
    if (part.thread < part.size) {
      for_own_lists(part, [&](int k, Range range) { fold_or_queue(part.first + k, range); });
    }
  }

  /// Loads the bounds of each list while the one before it is folded.
  template <class Visit>
  SERRATE_FUNCTION void for_own_lists(const Tiling::Part& part, const Visit& visit) const {
    Range next = lists[part.first + lesser(part.thread, part.size - 1)].range();
    SERRATE_NO_UNROLL
    for (int k = part.thread; k < part.size; k += block_threads) {
      const Range range = next;
      if (k + block_threads < part.size) next = lists[part.first + k + block_threads].range();
      visit(k, range);
    }
  }

  /// None, and a fault, if the list leaves the items.
  [[nodiscard]] SERRATE_FUNCTION Index size_of(Range range) const {
    return items.subspan(range.begin, distance(range.begin, range.end)).size();
  }

  SERRATE_FUNCTION void fold_or_queue(Index list, Range range) const {
    const Index size = size_of(range);
    if (size > short_list_limit) return finish_early_or_queue(list, range, size);
    reducer.finish(fold(list, range.begin, static_cast<int>(size)), list, range);
  }

  /// For a long list, which its first few items may decide.
  SERRATE_FUNCTION void finish_early_or_queue(Index list, Range range, Index size) const {
    if constexpr (StopsEarly<Reducer>) {
      static_assert(gpu_opening_items <= short_list_limit);
      const State state = fold(list, range.begin, gpu_opening_items);
      if (reducer.is_final(state)) return reducer.finish(state, list, range);
    }
    queues.push(list, size);
  }

  /// The threads of a warp read far apart, and the cache serves one line a cycle whatever the
  /// width. So read whole vectors, if all that overlap the list lie inside the items.
  [[nodiscard]] SERRATE_FUNCTION State fold(Index list, Index begin, int size) const {
    constexpr int width = vector_bytes / sizeof(Item);
    State state = reducer.start(list);
    if (size == 0) return state;
    const Item* const first = items.data() + begin;
    const int skipped = vector_skew(first) / int{sizeof(Item)};
    if (!IsCostly<Reducer> && vector_skew(first) % sizeof(Item) == 0 && begin >= skipped &&
        begin + size + width <= items.size()) {
      SERRATE_NO_UNROLL
      for (int rank = -skipped; rank < size; rank += 2 * width) {
        const bool has_two = rank + width < size;
        const Vector low = load_with_line(first + rank);
        Vector high{};
        if (has_two) high = load_with_line(first + rank + width);
        state = add_vector<Item>(reducer, state, low, rank, size);
        if (has_two) state = add_vector<Item>(reducer, state, high, rank + width, size);
      }
      return state;
    }
    SERRATE_NO_UNROLL
    for (int rank = 0; rank < size; ++rank) {
      state = add_item(reducer, state, load(first + rank), rank);
    }
    return state;
  }
};

}  // namespace serrate::detail
