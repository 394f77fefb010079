#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

void carrylen(Draft& draft) {
  Ranges slices = draw_ranges(draft, draw_lengths(draft), {.limit = none});
  sometimes_reverse(draft, slices);
  draft.output("total", 1);
  set_bounds(draft, slices, "slice_");
}

/// Indices that every list has whose slice covers them. A benchmark's are not negative.
Integers draw_index(Draft& draft, const Ranges& slices, const Integers& lengths) {
  Integers reach(slices.extent, none);
  for (Index i = 0; i < slices.count(); ++i) {
    for (Index at = slices.starts[i]; at < slices.stops[i]; ++at) {
      reach[at] = lesser(reach[at], lengths[i]);
    }
  }
  return draw_each(draft, slices.extent, [&](Index at, Random& random) {
    return random.between(draft.fuzzing() ? -reach[at] : 0, reach[at] - 1);
  });
}

void apply(Draft& draft) {
  Random& random = draft.random();
  const Integers slice_lengths = draw_lengths(draft);
  Ranges slices = draw_ranges(draft, slice_lengths);
  Integers lengths = slice_lengths;
  if (draft.sometimes(0.5)) {
    for (Index& length : lengths) length = random.between(1, length + 2);
  }
  Ranges lists = draw_bounds(draft, lengths);
  sometimes_start_below_zero(draft, lists);
  Integers index = draw_index(draft, slices, lengths);
  const bool bad_unsliced_lists = draft.sometimes();
  for (Index i = 0; bad_unsliced_lists && i < lists.count(); ++i) {
    if (slice_lengths[i] == 0) lists.reverse(i, random);
  }

  const Ranges sound = slices;
  for (const Index i : draw_faults(draft, lists.count())) {
    const Index kind = random.below(7);
    if (kind == 0) slices.reverse(i, random);
    if (kind == 1) overrun(slices, i, random);
    if (kind == 2) lists.reverse(i, random);
    if (kind == 3) overrun(lists, i, random, draft.highest("stops"));
    for (Index k = 3; k < kind && slice_lengths[i] > 0; ++k) {
      index[sound.starts[i] + random.below(slice_lengths[i])] = draw_bad_index(random, lengths[i]);
    }
  }
  draft.output("offsets", lists.count() + 1);
  draft.output("carry", total_of(slice_lengths));
  set_bounds(draft, slices, "slice_");
  draft.input("index", index);
  draft.scalar("index_size", slices.extent);
  set_bounds(draft, lists);
  draft.scalar("content_size", lists.extent);
}

void descend(Draft& draft) {
  Random& random = draft.random();
  const Integers lengths = draw_lengths(draft);
  Ranges lists = draw_bounds(draft, lengths);
  Ranges slices = draw_ranges(draft, lengths, {.limit = none});
  while (draft.is_signed("starts") && lists.count() > 0 && draft.sometimes()) {
    const Index i = random.below(lists.count());
    lists.reverse(i, random);
    slices.starts[i] = lists.starts[i] + 7;
    slices.stops[i] = lists.stops[i] + 7;
  }
  for (const Index i : draw_faults(draft, lists.count())) {
    slices.stops[i] = wrapping_add(slices.stops[i], random.pick<Index>({-1, 1, Index{1} << 32}));
  }
  draft.output("offsets", lists.count() + 1);
  set_bounds(draft, slices, "slice_");
  set_bounds(draft, lists);
}

/// Sets all that the two kernels that repeat a slice have in common.
Grid draw_repeated_slice(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("slice_starts", grid.cells());
  draft.output("slice_stops", grid.cells());
  draft.input("slice_offsets", draw_any_integers(draft, "slice_offsets", grid.columns + 1));
  draft.scalar("size", grid.columns);
  draft.scalar("lists", grid.rows);
  return grid;
}

void list_expand(Draft& draft) {
  Random& random = draft.random();
  const Grid grid = draw_repeated_slice(draft);
  Ranges lists = draw_bounds(draft, Integers(grid.rows, grid.columns));
  for (const Index i : draw_faults(draft, grid.rows)) {
    if (random.chance(0.4)) {
      lists.reverse(i, random);
    } else {
      lists.stops[i] = wrapping_add(lists.stops[i], random.pick<Index>({-1, 1}));
    }
  }
  draft.output("carry", grid.cells());
  draft.input("starts", lists.starts);
  draft.input("stops", lists.stops);
}

const Generators entered = {
    {"ListArray_getitem_jagged_carrylen", carrylen, Work::lists},
    with_best({"ListArray_getitem_jagged_apply", apply, Work::items}, {equal_lengths}),
    {"ListArray_getitem_jagged_descend", descend, Work::lists},
    {"ListArray_getitem_jagged_expand", list_expand, Work::items, {}, Judge::copy, grid_shapes},
    {"RegularArray_getitem_jagged_expand",
     draw_repeated_slice,
     Work::items,
     {},
     Judge::copy,
     grid_shapes},
};

}  // namespace
}  // namespace serrate::detail::harness
