// Sorts strings by their bytes, stably, in rounds. A run is a stretch of strings that are still
// tied, all equal to some depth. A round gives each a 64-bit key and sorts every run by it.
//
// Most rounds take the next seven bytes as the key, and ordinary text needs two. From then on every
// other round compares each string with one picked at random from its run, divided among threads by
// bytes, and the key is where they part. So a common prefix of any length is passed in one round,
// and, as in quicksort, the rounds expected grow with the logarithm of the number of strings.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

namespace serrate::detail {

using StringKey = std::uint64_t;

/// Strings anywhere in a buffer. One that leaves it is a fault and counts as empty.
struct Strings {
  In<Byte> bytes;
  Bounds<Index> bounds;

  [[nodiscard]] SERRATE_FUNCTION Window<const Byte> all() const {
    return {bytes.data(), bytes.size()};
  }

  /// The positions of a string's bytes from `depth` on.
  [[nodiscard]] SERRATE_FUNCTION Range rest(Index string, Index depth) const {
    const Index start = bounds.start(string);
    const Index size = bytes.subspan(start, distance(start, bounds.stop(string))).size();
    return size <= depth ? Range{} : Range{start + depth, start + size};
  }
};

/// Seven bytes, the first highest, and then how many bytes were left, up to 8.
struct WordKey {
  SERRATE_FUNCTION static StringKey of(Window<const Byte> bytes, Range rest) {
    const Index left = rest.end - rest.begin;
    StringKey key = first_bytes(octet_at(bytes, rest.begin), lesser(left, 7));
    key = key << 32U | key >> 32U;
    key = (key & 0x0000ffff0000ffff) << 16U | (key >> 16U & 0x0000ffff0000ffff);
    key = (key & 0x00ff00ff00ff00ff) << 8U | (key >> 8U & 0x00ff00ff00ff00ff);
    return key | static_cast<StringKey>(lesser(left, 8));
  }

  /// The bytes that strings with this key have in common; -1 if they are equal to their ends.
  SERRATE_FUNCTION static Index passed(StringKey key) { return (key & 0xffU) == 8 ? 7 : -1; }
};

/// Strings below the pivot ascend with the bytes that they share with it; those above descend.
struct PivotKey {
  static constexpr StringKey equal = StringKey{1} << 63U;

  SERRATE_FUNCTION static StringKey of(Window<const Byte> bytes, Range rest, Range pivot,
                                       Index shared) {
    const int own = rest.begin + shared < rest.end ? bytes[rest.begin + shared] : -1;
    const int other = pivot.begin + shared < pivot.end ? bytes[pivot.begin + shared] : -1;
    if (own == other) return equal;
    return own < other ? static_cast<StringKey>(shared) : ~static_cast<StringKey>(shared);
  }

  SERRATE_FUNCTION static Index passed(StringKey key) {
    return key == equal ? -1 : static_cast<Index>(key < equal ? key : ~key);
  }
};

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

/// Stores the numbers of the strings in byte order within each group, a stretch of equal `parents`.
/// Without parents all are one group. `order` and any parents have a slot per string. Blocks.
template <class Engine>
void order_strings(Engine& engine, Window<Index> order, Strings strings,
                   Window<const Index> parents, bool ascending) {
  const ScratchScope scope(engine);
  const Index count = order.size();
  const Window<Byte> ties = engine.template scratch<Byte>(count + 1).subspan(0, count + 1);
  const Window<Index> depths = engine.template scratch<Index>(count).subspan(0, count);
  const auto start = SERRATE_LAMBDA(Index slot) {
    const bool inner = slot > 0 && slot < count;
    ties.store(slot, inner && (parents.size() == 0 || parents[slot] == parents[slot - 1]));
    if (slot == count) return;
    order.store(slot, slot);
    depths.store(slot, 0);
  };
  map(engine, count + 1, start);
  Index round = 0;
  while (refine_order(engine, order, ties, depths, strings, ascending, round)) ++round;
}

}  // namespace serrate::detail
