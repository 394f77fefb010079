// Sorts strings by their bytes, stably, in rounds. A run is a stretch of strings that are still
// tied, all equal to some depth. A round gives each a 64-bit key and sorts every run by it.
//
// Most rounds take the next seven bytes as the key, and ordinary text needs two. From then on every
// other round compares each string with one picked at random from its run, divided among threads by
// bytes, and the key is where they part. So a common prefix of any length is passed in one round,
// and, as in quicksort, the rounds expected grow with the logarithm of the number of strings.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>
#include <serrate/kernels/primitives/string_keys.hpp>

#ifndef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/host/small_runs.hpp>
#endif

namespace serrate::detail {

/// The strings that one round sorts, packed together. A slot is a place in the final order.
struct Runs {
  Ranks heads;            ///< The slots at which runs begin.
  Window<Index> offsets;  ///< Of the runs among the members.
  Window<Index> slots;    ///< Each member's slot.
  Window<Index> members;  ///< Each member's string.
  Window<Index> depths;   ///< By slot: the bytes that its run has in common.

  [[nodiscard]] SERRATE_FUNCTION Index run_of(Index member) const {
    return heads.before(slots[member] + 1) - 1;
  }

  [[nodiscard]] SERRATE_FUNCTION Range rest(const Strings& strings, Index member) const {
    return strings.rest(members[member], depths[slots[member]]);
  }

  /// The pivot of a member's run. It changes from round to round and has no effect on the result.
  [[nodiscard]] SERRATE_FUNCTION Index pivot_of(Index member, Index round) const {
    const Index run = run_of(member);
    std::uint64_t mixed = static_cast<std::uint64_t>(run * 64 + round) * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 31U) * 0xbf58476d1ce4e5b9;
    const auto size = static_cast<std::uint64_t>(offsets[run + 1] - offsets[run]);
    return offsets[run] + static_cast<Index>((mixed >> 32U) * lesser(size, UINT32_MAX) >> 32U);
  }
};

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
  sort_small_runs(engine, {order, ties, depths, strings, ascending, engine.use_avx2()});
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
  const auto word = SERRATE_LAMBDA(Index member) {
    return WordKey::of(strings.all(), runs.rest(strings, member));
  };
  if (by_pivot) {
    compare_with_pivots(engine, keys, strings, runs, round);
  } else {
    tabulate(engine, keys, count, word);
  }
  const Out<Index> ranks = engine.template scratch<Index>(count);
  segmented_argsort(engine, ranks, keys, offsets, lists, ascending);

  const auto place = SERRATE_LAMBDA(Index at) {
    const Index slot = runs.slots[at];
    const Index first = runs.offsets[runs.run_of(at)];
    const Index member = first + ranks[at];
    const StringKey key = keys[member];
    const StringKey previous = keys[first + ranks[greater(at - 1, first)]];
    const Index passed = by_pivot ? PivotKey::passed(key) : WordKey::passed(key);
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

/// Stores the numbers of the strings in byte order within each group, a stretch of equal `parents`.
/// Without parents all are one group. `order` and any parents have a slot per string. Blocks.
template <class Engine>
void order_strings(Engine& engine, Window<Index> order, Strings strings,
                   Window<const Index> parents, bool ascending) {
  const ScratchScope scope(engine);
  const Index count = order.size();
  if (count == 0) return;
  const Window<Byte> ties = engine.template scratch<Byte>(count + 1).subspan(0, count + 1);
  const auto is_head = SERRATE_LAMBDA(Index slot) {
    const bool is_tied = slot > 0 && (parents.size() == 0 || parents[slot] == parents[slot - 1]);
    ties.store(slot, is_tied);
    if (slot == 0) ties.store(count, 0);
    return !is_tied;
  };
  const Ranks heads = rank(engine, count, is_head);
  const Index groups = parents.size() == 0 ? 1 : read_total(engine, heads);

#ifdef SERRATE_FOR_DEVICE
  Index round = 1;
#else
  Index round = count <= small_group_mean * groups ? 0 : 1;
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
