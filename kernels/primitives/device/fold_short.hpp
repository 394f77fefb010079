// The first launch of a segmented reduction on a device: a thread folds each short list, and
// queues each longer one for warps.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/device/launch.hpp>
#include <serrate/kernels/primitives/device/packet.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// The blocks into which a long list is cut.
struct FoldBlocks {
  Index size;
  Index count;

  /// Requires an item.
  SERRATE_FUNCTION static FoldBlocks of(Index items) {
    if (items > device_fold_block * device_fold_blocks) return of_huge(items);
    return {device_fold_block,
            (static_cast<unsigned>(items) - 1) / unsigned{device_fold_block} + 1};
  }

  /// Out of line, or nvcc makes its division serve `of` too.
  [[gnu::noinline]] SERRATE_FUNCTION static FoldBlocks of_huge(Index items) {
    const Index size = divide_up(items, device_fold_blocks * warp_lanes) * warp_lanes;
    return {size, divide_up(items, size)};
  }
};

/// A list whose blocks go to different warps, and where their results are.
struct DividedList {
  Index list;
  Index first_partial;
};

/// The long lists. Only lists that overlap can use up the partial results; the surplus is queued
/// whole, for one warp each.
struct FoldQueues {
  QueueCounters* counters;  ///< `divided` has lists in its high half and partials in its low.
  Index* whole;
  DividedList* divided;  ///< In order of their partials; `most_divided()` entries.
  Index most_partials;

  static constexpr std::uint64_t low_half = 0xffffffffU;

  [[nodiscard]] SERRATE_FUNCTION Index most_divided() const { return most_partials / 2 + 1; }

  [[nodiscard]] SERRATE_FUNCTION Index divided_lists() const {
    return lesser(static_cast<Index>(counters->divided >> 32U), most_divided());
  }

  [[nodiscard]] SERRATE_FUNCTION Index partials() const {
    return lesser(static_cast<Index>(counters->divided & low_half), most_partials);
  }

  SERRATE_FUNCTION void push(Index list, Index items) const {
    const Index blocks = FoldBlocks::of(items).count;
    if (blocks > 1 &&
        static_cast<Index>(racing_load(&counters->divided) & low_half) < most_partials) {
      const auto before = Kokkos::atomic_fetch_add(&counters->divided, low_half + 1 + blocks);
      const auto entry = static_cast<Index>(before >> 32U);
      const auto first = static_cast<Index>(before & low_half);
      if (entry < most_divided()) divided[entry] = {list, first};
      if (first + blocks <= most_partials) return;
    }
#ifdef __CUDA_ARCH__
    // The compiler makes one atomic for a warp's worth of these, and not of Kokkos'.
    whole[atomicAdd(reinterpret_cast<unsigned long long*>(&counters->whole), 1)] = list;
#else
    whole[Kokkos::atomic_fetch_add(&counters->whole, 1)] = list;
#endif
  }
};

template <class Item, class Lists, class Reducer>
struct ShortFoldWorker {
  using State = typename Reducer::State;

  Tiling tiling;
  In<Item> items;
  Lists lists;
  Reducer reducer;
  FoldQueues queues;
  QueueCounters* next_counters;

