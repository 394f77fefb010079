#pragma once

#include <array>
#include <type_traits>

#include <serrate/kernels/primitives/host/fold_lanes.hpp>
#include <serrate/kernels/primitives/host/list_shares.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {

template <class Reducer, class Item>
concept Screens = requires(Reducer reducer, typename Reducer::State state, Item item) {
  reducer.may_change(state, item);
};

template <class Reducer, class Item>
concept AddsBatches = requires(Reducer reducer, typename Reducer::State state, const Item* items) {
  reducer.add_batch(state, items);
};

/// Adds the first `count` of eight bytes.
template <class Reducer, class State>
State add_word(const Reducer& reducer, State state, const void* bytes, Index count = 8) {
  const std::uint64_t wanted =
      std::uint64_t{0x8080808080808080} >> (32 - 4 * count) >> (32 - 4 * count);
  return reducer.add_bytes(state, load_as<std::uint64_t>(bytes), wanted);
}

/// Folds eight or more bytes, a word at a time.
template <class Item, class Reducer>
typename Reducer::State fold_words(const Reducer& reducer, const Item* items, Index size,
                                   Index list) {
  auto state = add_word(reducer, reducer.start(list), items, size % 8);
  for (Index at = size % 8; at < size; at += 8) state = add_word(reducer, state, items + at);
  return state;
}

/// Finishes a list if its first few items decide the result.
template <class Item, class Reducer>
bool finish_early(const Reducer& reducer, Window<const Item> items, Index list, Range range) {
  if (!StopsEarly<Reducer> || items.size() < host_opening_items) return false;
  auto state = reducer.start(list);
  if constexpr (AddsBytes<Reducer, Item>) {
    state = add_word(reducer, state, items.data(), host_opening_items);
  } else {
    for (int k = 0; k < host_opening_items; ++k) {
      state = add_item(reducer, state, items[k], range.begin, k);
    }
  }
  if (!is_final(reducer, state)) return false;
  reducer.finish(state, list, range);
  return true;
}

/// Folds block number `block` of a long list. Item `k` of the block goes to lane `k % lanes`, so
/// that the lanes fill vector registers or at least hide each other's latency.
template <class Item, class Reducer>
typename Reducer::State fold_host_block(const Reducer& reducer, Window<const Item> items,
                                        Index list, Index origin, Index block) {
  using State = typename Reducer::State;
  constexpr Index lanes = sizeof(State) <= 4 ? 32 : (sizeof(State) <= 8 ? 16 : 4);
  std::array<State, lanes> states;
  states.fill(reducer.start(list));
  Index at = block * host_fold_block;
  const Index end = lesser(at + host_fold_block, items.size());
  for (; at + lanes <= end; at += lanes) {
    read_ahead(items.data() + at, lanes);
    for (Index k = 0; k < lanes; ++k) {
      states[k] = reducer.add(states[k], items[at + k], origin + at + k);
    }
  }
  State rest = reducer.start(list);
  for (; at < end; ++at) rest = reducer.add(rest, items[at], origin + at);
  for (Index half = lanes / 2; half > 0; half /= 2) {
    for (Index k = 0; k < half; ++k) states[k] = reducer.combine(states[k], states[k + half]);
  }
  return reducer.combine(states[0], rest);
}

/// For a reducer that few items change: vectors find the batches that have none.
template <class Item, class Reducer>
requires Screens<Reducer, Item>
typename Reducer::State fold_host_block(const Reducer& reducer, Window<const Item> items,
                                        Index list, Index origin, Index block) {
  auto state = reducer.start(list);
  const Index end = lesser((block + 1) * host_fold_block, items.size());
  for (Index at = block * host_fold_block; at < end; at += host_screen_items) {
    const Index last = lesser(at + host_screen_items, end);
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
    for (Index k = at; k < last; ++k) state = reducer.add(state, items[k], origin + k);
  }
  return state;
}

/// For a reducer that knows better than lanes of its state how to use vectors.
template <class Item, class Reducer>
requires AddsBatches<Reducer, Item> || AddsBytes<Reducer, Item>
typename Reducer::State fold_host_block(const Reducer& reducer, Window<const Item> items,
                                        Index list, Index origin, Index block) {
  auto state = reducer.start(list);
  Index at = block * host_fold_block;
  const Index end = lesser(at + host_fold_block, items.size());
  for (; at + host_batch_items <= end; at += host_batch_items) {
    read_ahead(items.data() + at, host_batch_items);
    if constexpr (AddsBytes<Reducer, Item>) {
      state =
          reducer.combine(state, fold_words(reducer, items.data() + at, host_batch_items, list));
    } else {
      state = reducer.add_batch(state, items.data() + at);
    }
    if (is_final(reducer, state)) return state;
  }
  for (; at < end; ++at) state = reducer.add(state, items[at], origin + at);
  return state;
}

/// Folds lists that are too long for one share: all threads divide their blocks.
template <class Item, class Lists, class Reducer>
void fold_huge_lists(HostEngine& engine, In<Item> items, Lists lists, Window<const Index> huge,
                     Reducer reducer) {
  using State = typename Reducer::State;
  Index* const firsts = engine.scratch<Index>(huge.size() + 1).data();
  firsts[0] = 0;
  for (Index k = 0; k < huge.size(); ++k) {
    const Range range = lists[huge[k]];
    const Index size = lesser(distance(range.begin, range.end), items.size());
    firsts[k + 1] = firsts[k] + divide_up(size, host_fold_block);
  }
  const Index blocks = firsts[huge.size()];
  State* const partials = engine.scratch<State>(blocks).data();
  for_ranges(engine, "blocks", blocks, host_fold_block, [=](Index begin, Index end) {
    Index k = first_where(huge.size(), [&](Index entry) { return firsts[entry + 1] > begin; });
    for (Index block = begin; block < end; ++block) {
      while (firsts[k + 1] <= block) ++k;
      const Range range = lists[huge[k]];
      const auto own = items.subspan(range.begin, distance(range.begin, range.end));
      partials[block] = fold_host_block(reducer, own, huge[k], range.begin, block - firsts[k]);
    }
  });
  for (Index k = 0; k < huge.size(); ++k) {
    State state = reducer.start(huge[k]);
    for (Index block = firsts[k]; block < firsts[k + 1]; ++block) {
      state = reducer.combine(state, partials[block]);
    }
    reducer.finish(state, huge[k], lists[huge[k]]);
  }
}

