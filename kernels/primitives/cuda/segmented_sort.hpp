// The CUDA form of ../kokkos/sort_short.hpp. A thread sorts a tiny list in registers, and a warp
// sorts its threads' other short lists one after another.
#pragma once

#include <type_traits>

#include <serrate/kernels/primitives/kokkos/sort_short.hpp>

namespace serrate::detail {

/// `Result` is `Bits` for a sort and `Index` for an argsort.
template <class Bits, class Result>
struct SortShortWarp {
  using Key = std::conditional_t<sizeof(Bits) < sizeof(unsigned), unsigned, Bits>;
  static constexpr int lane_items = counting_sort_limit / warp_size;
  static constexpr int stage_size = warp_size * tiny_sort_limit;

  struct alignas(16) FourKeys {
    Key keys[4];
  };

  ShortSort<Bits> sort;
  SortInput<Bits> input;
  Result* results;

  __device__ void block(int thread, Index tile) const {
    __shared__ Result stages[block_warps][stage_size];
    __shared__ FourKeys fours[block_warps][counting_sort_limit / 4];
    const int lane = thread % warp_size;
    const Index list = tile * block_threads + thread;
    const Index begin = offset(list);
    const Index end = offset(list + 1);
    const Index size = sort.size_of(begin, end);
    sort.check_order(begin, end);

    // Lists that lie end to end are gathered in a stage, so that stores fill whole sectors.
    const Index first = from_lane(begin, 0);
    const Index stretch = wrapping_subtract(from_lane(end, warp_size - 1), first);
    const bool whole = size == wrapping_subtract(end, begin) && size <= sort.short_limit;
    const bool staged = __all_sync(all_lanes, whole) && stretch <= stage_size;
    Result* const stage = stages[thread / warp_size];
    const auto target = [&](Index at) { return staged ? stage + (at - first) : results + at; };

    const bool tiny = size <= lesser(sort.short_limit / 2, tiny_sort_limit);
    if (tiny && size > 0) sort_tiny(begin, static_cast<int>(size), target(begin));
    if (size > sort.short_limit && size <= sort.chunk) sort.push({begin, size, 0});
    const bool for_warp = !tiny && (size <= sort.short_limit || size > sort.chunk);
    for (unsigned left = __ballot_sync(all_lanes, for_warp); left != 0; left &= left - 1) {
      const Range next = from_lane(Range{begin, end}, __ffs(left) - 1);
      const Index items = next.end - next.begin;
      if (items > sort.chunk) {
        push_chunks(next.begin, items, lane);
      } else {
        sort_together(next.begin, static_cast<int>(items), target(next.begin),
                      fours[thread / warp_size], lane);
      }
    }
    if (!staged) return;
    __syncwarp();
#pragma unroll 1
    for (int k = lane; k < static_cast<int>(stretch); k += warp_size) results[first + k] = stage[k];
  }

  /// Lists beyond the last are empty.
  __device__ Index offset(Index list) const {
    const Index* const offsets = input.offsets.data();
    const Index cap = load(offsets + input.lists) > input.items.size() ? input.items.size() : none;
    return lesser(load(offsets + lesser(list, input.lists)), cap);
  }

  __device__ static Result result_of(Bits item, int rank) {
    return std::is_same_v<Result, Bits> ? static_cast<Result>(item) : static_cast<Result>(rank);
  }

  /// `places` has four bits for each item. A pair out of order moves one place between its two.
  __device__ void sort_tiny(Index begin, int size, Result* target) const {
    static_assert(tiny_sort_limit == 8);
    Bits items[tiny_sort_limit] = {};
    Key keys[tiny_sort_limit];
#pragma unroll
    for (int k = 0; k < tiny_sort_limit; ++k) {
      if (k < size) items[k] = load(sort.items.data() + begin + k);
    }
    unsigned places = 0x76543210;
#pragma unroll
    for (int k = 0; k < tiny_sort_limit; ++k) {
      const Key key = input.keys(items[k]);
      keys[k] = k < size ? key : ~Key{0};
#pragma unroll
      for (int earlier = 0; earlier < k; ++earlier) {
        add_if_less(places, (1U << 4 * earlier) - (1U << 4 * k), keys[k], keys[earlier]);
      }
    }
#pragma unroll
    for (int k = 0; k < tiny_sort_limit; ++k) {
      if (k < size) target[(places >> 4 * k) & 15U] = result_of(items[k], k);
    }
  }