  SERRATE_FUNCTION void operator()(Index worker) const {
    if (worker == 0) *next_counters = {0, 0};
    const Tiling::Part part = tiling.part(worker);
    if (part.lane >= part.size) return;
    Range next = lists[part.first + part.lane];
    SERRATE_NO_UNROLL
    for (int k = part.lane; k < part.size; k += team_threads) {
      const Index list = part.first + k;
      const Range range = next;
      if (k + team_threads < part.size) next = lists[list + team_threads];
      fold_or_queue(list, range);
    }
  }

#ifdef SERRATE_CUDA_FORMS
  /// A warp takes as long as its longest list, so all but the quick ones are gathered first.
  __device__ void block(int thread, Index tile) const {
    __shared__ std::uint16_t slow[quick_tile_lists];
    __shared__ int slow_count;
    if (thread == 0) slow_count = 0;
    if (thread == 0 && tile == 0) *next_counters = {0, 0};
    const Tiling::Part part = tiling.part(tile * team_threads + thread);
    Range next = lists[part.first + lesser(thread, part.size - 1)];
    __syncthreads();
#pragma unroll 1
    for (int k = thread; k < part.size; k += team_threads) {
      const Index list = part.first + k;
      const Range range = next;
      if (k + team_threads < part.size) next = lists[list + team_threads];
      const Index size = wrapping_subtract(range.end, range.begin);
      if (is_below(size, quick_list_limit + 1) &&
          is_below(range.begin, items.size() - lesser(items.size(), quick_list_limit))) {
        reducer.finish(fold_quick(list, range.begin, static_cast<int>(size)), list, range);
      } else {
        slow[atomicAdd(&slow_count, 1)] = static_cast<std::uint16_t>(k);
      }
    }
    __syncthreads();
#pragma unroll 1
    for (int k = thread; k < slow_count; k += team_threads) {
      fold_or_queue(part.first + slow[k], lists[part.first + slow[k]]);
    }
  }

  __device__ State fold_quick(Index list, Index begin, int size) const {
    Item loaded[quick_list_limit] = {};
#pragma unroll
    for (int k = 0; k < quick_list_limit; ++k) {
      if (k < size) loaded[k] = load(items.data() + begin + k);
    }
    State state = reducer.start(list);
#pragma unroll
    for (int k = 0; k < quick_list_limit; ++k) {
      if (k < size) state = reducer.add(state, loaded[k], begin + k);
    }
    return state;
  }
#endif

  SERRATE_FUNCTION void fold_or_queue(Index list, Range range) const {
    const Index size = items.subspan(range.begin, distance(range.begin, range.end)).size();
    if (size > short_list_limit) return finish_early_or_queue(list, range, size);
    reducer.finish(fold(list, range.begin, static_cast<int>(size)), list, range);
  }

  /// For a long list, which its first few items may decide.
  SERRATE_FUNCTION void finish_early_or_queue(Index list, Range range, Index size) const {
    if constexpr (StopsEarly<Reducer>) {
      static_assert(device_opening_items <= short_list_limit);
      const State state = fold(list, range.begin, device_opening_items);
      if (reducer.is_final(state)) return reducer.finish(state, list, range);
    }
    queues.push(list, size);
  }

  /// The threads of a warp read far apart, and the cache serves one line a cycle whatever the
  /// width. So read whole packets, if all that overlap the list lie inside the items.
  [[nodiscard]] SERRATE_FUNCTION State fold(Index list, Index begin, int size) const {
    State state = reducer.start(list);
    if (size == 0) return state;
    const Item* const first = items.data() + begin;
    if constexpr (Packet<Item>::usable) {
      constexpr int width = Packet<Item>::size;
      const auto address = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(first));
      const auto skipped = static_cast<int>(address % Packet<Item>::bytes / sizeof(Item));
      if (address % sizeof(Item) == 0 && begin >= skipped && begin + size + width <= items.size()) {
        SERRATE_NO_UNROLL
        for (int rank = -skipped; rank < size; rank += 2 * width) {
          const bool two = rank + width < size;
          const auto low = Packet<Item>::at(first + rank);
          Packet<Item> high{};
          if (two) high = Packet<Item>::at(first + rank + width);
          state = add_packet(reducer, state, low, begin, rank, size);
          if (two) state = add_packet(reducer, state, high, begin, rank + width, size);
        }
        return state;
      }
    }
    SERRATE_NO_UNROLL
    for (int rank = 0; rank < size; ++rank) {
      state = reducer.add(state, load(first + rank), begin + rank);
    }
    return state;
  }
};

}  // namespace serrate::detail
