#include <algorithm>
#include <string>

#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

void validity(Draft& draft) {
  Random& random = draft.random();
  Ranges lists = draw_bounds(draft, draw_lengths(draft));
  for (const Index i : draw_faults(draft, lists.count())) {
    const Index kind = random.below(3);
    if (kind == 0) {
      lists.reverse(i, random);
    } else if (kind == 1) {
      lists.starts[i] = -random.between(1, 3);
      lists.stops[i] = random.below(3);
    } else {
      overrun(lists, i, random, draft.highest("stops"));
    }
  }
  set_bounds(draft, lists);
  draft.scalar("content_size", lists.extent);
}

void compact_offsets(Draft& draft) {
  Ranges lists = draw_ranges(draft, draw_lengths(draft), {.limit = draft.highest("starts")});
  for (const Index i : draw_faults(draft, lists.count())) lists.reverse(i, draft.random());
  draft.output("offsets", lists.count() + 1);
  set_bounds(draft, lists);
}

/// Sets "offsets" and "offset_count", which may be 0 if there are no lists.
void set_counted_offsets(Draft& draft, Integers offsets) {
  if (offsets.size() == 1 && draft.sometimes(0.5)) offsets.clear();
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
}

void broadcast_tooffsets(Draft& draft) {
  Random& random = draft.random();
  const Integers lengths = draw_lengths(draft);
  Ranges lists = draw_bounds(draft, lengths);
  sometimes_start_below_zero(draft, lists);
  Integers offsets = draw_offsets(draft, lengths, {.limit = none});
  for (const Index i : draw_faults(draft, lists.count())) {
    const Index kind = random.below(3);
    if (kind == 0) {
      overrun(lists, i, random, draft.highest("stops"));
    } else if (kind == 1) {
      offsets[i + 1] = offsets[i] - random.between(1, 3);
    } else {
      lists.stops[i] = wrapping_add(lists.stops[i], random.pick<Index>({-1, 1}));
    }
  }
  draft.output("carry", total_of(lengths));
  set_counted_offsets(draft, offsets);
  set_bounds(draft, lists);
  draft.scalar("content_size", lists.extent);
}

void min_range(Draft& draft) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft, {.least = draft.vary(0, 0, 4)}));
  sometimes_reverse(draft, lists);
  if (draft.highest("stops") > UINT32_MAX && draft.sometimes()) {
    for (Index& stop : lists.stops) stop = wrapping_add(stop, Index{1} << 32);
  }
  draft.output("shortest", 1);
  if (lists.count() == 0) draft.may_be_short("shortest");
  set_bounds(draft, lists);
}

void fill(Draft& draft) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft));
  sometimes_reverse(draft, lists);
  for (const std::string side : {"starts", "stops"}) {
    const Index slot = draft.vary(5, 0, 9);
    draft.output("new_" + side, slot + lists.count());
    draft.moves("new_" + side, lists.count());
    draft.scalar(side + "_slot", slot);
  }
  set_bounds(draft, lists);
  draft.scalar("base", draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(17, -5, 99));
}

void localindex(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  draft.output("ranks", offsets.back());
  sometimes_disorder(draft, offsets);
  set_offsets(draft, offsets);
}

void to_regular_array(Draft& draft) {
  Random& random = draft.random();
  const Integers lengths(draft.size(), draft.vary(3, 0, 5));
  Integers offsets = draw_offsets(draft, lengths, {.limit = draft.highest("offsets") - 99});
  for (const Index i : draw_faults(draft, draft.size())) {
    offsets[i + 1] = random.chance(0.5) ? offsets[i] - 1 : offsets[i + 1] + 1;
  }
  draft.output("size", 1);
  set_counted_offsets(draft, offsets);
}

void flatten_offsets(Draft& draft) {
  Integers outer = draw_offsets(draft, draw_lengths(draft, {.lists = draft.size()}));
  const Index inner_count = outer.back() + 1;
  if (draft.sometimes()) outer = draw_carry(draft, draft.size(), inner_count);
  draft.output("offsets", count_of(outer));
  draft.input("outer", outer);
  draft.scalar("outer_count", count_of(outer));
  draft.input("inner", draw_any_integers(draft, "inner", inner_count));
  draft.moves("inner", std::unique(outer.begin(), outer.end()) - outer.begin());
}

void drop_none_indexes(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index items = offsets.back();
  sometimes_disorder(draft, offsets);
  const bool too_short = draft.recipe().faults > 0;
  draft.output("new_offsets", count_of(offsets));
  draft.input("index", draw_option_index(draft, draw_missing(draft, items), items));
  draft.scalar("index_size", too_short ? offsets.back() - draft.random().between(1, 3) : items);
  set_counted_offsets(draft, offsets);
}

void regular_localindex(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("ranks", grid.cells());
  draft.scalar("size", grid.columns);
  draft.scalar("lists", grid.rows);
}

const Generators entered = {
    {"ListArray_validity", validity, Work::lists},
    {"ListArray_compact_offsets", compact_offsets, Work::lists},
    with_best({"ListArray_broadcast_tooffsets", broadcast_tooffsets, Work::items}, {equal_lengths}),
    {"ListArray_min_range", min_range, Work::lists},
    {"ListArray_fill", fill, Work::lists},
    with_best({"ListArray_localindex", localindex, Work::items}, {equal_lengths}),
    {"ListOffsetArray_toRegularArray", to_regular_array, Work::flat},
    {"ListOffsetArray_flatten_offsets", flatten_offsets, Work::lists},
    {"ListOffsetArray_drop_none_indexes", drop_none_indexes, Work::items, missing_rates},
    {"RegularArray_localindex", regular_localindex, Work::items, {}, Judge::copy, grid_shapes},
};

}  // namespace
}  // namespace serrate::detail::harness
