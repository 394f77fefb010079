// Folds short lists side by side, one to a lane of a vector. Each is still folded left to right,
// and no branch depends on the length of a single list.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <serrate/kernels/primitives/host/flags.hpp>
#include <serrate/kernels/primitives/host/fold_block.hpp>
#include <serrate/kernels/primitives/host/transpose.hpp>

namespace serrate::detail {

template <class Reducer, class Item>
concept FoldsInLanes = std::is_arithmetic_v<typename PartsOf<Item>::Part> &&
                           sizeof(typename PartsOf<Item>::Part) >= sizeof(std::int32_t) &&
                       (AddsIf<Reducer> ||
                        std::is_arithmetic_v<typename PartsOf<typename Reducer::State>::Part>);

template <class Part>
Complex<Part> blend(bool wanted, Complex<Part> a, Complex<Part> b) {
  return {blend(wanted, a.re, b.re), blend(wanted, a.im, b.im)};
}

/// Lists that are being folded side by side, in groups of `transposed_rows`.
template <class Item, class Reducer>
struct Lanes {
  using State = typename Reducer::State;
  using Size = std::conditional_t<alignof(State) == sizeof(Index), Index, std::int32_t>;
  using Parts = PartsOf<Item>;
  using Part = typename Parts::Part;

  /// Items of each list that a round adds: as many as a vector has lanes.
  static constexpr int round = 32 / sizeof(Part);

  alignas(32) std::array<Index, host_lane_lists> begins;
  alignas(32) std::array<Size, host_lane_lists> sizes;
  alignas(32) std::array<State, host_lane_lists> states;

  /// Adds the items of the first `count` lists from rank `from` on: one round, or else all.
  /// `short_list_limit` items must follow the start of each list.
  SERRATE_VECTOR_STEP void fold(In<Item> items, const Reducer& shared, Index count, int from,
                                bool all) {
    const Reducer reducer = shared;
    for (Index first = 0; first < count; first += transposed_rows) {
      const int until = all ? longest_of_group(first) : from + 1;
      for (int done = from; done < until; done += round) {
        look_ahead(items, begins[first] + done * transposed_rows);
        alignas(32) std::array<std::array<Part, transposed_rows>, round * Parts::count> fronts;
        transpose_rows<Parts::count>(reinterpret_cast<const Part*>(items.data() + done),
                                     &begins[first], fronts);
        SERRATE_INDEPENDENT
        SERRATE_UNROLL_BY(1)
        for (Index lane = 0; lane < transposed_rows; ++lane) {
          State state = states[first + lane];
          const Size left = sizes[first + lane] - done;
          SERRATE_UNROLL_BY(8)
          for (int k = 0; k < round; ++k) {
            const Item item = Parts::item(fronts, k, lane);
            if constexpr (AddsIf<Reducer>) {
              state = reducer.add_if(state, item, done + k, left > k);
            } else {
              state = blend(left > k, reducer.add(state, item, done + k), state);
            }
          }
          states[first + lane] = state;
        }
      }
    }
  }

  /// Folds `count` lists in full. If most end within a round, the others are gathered after it, so
  /// that they do not hold up whole groups.
  void fold_all(In<Item> items, const Reducer& reducer, Index count) {
    alignas(page_bytes) std::array<std::int32_t, host_lane_lists> sources;
    Index unfinished = 0;
    for (Index first = 0; first < count; first += Selection::word_bits) {
      std::array<std::uint8_t, Selection::word_bits> flags{};
      const Index size = lesser(Selection::word_bits, count - first);
      for (Index k = 0; k < size; ++k) flags[k] = static_cast<int>(sizes[first + k]) > round;
      const std::uint64_t bits = pack_word(flags);
      list_set_bits(bits, static_cast<std::int32_t>(first), &sources[unfinished]);
      unfinished += count_bits(bits);
    }
    const bool gathers = 2 * unfinished <= count;
    fold(items, reducer, count, 0, !gathers);
    if (!gathers || unfinished == 0) return;
    Lanes rest;
    const Index padded = divide_up(unfinished, transposed_rows) * transposed_rows;
    for (Index k = 0; k < padded; ++k) {
      const Index source = sources[lesser(k, unfinished - 1)];
      rest.begins[k] = begins[source];
      rest.sizes[k] = sizes[source];
      rest.states[k] = states[source];
    }
    rest.fold(items, reducer, padded, round, true);
    for (Index k = 0; k < unfinished; ++k) states[sources[k]] = rest.states[k];
  }

  [[nodiscard]] int longest_of_group(Index first) const {
    int longest = 0;
    SERRATE_UNROLL_BY(1)
    for (Index lane = 0; lane < transposed_rows; ++lane) {
      longest = greater(longest, static_cast<int>(sizes[first + lane]));
    }
    return longest;
  }

  /// Asks for as many items as a round reads.
  static void look_ahead(In<Item> items, Index position) {
    constexpr Index count = round * transposed_rows;
    static_assert(count <= short_list_limit);
    const Item* const ahead =
        items.data() + lesser(position + host_lane_lookahead, items.size() - count);
    for (Index k = 0; k < count; k += cache_line_bytes / Index{sizeof(Item)}) {
      __builtin_prefetch(ahead + k);
    }
  }
};

/// Folds the lists of a chunk, and leaves to `fold(list)` those that are long or near the end.
template <class Segments, class Item, class Reducer, class Fold>
void fold_lanes(const Segments& lists, In<Item> items, Range chunk, const Reducer& reducer,
                const Fold& fold) {
  using Tile = Lanes<Item, Reducer>;
  static_assert(short_list_limit % Tile::round == 0 && host_lane_lists % Selection::word_bits == 0);
  const Index roomy_starts = greater(items.size() - short_list_limit + 1, 0);
  const auto fits = [=](Range range) {
    return int{is_below(wrapping_subtract(range.end, range.begin), short_list_limit + 1)} &
           int{is_below(range.begin, roomy_starts)};
  };
  Tile tile;
  for (Index first = chunk.begin; first < chunk.end; first += host_lane_lists) {
    const Index count = lesser(host_lane_lists, chunk.end - first);
    const Index grouped = roomy_starts > 0 ? count - count % transposed_rows : 0;
    prefetch(lists, first, count);
    Index all_fit = grouped == count ? -1 : 0;
    for (Index k = 0; k < grouped; ++k) {
      const Range range = lists[first + k].range();
      const Index mask = -Index{fits(range)};
      tile.begins[k] = range.begin & mask;
      tile.sizes[k] =
          static_cast<typename Tile::Size>(wrapping_subtract(range.end, range.begin) & mask);
      all_fit &= mask;
    }
    for (Index k = 0; k < grouped; ++k) tile.states[k] = reducer.start(first + k);
    tile.fold_all(items, reducer, grouped);
    if (all_fit != 0) {
      for (Index k = 0; k < count; ++k) {
        reducer.finish(tile.states[k], first + k, lists[first + k].range());
      }
      continue;
    }
    for (Index k = 0; k < count; ++k) {
      const Range range = lists[first + k].range();
      if (k < grouped && fits(range) != 0) {
        reducer.finish(tile.states[k], first + k, range);
      } else {
        fold(first + k);
      }
    }
  }
}

}  // namespace serrate::detail
