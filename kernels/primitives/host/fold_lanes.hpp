// Folds short lists side by side, one to a lane of a vector. Each is still folded left to right,
// and no branch depends on the length of a single list.
#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include <serrate/kernels/primitives/folding.hpp>
#include <serrate/kernels/primitives/host/transpose.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>

namespace serrate::detail {

/// The numbers that an item is made of.
template <class Item>
struct PartsOf {
  using Part = Item;
  static constexpr int count = 1;

  template <class Columns>
  static Item item(const Columns& columns, int k, int lane) {
    return columns[k][lane];
  }
};

template <class Real>
struct PartsOf<Complex<Real>> {
  using Part = Real;
  static constexpr int count = 2;

  template <class Columns>
  static Complex<Real> item(const Columns& columns, int k, int lane) {
    return {columns[2 * k][lane], columns[2 * k + 1][lane]};
  }
};

template <class Reducer, class Item>
concept AddsIf = requires(Reducer reducer, typename Reducer::State state, Item item) {
  reducer.add_if(state, item, 0, true);
};

template <class Reducer, class Item>
concept FoldsInLanes = std::is_arithmetic_v<typename PartsOf<Item>::Part> &&
                           sizeof(typename PartsOf<Item>::Part) >= sizeof(std::int32_t) &&
                       (AddsIf<Reducer, Item> ||
                        std::is_arithmetic_v<typename PartsOf<typename Reducer::State>::Part>);

/// Adds the item at `rank` of a short list that begins at position `begin`.
template <class Reducer, class State, class Item>
State add_item(const Reducer& reducer, State state, Item item, Index begin, int rank) {
  if constexpr (AddsIf<Reducer, Item>) {
    return reducer.add_if(state, item, rank, true);
  } else {
    return reducer.add(state, item, begin + rank);
  }
}

/// Folds `transposed_rows` lists, `host_fold_width` items of each at a time. That many items must
/// follow each list.
template <class Item, class Reducer, class Size>
void fold_group(const Item* items, const Index* begins, const Size* sizes,
                typename Reducer::State* states, const Reducer& reducer) {
  using Parts = PartsOf<Item>;
  using Part = typename Parts::Part;
  int longest = 0;
  SERRATE_UNROLL_BY(1)
  for (int lane = 0; lane < transposed_rows; ++lane) longest |= static_cast<int>(sizes[lane]);
  if (longest > host_fold_width) {
    longest = 0;
    SERRATE_UNROLL_BY(1)
    for (int lane = 0; lane < transposed_rows; ++lane) {
      longest = greater(longest, static_cast<int>(sizes[lane]));
    }
  }
  for (int done = 0; done < longest; done += host_fold_width) {
    alignas(32) std::array<std::array<Part, transposed_rows>, host_fold_width * Parts::count>
        fronts;
    transpose_rows<Parts::count>(reinterpret_cast<const Part*>(items + done), begins, fronts);
    SERRATE_INDEPENDENT
    SERRATE_UNROLL_BY(1)
    for (int lane = 0; lane < transposed_rows; ++lane) {
      auto state = states[lane];
      const Size left = sizes[lane] - done;
      SERRATE_UNROLL_BY(8)
      for (int k = 0; k < host_fold_width; ++k) {
        const Item item = Parts::item(fronts, k, lane);
        if constexpr (AddsIf<Reducer, Item>) {
          state = reducer.add_if(state, item, done + k, left > k);
        } else {
          state = blend(left > k, reducer.add(state, item, begins[lane] + done + k), state);
        }
      }
      states[lane] = state;
    }
  }
}

/// Folds the lists of a share, and leaves to `fold(list)` those that are long or near the end.
template <class Item, class Lists, class Reducer, class Fold>
void fold_lanes(In<Item> items, const Lists& lists, Range share, const Reducer& reducer,
                const Fold& fold) {
  using State = typename Reducer::State;
  using Size = std::conditional_t<alignof(State) == sizeof(Index), Index, std::int32_t>;
  static_assert(short_list_limit % host_fold_width == 0 && host_tile % transposed_rows == 0);
  const Index roomy_starts = greater(items.size() - short_list_limit + 1, 0);
  const auto fits = [=](Range range) {
    return int{is_below(wrapping_subtract(range.end, range.begin), short_list_limit + 1)} &
           int{is_below(range.begin, roomy_starts)};
  };
  for (Index first = share.begin; first < share.end; first += host_tile) {
    const Index count = lesser(host_tile, share.end - first);
    const Index grouped = count - count % transposed_rows;
    alignas(32) std::array<Index, host_tile> begins;
    alignas(32) std::array<Size, host_tile> sizes;
    alignas(32) std::array<State, host_tile> states;
    Index all_fit = grouped == count ? -1 : 0;
    for (Index k = 0; k < grouped; ++k) {
      const Range range = lists[first + k];
      const Index mask = -Index{fits(range)};
      begins[k] = range.begin & mask;
      sizes[k] = static_cast<Size>(wrapping_subtract(range.end, range.begin) & mask);
      all_fit &= mask;
    }
    for (Index k = 0; k < grouped; ++k) states[k] = reducer.start(first + k);
    for (Index k = 0; k < grouped; k += transposed_rows) {
      fold_group(items.data(), &begins[k], &sizes[k], &states[k], reducer);
    }
    if (all_fit != 0) {
      for (Index k = 0; k < count; ++k) reducer.finish(states[k], first + k, lists[first + k]);
      continue;
    }
    for (Index k = 0; k < count; ++k) {
      const Range range = lists[first + k];
      if (k < grouped && fits(range) != 0) {
        reducer.finish(states[k], first + k, range);
      } else {
        fold(first + k);
      }
    }
  }
}

}  // namespace serrate::detail
