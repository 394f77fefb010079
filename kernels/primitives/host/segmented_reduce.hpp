// The host deals whole lists into chunks. Short lists are folded without a branch on the length of
// each, and all threads together fold a list that is too long for one chunk.
#pragma once

#include <array>

#include <serrate/kernels/primitives/host/fold_block.hpp>
#include <serrate/kernels/primitives/host/fold_lanes.hpp>
#include <serrate/kernels/primitives/host/list_chunks.hpp>

namespace serrate::detail {

/// Folds a list that is short or, if its first few items decide the result, of any length. False
/// for any other.
template <class Item, class Reducer>
bool fold_if_short(const Reducer& reducer, Window<const Item> items, Index list, Range range) {
  auto state = reducer.start(list);
  const bool has_eight = items.size() >= host_fold_width;
  if constexpr (StopsEarly<Reducer>) {
    const auto opening = has_eight ? fold_eight(reducer, state, items.data()) : state;
    if (reducer.is_final(opening)) {
      reducer.finish(opening, list, range);
      return true;
    }
  }
  if (items.size() > short_list_limit) return false;
  read_ahead(items.data(), items.size());
  int rank = 0;
  if constexpr (IgnoresOrder<Reducer, Item>) {
    if (has_eight) {
      state = fold_eights(reducer, state, items.data(), items.size());
      rank = short_list_limit;
    }
  }
  for (; rank < items.size(); ++rank) state = add_item(reducer, state, items[rank], rank);
  reducer.finish(state, list, range);
  return true;
}

/// Folds lists that are too long for one chunk: all threads divide their blocks.
template <class Segments, class Item, class Reducer>
void fold_huge_lists(HostEngine& engine, Segments lists, In<Item> items, Window<const Index> huge,
                     Reducer reducer) {
  using State = typename Reducer::State;
  Index* const firsts = engine.scratch<Index>(huge.size() + 1).data();
  firsts[0] = 0;
  for (Index k = 0; k < huge.size(); ++k) {
    const Index size = lesser(lists[huge[k]].items(), items.size());
    firsts[k + 1] = firsts[k] + divide_up(size, host_fold_block);
  }
  const Index blocks = firsts[huge.size()];
  State* const partials = engine.scratch<State>(blocks).data();
  for_ranges(engine, "blocks", blocks, host_fold_block, [=](Index begin, Index end) {
    Index k = first_where(huge.size(), [&](Index entry) { return firsts[entry + 1] > begin; });
    for (Index block = begin; block < end; ++block) {
      while (firsts[k + 1] <= block) ++k;
      const ListBounds list = lists[huge[k]];
      const auto own = items.subspan(list.start, list.items());
      partials[block] = fold_host_block(reducer, own, huge[k], block - firsts[k]);
    }
  });
  for (Index k = 0; k < huge.size(); ++k) {
    State state = reducer.start(huge[k]);
    for (Index block = firsts[k]; block < firsts[k + 1]; ++block) {
      state = reducer.combine(state, partials[block]);
    }
    reducer.finish(state, huge[k], lists[huge[k]].range());
  }
}

/// Folds the lists of a chunk up to the first that has over `host_fold_width` items, and returns
/// that one. It keeps the state after each of that many items and picks one, which takes no branch.
template <class Segments, class Item, class Reducer>
Index fold_narrow(const Segments& lists, In<Item> items, Range chunk, const Reducer& reducer) {
  const Index roomy_starts = greater(items.size() - host_fold_width + 1, 0);
  const bool is_cached = items.size() * Index{sizeof(Item)} <= host_cached_bytes;
  for (Index list = chunk.begin; list < chunk.end; ++list) {
    const ListBounds own = lists[list];
    if (!is_below(own.size, host_fold_width + 1) || !is_below(own.start, roomy_starts)) return list;
    const Item* const first = items.data() + own.start;
    if (!is_cached) {
      prefetch(lists, list, 1);
      read_ahead(first, 1);
    }
    if constexpr (IgnoresOrder<Reducer, Item>) {
      reducer.finish(fold_eight(reducer, reducer.start(list), first, own.size), list, own.range());
    } else {
      std::array<typename Reducer::State, host_fold_width + 1> states;
      states[0] = reducer.start(list);
      for (int k = 0; k < host_fold_width; ++k) {
        states[k + 1] = add_item(reducer, states[k], load(first + k), k);
      }
      reducer.finish(states[own.size], list, own.range());
    }
  }
  return chunk.end;
}

/// Leaves the other lists to `fold(list)`, outside the loop, which so stays in registers.
template <class Segments, class Item, class Reducer, class Fold>
void fold_fixed_widths(const Segments& lists, In<Item> items, Range chunk, const Reducer& reducer,
                       const Fold& fold) {
  for (Index list = chunk.begin; list < chunk.end; ++list) {
    list = fold_narrow(lists, items, {list, chunk.end}, reducer);
    if (list < chunk.end) fold(list);
  }
}

/// Finishes the lists of a chunk for as long as their first items decide them, and returns the
/// list after those.
template <class Segments, class Item, class Reducer>
Index fold_decided(const Segments& lists, In<Item> items, Range chunk, const Reducer& reducer) {
  SERRATE_UNROLL_BY(4)
  for (Index list = chunk.begin; list < chunk.end; ++list) {
    const Range own = lists[list].range();
    if (!items.has(own.begin) || own.end > items.size()) return list;
    const auto start = reducer.start(list);
    const auto first = reducer.add(start, load(items.data() + own.begin), 0);
    if (!reducer.is_final(first)) [[unlikely]] {
      if (own.end > own.begin + 1) return list;
    }
    reducer.finish(own.end > own.begin ? first : start, list, own);
  }
  return chunk.end;
}

/// For a reducer that stops early, in batches. The processor cannot foresee first items that lie
/// lines apart, so it is told those of the next batch.
template <class Segments, class Item, class Reducer, class Fold>
void fold_stopping(const Segments& lists, In<Item> items, Range chunk, const Reducer& reducer,
                   const Fold& fold) {
  const bool are_apart = items.size() / lists.size() * Index{sizeof(Item)} >= cache_line_bytes;
  const Index batch = are_apart ? host_apart_lists : host_batch_lists;
  for (Index first = chunk.begin; first < chunk.end; first += batch) {
    const Index last = lesser(first + batch, chunk.end);
    for (Index list = last; are_apart && list < lesser(last + batch, chunk.end); ++list) {
      ask_for(items.data() + (items.has(lists[list].start) ? lists[list].start : 0));
    }
    const Index open = fold_decided(lists, items, {first, last}, reducer);
    fold_fixed_widths(lists, items, {open, last}, reducer, fold);
  }
}

/// Runs `fold(list)` for the lists of a chunk; for short ones in order of length.
template <class Segments, class Fold>
void fold_by_length(const Segments& lists, Range chunk, const Fold& fold) {
  const auto size_of = [&](Index list) { return lists[list].size; };
  for (Index first = chunk.begin; first < chunk.end; first += host_batch_lists) {
    const Index last = lesser(first + host_batch_lists, chunk.end);
    const Index items = distance(lists[first].start, lists[last - 1].stop);
    visit_by_length({first, last}, items < host_short_mean * (last - first), size_of, fold);
  }
}

template <class Segments, class Item, class OnShort, class OnLong>
void run_folds(HostEngine& engine, Segments lists, In<Item> items, OnShort on_short,
               OnLong on_long) {
  using State = typename OnShort::State;
  const ListChunks chunks(engine, lists, items.size(), host_fold_block);
  const auto fold = [=](Index list) {
    const ListBounds bounds = lists[list];
    const auto own = items.subspan(bounds.start, bounds.items());
    if (fold_if_short(on_short, own, list, bounds.range())) return;
    if (!chunks.defer(list, own.size())) fold_host_list(on_long, own, list, bounds.range());
  };
  const auto fold_chunk = [=](Index chunk) {
    if constexpr (StopsEarly<OnShort>) {
      fold_stopping(lists, items, chunks.lists(chunk), on_short, fold);
    } else if constexpr (sizeof(State) <= host_fold_width_state && !IsCostly<OnShort>) {
      fold_fixed_widths(lists, items, chunks.lists(chunk), on_short, fold);
    } else {
      fold_by_length(lists, chunks.lists(chunk), fold);
    }
  };
  if constexpr (FoldsInLanes<OnShort, Item> && !IsCostly<OnShort> && !StopsEarly<OnShort>) {
    // A vector holds only four wide states, which on very short lists does not repay the gathering,
    // unless an item takes as much work as in the reducers that have `add_if`.
    constexpr bool is_wide = std::is_arithmetic_v<Item> && std::is_arithmetic_v<State> &&
                             sizeof(State) == sizeof(Index) && !AddsIf<OnShort>;
    const bool very_short = items.size() / host_short_mean < lists.size();
    for_chunks(engine, "fold", chunks.count(), fold_chunk, [=](Index chunk) {
      if (very_short && is_wide) return fold_chunk(chunk);
      fold_lanes(lists, items, chunks.lists(chunk), on_short, fold);
    });
  } else {
    for_chunks(engine, "fold", chunks.count(), fold_chunk);
  }
  if (chunks.deferred().size() > 0) {
    fold_huge_lists(engine, lists, items, chunks.deferred(), on_long);
  }
}

}  // namespace serrate::detail
