// How the primitives that work on lists are told of them, and tell of them.
#pragma once

#include <serrate/core/span.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

/// Where `expand` found an item.
struct Place {
  Index list;      ///< The list that holds it.
  Index rank;      ///< Its place in that list, from 0.
  Index position;  ///< `offsets[list] + rank`.
  Index slot;      ///< `position - offsets[0]`: its place when the lists are laid out from 0.
};

/// The positions from `begin` up to `end`; none if they are reversed.
struct Range {
  Index begin;
  Index end;
};

/// Lists given by neighbouring offsets.
class OffsetLists {
 public:
  OffsetLists(In<Index> offsets, Index count)
      : offsets_(offsets.data()), count_(lists_within(count, offsets)) {}

  [[nodiscard]] SERRATE_FUNCTION Index count() const { return count_; }
  SERRATE_FUNCTION Range operator[](Index list) const {
    return {load(offsets_ + list), load(offsets_ + list + 1)};
  }
  [[gnu::always_inline]] void prepare(Index first, Index lists) const {
    read_ahead(offsets_ + first, lists);
  }

 private:
  const Index* offsets_;
  Index count_;
};

/// `count` lists of `size` items each, end to end from position 0. The caller bounds `count`.
class RegularLists {
 public:
  RegularLists(Index size, Index count) : size_(size), count_(greater(count, 0)) {}

  [[nodiscard]] SERRATE_FUNCTION Index count() const { return count_; }
  SERRATE_FUNCTION Range operator[](Index list) const {
    return {wrapping_multiply(list, size_), wrapping_multiply(list + 1, size_)};
  }

 private:
  Index size_;
  Index count_;
};

/// The first of `[0, count)` for which `holds` is true, or `count`, if it never turns false again.
/// Otherwise some place where it turns true.
template <class Predicate>
SERRATE_FUNCTION Index first_where(Index count, const Predicate& holds) {
  Index low = 0;
  Index high = count;
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Lays each list's head and then its items in one sequence, and counts the heads among the first
/// `work` entries. Equal cuts of that sequence balance lists plus items.
template <class Offset>
SERRATE_FUNCTION Index heads_before(Window<const Offset> offsets, Index work) {
  const Index origin = offsets[0];
  return first_where(offsets.size() - 1, [&](Index list) {
    return wrapping_subtract(offsets[list], origin) >= work - list;
  });
}

/// What `expand_unordered` does once it has found offsets that decrease. Each worker walks all the
/// lists in order and visits the positions that it owns, so the last list to cover one wins.
template <class Offset, class Visit>
SERRATE_FUNCTION void replay_lists(Window<const Offset> offsets, Range owned, Index extent,
                                   Fault fault, const Visit& visit) {
  const Index origin = offsets[0];
  for (Index list = 0; list + 1 < offsets.size(); ++list) {
    const Index start = offsets[list];
    const Index stop = offsets[list + 1];
    if (start >= stop) continue;
    if (start < 0 || stop > extent) {
      fault.raise();
      return;
    }
    const Index end = lesser(stop, owned.end);
    for (Index at = greater(start, owned.begin); at < end; ++at) {
      visit(Place{list, at - start, at, wrapping_subtract(at, origin)});
    }
  }
}

/// Whether a reducer takes the bytes of a word all at once.
template <class Reducer, class Item>
concept AddsBytes = sizeof(Item) == 1 && requires {
  &Reducer::add_bytes;
};

/// Whether a reducer can tell that no further item will change its state.
template <class Reducer>
concept StopsEarly = requires {
  &Reducer::is_final;
};

template <class Reducer>
SERRATE_FUNCTION bool is_final(const Reducer& reducer, const typename Reducer::State& state) {
  if constexpr (StopsEarly<Reducer>) {
    return reducer.is_final(state);
  } else {
    return false;
  }
}

}  // namespace serrate::detail
