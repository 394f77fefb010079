// Sorts strings by their bytes, stably, in rounds. A run is a stretch of strings that are still
// tied, all equal to some depth. A round gives each a 64-bit key and sorts every run by it.
//
// Most rounds take the next few bytes as the key, and ordinary text needs two. From then on every
// other round compares each string with one picked at random from its run, divided among threads by
// bytes, and the key is where they part. So a common prefix of any length is passed in one round,
// and, as in quicksort, the rounds expected grow with the logarithm of the number of strings.
#pragma once

#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>
#include <serrate/kernels/primitives/string_runs.hpp>

#ifndef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/host/small_runs.hpp>
#endif

namespace serrate::detail {

#ifdef SERRATE_FOR_DEVICE
using NextKey = WordKey;

template <class Engine>
void take_next_keys(Engine& engine, Out<StringKey> keys, Strings strings, Runs runs) {
  const auto word = SERRATE_LAMBDA(Index member) {
    return WordKey::of(strings.all(), runs.rest(strings, member));
  };
  tabulate(engine, keys, keys.size(), word);
}
#else
using NextKey = PartingKey;
#endif

template <class Engine>
void compare_with_pivots(Engine& engine, Out<StringKey> keys, Strings strings, Runs runs,
                         Index round) {
  const ScratchScope scope(engine);
  const Index count = keys.size();
  const auto overlap = SERRATE_LAMBDA(Index member) {
    const Index pivot = runs.pivot_of(member, round);
    const Range own = runs.rest(strings, member);
    const Range other = runs.rest(strings, pivot);
    return member == pivot ? 0 : lesser(own.end - own.begin, other.end - other.begin);
  };
  // Until the last step, a key holds the bytes of the overlap from the first mismatch on.
  const Out<Index> unshared = keys.as<Index>();
  const Out<Index> places = engine.template scratch<Index>(count + 1);
  const auto clear = SERRATE_LAMBDA(Index member, Index before) {
    places.store(member, before);
    if (member < count) unshared.store(member, 0);
  };
  scan(engine, count, Add{}, overlap, clear);

  const Window<const Index> overlaps = In<Index>(places).subspan(0, count + 1);
  const auto compare = SERRATE_LAMBDA(Range piece) {
    for (Parts part(overlaps, piece); part.next();) {
      const Index member = part.string();
      const Index own = runs.rest(strings, member).begin + part.rank();
      const Index other = runs.rest(strings, runs.pivot_of(member, round)).begin + part.rank();
      const Index same = common_prefix(strings.all(), own, other, part.size());
      if (same < part.size()) {
        atomic_max(unshared, member, overlaps[member + 1] - part.begin() - same);
      }
    }
  };
  piece_map(engine, engine.read(places, count), compare);

  const auto key = SERRATE_LAMBDA(Index member) {
    const Index pivot = runs.pivot_of(member, round);
    const Index shared = overlaps[member + 1] - overlaps[member] - unshared[member];
    return PivotKey::of(strings.all(), runs.rest(strings, member), runs.rest(strings, pivot),
                        shared);
  };
  tabulate(engine, keys, count, key);
}

/// Sorts the runs once. `ties[slot]` says whether a slot is in the run of the slot before it; it
/// has an entry for the end, which like the first is 0. False if no runs were left.
template <class Engine>
bool refine_order(Engine& engine, Window<Index> order, Window<Byte> ties, Window<Index> depths,
                  Strings strings, bool ascending, Index round) {
  const ScratchScope scope(engine);
#ifndef SERRATE_FOR_DEVICE
  sort_small_runs(engine, {{order, ties, depths, strings, ascending}, engine.use_avx2()});
#endif
  const auto is_tied = SERRATE_LAMBDA(Index slot) { return (ties[slot] | ties[slot + 1]) != 0; };
  const Ranks tied = rank(engine, order.size(), is_tied);
  const Index count = read_total(engine, tied);
  if (count == 0) return false;
  const auto is_head = SERRATE_LAMBDA(Index slot) { return ties[slot] < ties[slot + 1]; };
  const Ranks heads = rank(engine, order.size(), is_head);
  const Index lists = read_total(engine, heads);

  const Out<Index> offsets = engine.template scratch<Index>(lists + 1);
  const Runs runs{heads, offsets.subspan(0, lists + 1),
                  engine.template scratch<Index>(count).subspan(0, count),
                  engine.template scratch<Index>(count).subspan(0, count), depths};
  const auto enter = SERRATE_LAMBDA(Index slot, Index member) {
    runs.slots.store(member, slot);
    runs.members.store(member, order[slot]);
  };
  compact(engine, tied, enter);
  const auto open = SERRATE_LAMBDA(Index slot, Index run) {
    runs.offsets.store(run, tied.before(slot));
    if (run == 0) runs.offsets.store(lists, count);
  };
  compact(engine, heads, open);

  const Out<StringKey> keys = engine.template scratch<StringKey>(count);
  const bool by_pivot = round > 0 && round % 2 == 0;
  if (by_pivot) {
    compare_with_pivots(engine, keys, strings, runs, round);
  } else {
    take_next_keys(engine, keys, strings, runs);
  }
  const Out<Index> ranks = engine.template scratch<Index>(count);
  segmented_argsort(engine, ranks, keys, offsets, lists, ascending);

  const auto place = SERRATE_LAMBDA(Index at) {
    const Index slot = runs.slots[at];
    const Index first = runs.offsets[runs.run_of(at)];
    const Index member = first + ranks[at];
    const StringKey key = keys[member];
    const StringKey previous = keys[first + ranks[greater(at - 1, first)]];
    const Index passed = by_pivot ? PivotKey::passed(key) : NextKey::passed(key);
    order.store(slot, runs.members[member]);
    depths.store(slot, depths[slot] + passed);
    ties.store(slot, key == previous && passed >= 0 && at > first);
  };
  map(engine, count, place);
  return true;
}

/// The first round, in which the runs are the groups and every string is its own member.
template <class Engine>
void order_by_first_words(Engine& engine, Window<Index> order, Window<Byte> ties, Strings strings,
                          Ranks heads, Index groups, bool ascending) {
  const ScratchScope scope(engine);
  const Index count = order.size();
  const Out<Index> offsets = engine.template scratch<Index>(groups + 1);
  const auto open = SERRATE_LAMBDA(Index slot, Index group) {
    offsets.store(group, slot);
    if (group == 0) offsets.store(groups, count);
  };
  compact(engine, heads, open);
  const Out<StringKey> keys = engine.template scratch<StringKey>(count);
  const auto word = SERRATE_LAMBDA(Index i) {
    return WordKey::of(strings.all(), strings.rest(i, 0));
  };
  tabulate(engine, keys, count, word);
  segmented_argsort(engine, Out<Index>(order.data(), count, engine.fault()), keys, offsets, groups,
                    ascending);

  const Out<StringKey> sorted = engine.template scratch<StringKey>(count);
  const In<StringKey> unsorted = keys;
  const Window<const Index> firsts(offsets.data(), groups);
  const auto place = SERRATE_LAMBDA(Index slot) {
    if (groups == 1) prefetch_gather(unsorted, order, slot);
    const Index string = order[slot] + (groups == 1 ? 0 : firsts[heads.before(slot + 1) - 1]);
    if (groups > 1) order.store(slot, string);
    sorted.store(slot, unsorted[string]);
  };
  map(engine, count, place);
  const Window<const StringKey> ordered(sorted.data(), count);
  const auto tie = SERRATE_LAMBDA(Index slot) {
    const bool is_equal = ordered[slot] == ordered[greater(slot - 1, 0)];
    ties.store(slot, ties[slot] & int{is_equal} & int{WordKey::passed(ordered[slot]) >= 0});
  };
  map(engine, count, tie);
}

/// The `ties` of `count > 0` strings before the first round.
template <class Engine>
Window<Byte> tie_groups(Engine& engine, Index count, Window<const Index> parents) {
  const Window<Byte> ties = engine.template scratch<Byte>(count + 1).subspan(0, count + 1);
  const Out<Byte> inner(ties.data() + 1, count - 1, engine.fault());
  const auto always = SERRATE_LAMBDA(Index /*slot*/) { return true; };
  const auto goes_on = SERRATE_LAMBDA(Index slot) { return parents[slot] == parents[slot + 1]; };
  if (parents.size() == 0) {
    tabulate(engine, inner, count - 1, always);
  } else {
    tabulate(engine, inner, count - 1, reading(engine, goes_on, parents));
  }
  const auto clear_end = SERRATE_LAMBDA(Index end) { ties.store(end * count, 0); };
  map(engine, 2, clear_end);
  return ties;
}

/// Stores the numbers of the strings in byte order within each group, a stretch of equal `parents`.
/// Without parents all are one group. `order` and any parents have a slot per string. Blocks.
template <class Engine>
void order_strings(Engine& engine, Window<Index> order, Strings strings,
                   Window<const Index> parents, bool ascending) {
  const ScratchScope scope(engine);
  const Index count = order.size();
  if (count == 0) return;
  const Window<Byte> ties = tie_groups(engine, count, parents);
  const auto is_head = SERRATE_LAMBDA(Index slot) { return ties[slot] == 0; };
  const Ranks heads = rank(engine, count, is_head);
  const Index groups = parents.size() == 0 ? 1 : read_total(engine, heads);

#ifdef SERRATE_FOR_DEVICE
  Index round = 1;
#else
  Index round = count <= host_small_group_mean * groups ? 0 : 1;
#endif
  const auto identity = SERRATE_LAMBDA(Index slot) { return slot; };
  if (round == 0) {
    tabulate(engine, Out<Index>(order.data(), count, engine.fault()), count, identity);
  } else {
    order_by_first_words(engine, order, ties, strings, heads, groups, ascending);
  }
  const Out<Index> depths = engine.template scratch<Index>(count);
  const auto depth = SERRATE_LAMBDA(Index /*slot*/) { return round * WordKey::bytes; };
  tabulate(engine, depths, count, depth);
  while (refine_order(engine, order, ties, depths.subspan(0, count), strings, ascending, round)) {
    ++round;
  }
}

}  // namespace serrate::detail
