#pragma once

#include <array>
#include <atomic>

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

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

/// The first list of each share, and then the number of lists: about equal lists plus items if the
/// lists lie in order, and still a partition if they do not.
template <class Lists>
const Index* cut_lists(HostEngine& engine, Lists lists, Index work, Index shares) {
  Index* const cuts = engine.scratch<Index>(shares + 1).data();
  const Index origin = lists[0].begin;
  cuts[0] = 0;
  for (Index share = 1; share < shares; ++share) {
    const Index before = share_begin(work, shares, share);
    const Index cut = first_where(lists.count(), [&](Index list) {
      return distance(origin, lists[list].begin) >= before - list;
    });
    cuts[share] = greater(cut, cuts[share - 1]);
  }
  cuts[shares] = lists.count();
  return cuts;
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

template <class Item, class Lists, class ShortReducer, class LongReducer>
void segmented_reduce(HostEngine& engine, In<Item> items, Lists lists, ShortReducer on_short,
                      LongReducer on_long) {
  if (lists.count() == 0) return;
  const ScratchScope scope(engine);
  const Index spanned = distance(lists[0].begin, lists[lists.count() - 1].end);
  const Index work = lists.count() + lesser(spanned, items.size());
  const Index shares = engine.shares_for(work);
  const Index* const cuts = cut_lists(engine, lists, work, shares);
  const bool portable = engine.tuning().portable;

  // Only lists that overlap can overfill the queue; the surplus is folded where it is found.
  const Index huge_size = shares == 1 ? none : greater(work / shares / 2, host_fold_block);
  const Out<Index> queue = engine.scratch<Index>(2 * shares + 1);
  std::atomic<Index> queued = 0;
  const auto enqueue = [queue, counter = &queued](Index list) {
    const Index place = (*counter)++;
    if (queue.has(place)) queue.store(place, list);
    return queue.has(place);
  };

  const auto fold = [=](Index list) {
    const Range range = lists[list];
    const auto own = items.subspan(range.begin, distance(range.begin, range.end));
    if (own.size() <= short_list_limit) {
      auto state = on_short.start(list);
      for (Index k = 0; k < own.size(); ++k) state = on_short.add(state, own[k], range.begin + k);
      on_short.finish(state, list, range);
    } else if (own.size() <= huge_size || !enqueue(list)) {
      auto state = on_long.start(list);
      for (Index block = 0; block * host_fold_block < own.size(); ++block) {
        state = on_long.combine(state, fold_host_block(on_long, own, list, range.begin, block));
      }
      on_long.finish(state, list, range);
    }
  };
  const auto size_of = [=](Index list) {
    return wrapping_subtract(lists[list].end, lists[list].begin);
  };
  for_shares(engine, "fold", shares, [=](Index share) {
    for (Index first = cuts[share]; first < cuts[share + 1]; first += host_chunk_lists) {
      const Index last = lesser(first + host_chunk_lists, cuts[share + 1]);
      const Index size = distance(lists[first].begin, lists[last - 1].end);
      visit_chunk(first, last, !portable && size < host_short_mean * (last - first), size_of, fold);
    }
  });
  if (queued > 0) {
    const Window<const Index> huge(queue.data(), lesser(queued.load(), queue.size()));
    fold_huge_lists(engine, items, lists, huge, on_long);
  }
}

}  // namespace serrate::detail
