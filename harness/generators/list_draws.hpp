// What the generators of the kernels for lists and for slicing share.
#pragma once

#include <string>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {

/// The shapes that regular lists can have.
inline const std::vector<Shape> grid_shapes = {Shape::short_lists, Shape::medium_lists,
                                               Shape::long_lists, Shape::one};

/// Lists for "starts" and "stops" whose items no buffer holds. They leave room for `overrun`.
inline Ranges draw_bounds(Draft& draft, const Integers& lengths) {
  return draw_ranges(draft, lengths, {.limit = draft.highest("starts") - 1});
}

/// Sets "starts" and "stops", with a prefix such as "slice_", and "lists" if there is one.
inline void set_bounds(Draft& draft, const Ranges& lists, const std::string& prefix = "") {
  draft.input(prefix + "starts", lists.starts);
  draft.input(prefix + "stops", lists.stops);
  if (draft.has("lists")) draft.scalar("lists", lists.count());
}

inline void set_offsets(Draft& draft, const Integers& offsets) {
  draft.input("offsets", offsets);
  draft.scalar("lists", count_of(offsets) - 1);
}

/// Makes a list stop beyond the extent, at `highest` at most.
inline void overrun(Ranges& lists, Index list, Random& random, Index highest = none) {
  lists.starts[list] = random.between(0, lists.extent);
  lists.stops[list] = draw_beyond(random, lists.extent + 1, highest);
}

inline void sometimes_reverse(Draft& draft, Ranges& lists) {
  while (lists.count() > 0 && draft.sometimes()) {
    lists.reverse(draft.random().below(lists.count()), draft.random());
  }
}

inline void sometimes_start_below_zero(Draft& draft, Ranges& lists) {
  if (!draft.is_signed("starts") || !draft.sometimes(0.1)) return;
  for (Index& start : lists.starts) start = wrapping_subtract(start, 30);
  for (Index& stop : lists.stops) stop = wrapping_subtract(stop, 30);
}

/// Moves a few offsets to anywhere from `lowest` to the last one, so that lists may be reversed.
inline void sometimes_disorder(Draft& draft, Integers& offsets, Index lowest = 0) {
  if (!draft.sometimes()) return;
  Random& random = draft.random();
  const Index highest = offsets.back();
  for (Index k = random.between(1, 3); k > 0; --k) {
    offsets[random.below(count_of(offsets))] = random.between(lowest, highest);
  }
}

/// An index that a list of `size` items does not have, most often by one.
inline Index draw_bad_index(Random& random, Index size) {
  const Index beyond = draw_beyond(random, size);
  return random.chance(0.5) ? beyond : -1 - beyond;
}

}  // namespace serrate::detail::harness