  /// Each item counts the smaller keys, which are read four at a time. Items with the same count
  /// are equal, and share out the places from there on by rank.
  __device__ void sort_together(Index begin, int size, Result* target, FourKeys* fours,
                                int lane) const {
    static_assert(lane_items == 2);
    Bits items[lane_items] = {};
    Key keys[lane_items];
    unsigned places[lane_items] = {};
    __syncwarp();
#pragma unroll
    for (int half = 0; half < lane_items; ++half) {
      const int rank = lane + half * warp_size;
      if (rank < size) items[half] = load(sort.items.data() + begin + rank);
      const Key key = input.keys(items[half]);
      fours[rank / 4].keys[rank % 4] = keys[half] = rank < size ? key : ~Key{0};
    }
    __syncwarp();
    if (size <= warp_size) {
      count_smaller<1>(fours, size, keys, places);
    } else {
      count_smaller<2>(fours, size, keys, places);
    }
    // Without ties the places are 0 to `size - 1`. Any tie lowers their sum.
    const unsigned own = (lane < size ? places[0] : 0) + (lane + warp_size < size ? places[1] : 0);
    if (warp_sum(own, lane) != static_cast<unsigned>(size * (size - 1) / 2)) {
      const unsigned earlier_lanes = (1U << lane) - 1;
#pragma unroll 1
      for (int k = 0; k < lesser(size, warp_size); ++k) {
        places[1] += fours[k / 4].keys[k % 4] == keys[1] ? 1 : 0;
      }
#pragma unroll
      for (int half = 0; half < lane_items; ++half) {
        places[half] += __popc(__match_any_sync(all_lanes, keys[half]) & earlier_lanes);
      }
    }
#pragma unroll
    for (int half = 0; half < lane_items; ++half) {
      const int rank = lane + half * warp_size;
      if (rank < size) target[places[half]] = result_of(items[half], rank);
    }
  }

  template <int halves>
  __device__ static void count_smaller(const FourKeys* fours, int size, const Key* keys,
                                       unsigned* places) {
#pragma unroll
    for (int four = 0; four < halves * warp_size / 4; ++four) {
      if (four >= (halves - 1) * warp_size / 4 && 4 * four >= size) return;
      const FourKeys others = fours[four];
#pragma unroll
      for (int k = 0; k < 4 * halves; ++k) {
        add_if_less(places[k % halves], 1, others.keys[k / halves], keys[k % halves]);
      }
    }
  }

  __device__ static unsigned warp_sum(unsigned term, [[maybe_unused]] int lane) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, term);
#else
    return static_cast<unsigned>(warp_total(Add{}, Index{term}, lane));
#endif
  }

  /// A predicated addition; the compiler's own takes a selection more.
  __device__ static void add_if_less(unsigned& sum, unsigned term, Key a, Key b) {
    if constexpr (sizeof(Key) == sizeof(unsigned)) {
      asm("{ .reg .pred p; setp.lt.u32 p, %2, %3; @p add.u32 %0, %0, %1; }"
          : "+r"(sum)
          : "r"(term), "r"(a), "r"(b));
    } else {
      asm("{ .reg .pred p; setp.lt.u64 p, %2, %3; @p add.u32 %0, %0, %1; }"
          : "+r"(sum)
          : "r"(term), "l"(a), "l"(b));
    }
  }

  /// Only lists that overlap can overfill the queue, which the host then sees in the tally.
  __device__ void push_chunks(Index begin, Index size, int lane) const {
    const Index chunks = divide_up(size, sort.chunk);
    Index taken = 0;
    if (lane == 0) {
      taken = Kokkos::atomic_fetch_add(&sort.tally->merged, chunks);
      Kokkos::atomic_max(&sort.tally->longest, size);
    }
    const Index room = sort.queue.size() - from_lane(taken, 0);
#pragma unroll 1
    for (Index k = lane; k < chunks && chunks <= room; k += warp_size) {
      sort.queue.store(room - 1 - k, Chunk{begin, size, k * sort.chunk});
    }
  }
};

}  // namespace serrate::detail
