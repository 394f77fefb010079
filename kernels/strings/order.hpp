// Sorts strings by their bytes, stably, in rounds. A run is a stretch of strings that are still
// tied, all equal to some depth. A round gives each a 64-bit key and sorts every run by it.
//
// Most rounds take the next few bytes as the key, and ordinary text needs two. From then on every
// other round compares each string with one picked at random from its run, divided among threads by
// bytes, and the key is where they part. So a common prefix of any length is passed in one round,
// and, as in quicksort, the rounds expected grow with the logarithm of the number of strings.
#pragma once

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/strings/order_kokkos.hpp>
#include <serrate/kernels/strings/repeats_kokkos.hpp>
#else
#include <serrate/kernels/strings/repeats_host.hpp>
#include <serrate/kernels/strings/small_runs.hpp>
#endif

namespace serrate::detail {

template <class Engine>
void compare_with_pivots(Engine& engine, Out<StringKey> keys, Strings strings, Runs runs,
                         Index round) {
  const ScratchScope scope(engine);
  const Index count = keys.size();
  const Index piece = lesser(compared_bytes(engine), engine.tuning().tile_limit);
  const auto overlap = SERRATE_LAMBDA(Index member) {
    const Index pivot = runs.pivot_of(member, round);
    const Range own = runs.rest(strings, member);
    const Range other = runs.rest(strings, pivot);
    return member == pivot ? 0 : lesser(own.end - own.begin, other.end - other.begin);
  };
  // Until the last step, a key holds the bytes of the overlap from the first mismatch on.
  const Out<Index> unshared = keys.as<Index>();
  const Out<Index> overlaps = engine.template scratch<Index>(count);
  const auto begin = SERRATE_LAMBDA(Index member) { return together(overlap(member), 0); };
  map(engine, over(count), begin, overlaps, unshared);

  const auto pieces = SERRATE_LAMBDA(Index /*member*/, Index bytes) {
    return divide_up(bytes, piece);
  };
  const In<Index> offsets = running_offsets(engine, over(overlaps), pieces);
  const auto compare = SERRATE_LAMBDA(Place part) {
    const Index at = part.rank * piece;
    const Index left = overlaps[part.list] - at;
    const Index own = runs.rest(strings, part.list).begin + at;
    const Index other = runs.rest(strings, runs.pivot_of(part.list, round)).begin + at;
    const Index same = common_prefix(strings.all(), own, other, lesser(left, piece));
    if (same < lesser(left, piece)) atomic_max(unshared, part.list, left - same);
  };
  for_each_item(engine, items_of(offsets, count, engine.read(offsets, count)), compare);

  const auto key = SERRATE_LAMBDA(Index member) {
    const Range pivot = runs.rest(strings, runs.pivot_of(member, round));
    return PivotKey::of(strings.all(), runs.rest(strings, member), pivot,
                        overlaps[member] - unshared[member]);
  };
  map(engine, over(count), costly(key), keys);
}

/// Packs the runs that are left. It has no members if there are none. Blocks.
template <class Engine>
Runs find_runs(Engine& engine, const TiedStrings& all) {
  const auto is_tied = SERRATE_LAMBDA(Index slot) {
    return (all.ties[slot] | all.ties[slot + 1]) != 0;
  };
  const Selection tied = select(engine, over(all.order.size()), is_tied);
  const Index count = read_total(engine, tied);
  if (count == 0) return {tied, {}, {}, {}, {}};
  const auto is_head = SERRATE_LAMBDA(Index slot) { return all.ties[slot] < all.ties[slot + 1]; };
  const Selection heads = select(engine, over(all.order.size()), is_head);
  const Index runs = read_total(engine, heads);

  const Out<Index> slots = engine.template scratch<Index>(count);
  const Out<Index> members = engine.template scratch<Index>(count);
  const auto enter = SERRATE_LAMBDA(Index slot, Index /*member*/) {
    return together(slot, all.order[slot]);
  };
  for_each_kept(engine, tied, enter, slots, members);
  const Out<Index> offsets = engine.template scratch<Index>(runs + 1);
  const auto open = SERRATE_LAMBDA(Index slot, Index run) {
    offsets.store(run, tied.before(slot));
    if (run == 0) offsets.store(runs, count);
  };
  for_each_kept(engine, heads, open);
  return {heads, offsets.subspan(0, runs + 1), slots.subspan(0, count), members.subspan(0, count),
          all.depths};
}

/// Sorts the runs once. False if none were left.
template <class Engine>
bool refine_order(Engine& engine, const TiedStrings& all, Index round) {
  const ScratchScope scope(engine);
  sort_small_runs(engine, all);
  const Runs runs = find_runs(engine, all);
  const Index count = runs.members.size();
  if (count == 0) return false;

  const Out<StringKey> keys = engine.template scratch<StringKey>(count);
  const bool by_pivot = round > 0 && round % 2 == 0;
  if (by_pivot) {
    compare_with_pivots(engine, keys, all.strings, runs, round);
  } else {
    take_next_keys(engine, keys, all.strings, runs);
  }
  const Out<Index> ranks = engine.template scratch<Index>(count);
  const In<Index> offsets(runs.offsets.data(), runs.offsets.size(), engine.fault());
  segmented_argsort(engine, offsets, offsets.size() - 1, keys, all.ascending, ranks);

  const auto place = SERRATE_LAMBDA(Index at) {
    const Index slot = runs.slots[at];
    const Index first = runs.offsets[runs.run_of(at)];
    const Index member = first + ranks[at];
    const StringKey key = keys[member];
    const StringKey previous = keys[first + ranks[greater(at - 1, first)]];
    const Index passed = by_pivot ? PivotKey::passed(key) : NextKey::passed(key);
    all.order.store(slot, runs.members[member]);
    all.depths.store(slot, all.depths[slot] + passed);
    all.ties.store(slot, key == previous && passed >= 0 && at > first);
  };
  map(engine, over(count), place);
  return true;
}

/// The first round, in which the runs are the groups and every string is its own member.
template <class Engine>
void order_by_first_words(Engine& engine, const TiedStrings& all, Selection heads, Index groups) {
  const ScratchScope scope(engine);
  const Index count = all.order.size();
  const Out<Index> offsets = engine.template scratch<Index>(groups + 1);
  const auto open = SERRATE_LAMBDA(Index slot, Index group) {
    offsets.store(group, slot);
    if (group == 0) offsets.store(groups, count);
  };
  for_each_kept(engine, heads, open);
  const InOut<Index> order(all.order.data(), count, engine.fault());
  const auto word = SERRATE_LAMBDA(Index i) {
    return WordKey::of(all.strings.all(), all.strings.rest(i, 0));
  };
  const In<StringKey> keys =
      segmented_argsort(engine, offsets, groups, over(count), word, all.ascending, order);

  const auto string_of = SERRATE_LAMBDA(Index slot, Index rank) {
    return rank + offsets[heads.before(slot + 1) - 1];
  };
  if (groups > 1) map(engine, over(all.order), string_of, order);
  const Out<StringKey> sorted = engine.template scratch<StringKey>(count);
  const auto key_of = SERRATE_LAMBDA(Index /*slot*/, Index string) { return keys[string]; };
  map(engine, over(positions_in(keys, as_source(order))), key_of, sorted);

  const Window<const StringKey> ordered = as_source(sorted);
  const auto tie = SERRATE_LAMBDA(Index slot, StringKey key) {
    const bool is_equal = key == ordered[greater(slot - 1, 0)];
    all.ties.store(slot, all.ties[slot] & int{is_equal} & int{WordKey::passed(key) >= 0});
  };
  map(engine, over(ordered), tie);
}

/// The `ties` of `count > 0` strings before the first round.
template <class Engine>
Window<Byte> tie_groups(Engine& engine, Index count, Window<const Index> parents) {
  const Out<Byte> ties = engine.template scratch<Byte>(count + 1);
  const auto goes_on = SERRATE_LAMBDA(Index slot, Index parent) {
    return parent == parents[slot + 1];
  };
  if (parents.size() == 0) {
    map(engine, over(Copies<Byte>{1, count - 1}), Itself{}, ties.from(1));
  } else {
    map(engine, over(count - 1, parents), goes_on, ties.from(1));
  }
  const auto clear_end = SERRATE_LAMBDA(Index end) { ties.store(end * count, 0); };
  map(engine, over(2), clear_end);
  return ties.subspan(0, count + 1);
}

/// Stores the numbers of the strings in byte order within each group, a stretch of equal `parents`.
/// Without parents all are one group. `order` and any parents have a slot per string. Blocks.
template <class Engine>
void order_strings(Engine& engine, Window<Index> order, Strings strings,
                   Window<const Index> parents, bool ascending) {
  const ScratchScope scope(engine);
  const Index count = order.size();
  if (count == 0) return;
  TiedStrings all{order, tie_groups(engine, count, parents), {}, strings, ascending};
  const auto is_head = SERRATE_LAMBDA(Index /*slot*/, Byte tie) { return tie == 0; };
  const Selection heads = select(engine, over(Window<const Byte>(all.ties.data(), count)), is_head);
  const Index groups = parents.size() == 0 ? 1 : read_total(engine, heads);

  Index round = has_small_groups(engine, count, groups) ? 0 : 1;
  if (round == 0) {
    map(engine, over(count), Progression{0, 1}, Out<Index>(order.data(), count, engine.fault()));
  } else {
    order_by_first_words(engine, all, heads, groups);
  }
  const Out<Index> depths = engine.template scratch<Index>(count);
  map(engine, over(count), Progression{round * WordKey::bytes, 0}, depths);
  all.depths = depths.subspan(0, count);
  while (refine_order(engine, all, round)) ++round;
}

}  // namespace serrate::detail