/// Runs `fold(list)` for the lists of a share, but for those of up to `host_fold_width` items. Of
/// these it keeps the state after each of that many items and picks one, which takes no branch.
template <class Item, class Lists, class Reducer, class Fold>
void fold_fixed_widths(In<Item> items, const Lists& lists, Range share, const Reducer& reducer,
                       const Fold& fold) {
  const Index roomy_starts = greater(items.size() - host_fold_width + 1, 0);
  for (Index list = share.begin; list < share.end; ++list) {
    const Range range = lists[list];
    const Index size = wrapping_subtract(range.end, range.begin);
    if (!is_below(size, host_fold_width + 1) || !is_below(range.begin, roomy_starts)) [[unlikely]] {
      fold(list);
      continue;
    }
    prepare_tile(lists, list, 1);
    read_ahead(items.data() + range.begin, 1);
    if constexpr (AddsBytes<Reducer, Item>) {
      static_assert(host_fold_width == 8);
      reducer.finish(add_word(reducer, reducer.start(list), items.data() + range.begin, size), list,
                     range);
      continue;
    }
    std::array<typename Reducer::State, host_fold_width + 1> states;
    states[0] = reducer.start(list);
    for (int k = 0; k < host_fold_width; ++k) {
      const Item item = load(items.data() + range.begin + k);
      states[k + 1] = add_item(reducer, states[k], item, range.begin, k);
    }
    reducer.finish(states[size], list, range);
  }
}

/// Runs `fold(list)` for the lists of a share; if `may_sort`, for short ones in order of length.
template <class Lists, class Fold>
void fold_by_length(const Lists& lists, Range share, bool may_sort, const Fold& fold) {
  const auto size_of = [&](Index list) {
    return wrapping_subtract(lists[list].end, lists[list].begin);
  };
  for (Index first = share.begin; first < share.end; first += host_chunk_lists) {
    const Index last = lesser(first + host_chunk_lists, share.end);
    const bool is_short =
        distance(lists[first].begin, lists[last - 1].end) < host_short_mean * (last - first);
    visit_chunk(first, last, may_sort && is_short, size_of, fold);
  }
}

template <class Item, class Lists, class ShortReducer, class LongReducer>
void segmented_reduce(HostEngine& engine, In<Item> items, Lists lists, ShortReducer on_short,
                      LongReducer on_long) {
  if (lists.count() == 0) return;
  const ScratchScope scope(engine);
  const ListShares shares(engine, lists, items.size(), host_fold_block);
  const auto fold = [=](Index list) {
    const Range range = lists[list];
    const auto own = items.subspan(range.begin, distance(range.begin, range.end));
    if (finish_early(on_short, own, list, range)) return;
    if (own.size() <= short_list_limit) {
      read_ahead(own.data(), own.size());
      if constexpr (AddsBytes<ShortReducer, Item>) {
        if (own.size() >= 8)
          return on_short.finish(fold_words(on_short, own.data(), own.size(), list), list, range);
      }
      auto state = on_short.start(list);
      for (int k = 0; k < own.size(); ++k)
        state = add_item(on_short, state, own[k], range.begin, k);
      on_short.finish(state, list, range);
    } else if (!shares.defer(list, own.size())) {
      auto state = on_long.start(list);
      for (Index block = 0; block * host_fold_block < own.size(); ++block) {
        state = on_long.combine(state, fold_host_block(on_long, own, list, range.begin, block));
        if (is_final(on_long, state)) break;
      }
      on_long.finish(state, list, range);
    }
  };
  constexpr bool costly = requires { typename ShortReducer::Costly; };
  const bool portable = engine.tuning().portable;
  const auto fold_share = [=](Index share) {
    if constexpr (sizeof(typename ShortReducer::State) <= host_fold_width_state && !costly) {
      fold_fixed_widths(portable ? In<Item>() : items, lists, shares.lists(share), on_short, fold);
    } else {
      fold_by_length(lists, shares.lists(share), !portable, fold);
    }
  };
  if constexpr (FoldsInLanes<ShortReducer, Item> && !costly) {
    // A vector holds only four wide states, which on very short lists does not repay the gathering,
    // unless an item takes as much work as in the reducers that have `add_if`.
    using State = typename ShortReducer::State;
    constexpr bool is_wide = std::is_arithmetic_v<Item> && std::is_arithmetic_v<State> &&
                             sizeof(State) == sizeof(Index) && !AddsIf<ShortReducer, Item>;
    const bool very_short = items.size() / host_short_mean < lists.count();
    for_shares(engine, "fold", shares.count(), fold_share, [=](Index share) {
      // Lanes read every item of a list.
      if (very_short ? is_wide : StopsEarly<ShortReducer>) return fold_share(share);
      fold_lanes(items, lists, shares.lists(share), on_short, fold);
    });
  } else {
    for_shares(engine, "fold", shares.count(), fold_share);
  }
  if (shares.deferred().size() > 0) {
    fold_huge_lists(engine, items, lists, shares.deferred(), on_long);
  }
}

}  // namespace serrate::detail
