// How a host space folds one block of a long list, in either form. This order fixes the last bits
// of floating results there.
#pragma once

#include <array>

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/primitives/common/reducers.hpp>
#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/host/prefetch.hpp>

namespace serrate::detail {

/// The numbers that an item is made of.
template <class Item>
struct PartsOf {
  using Part = Item;
  static constexpr int count = 1;

  template <class Columns>
  static Item item(const Columns& columns, int k, Index lane) {
    return columns[k][lane];
  }
};

template <class Real>
struct PartsOf<Complex<Real>> {
  using Part = Real;
  static constexpr int count = 2;

  template <class Columns>
  static Complex<Real> item(const Columns& columns, int k, Index lane) {
    return {columns[2 * k][lane], columns[2 * k + 1][lane]};
  }
};

template <class Reducer, class Item>
concept IgnoresOrder = AddsBytes<Reducer, Item> || StopsEarly<Reducer>;

/// Folds the first `count` of eight items, as one word or in vectors.
template <class Item, IgnoresOrder<Item> Reducer, class State>
State fold_eight(const Reducer& reducer, State start, const Item* items, Index count = 8) {
  static_assert(host_fold_width == 8);
  if constexpr (AddsBytes<Reducer, Item>) {
    return reducer.add_bytes(start, load_as<std::uint64_t>(items),
                             first_bytes(all_bytes_wanted, count));
  } else {
    State state = start;
    SERRATE_UNROLL_BY(1)
    for (int k = 0; k < 8; ++k) {
      const State own = reducer.add(start, load(items + k), k);
      state = reducer.combine(state, blend(k < static_cast<int>(count), own, start));
    }
    return state;
  }
}

/// Folds eight or more items, eight at a time.
template <class Reducer, class State, class Item>
State fold_eights(const Reducer& reducer, State start, const Item* items, Index size) {
  State state = fold_eight(reducer, start, items, size % 8);
  for (Index at = size % 8; at < size; at += 8) {
    state = reducer.combine(state, fold_eight(reducer, start, items + at));
  }
  return state;
}

/// Item `k` of the block goes to lane `k % lanes`, so that the lanes fill vector registers or at
/// least hide each other's latency. They are combined by halves, and then with the few last items.
template <class Item, class Reducer, class State>
State fold_in_lanes(const Reducer& reducer, State start, Window<const Item> items, Range ranks) {
  constexpr Index lanes = sizeof(State) <= 4 ? 32 : (sizeof(State) <= 8 ? 16 : 4);
  std::array<State, lanes> states;
  states.fill(start);
  Index at = ranks.begin;
  for (; at + lanes <= ranks.end; at += lanes) {
    read_ahead(items.data() + at, lanes);
    for (Index k = 0; k < lanes; ++k) states[k] = reducer.add(states[k], items[at + k], at + k);
  }
  State rest = start;
  for (; at < ranks.end; ++at) rest = reducer.add(rest, items[at], at);
  for (Index half = lanes / 2; half > 0; half /= 2) {
    for (Index k = 0; k < half; ++k) states[k] = reducer.combine(states[k], states[k + half]);
  }
  return reducer.combine(states[0], rest);
}

/// For a reducer that few items change: vectors find the batches that have none.
template <class Item, class Reducer, class State>
State fold_screened(const Reducer& reducer, State state, Window<const Item> items, Range ranks) {
  for (Index at = ranks.begin; at < ranks.end; at += host_screen_items) {
    const Index last = lesser(at + host_screen_items, ranks.end);
    if (last - at == host_screen_items) {
      read_ahead(items.data() + at, host_screen_items);
      using Flag = BitsOf<typename PartsOf<Item>::Part>;
      Flag changes = 0;
      SERRATE_UNROLL_BY(1)
      for (Index k = 0; k < host_screen_items; ++k) {
        changes |= reducer.may_change(state, items[at + k]) ? ~Flag{0} : 0;
      }
      if (changes == 0) continue;
    }
    for (Index k = at; k < last; ++k) state = reducer.add(state, items[k], k);
  }
  return state;
}

/// For a reducer that knows better than lanes of its state how to use vectors.
template <class Item, class Reducer, class State>
State fold_in_batches(const Reducer& reducer, State start, Window<const Item> items, Range ranks) {
  State state = start;
  Index at = ranks.begin;
  for (; at + host_batch_items <= ranks.end; at += host_batch_items) {
    read_ahead(items.data() + at, host_batch_items);
    if constexpr (AddsBytes<Reducer, Item>) {
      state =
          reducer.combine(state, fold_eights(reducer, start, items.data() + at, host_batch_items));
    } else {
      state = reducer.add_batch(state, items.data() + at);
    }
    if (is_final(reducer, state)) return state;
  }
  for (; at < ranks.end; ++at) state = reducer.add(state, items[at], at);
  return state;
}

/// Folds block number `block` of a list that has these items.
template <class Item, class Reducer, class State = typename Reducer::State>
State fold_host_block(const Reducer& reducer, Window<const Item> items, Index list, Index block) {
  const Range ranks{block * host_fold_block, lesser((block + 1) * host_fold_block, items.size())};
  const State start = reducer.start(list);
  if constexpr (requires { reducer.may_change(start, items[0]); }) {
    return fold_screened(reducer, start, items, ranks);
  } else if constexpr (AddsBytes<Reducer, Item> ||
                       requires { reducer.add_batch(start, items.data()); }) {
    return fold_in_batches(reducer, start, items, ranks);
  } else {
    return fold_in_lanes(reducer, start, items, ranks);
  }
}

/// Folds all the blocks of a list in the calling thread.
template <class Item, class Reducer>
void fold_host_list(const Reducer& reducer, Window<const Item> items, Index list, Range range) {
  auto state = reducer.start(list);
  for (Index block = 0; block * host_fold_block < items.size(); ++block) {
    state = reducer.combine(state, fold_host_block(reducer, items, list, block));
    if (is_final(reducer, state)) break;
  }
  reducer.finish(state, list, range);
}

}  // namespace serrate::detail
