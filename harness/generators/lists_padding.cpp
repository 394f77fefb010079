#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// A target that at most doubles the items, plus a few for each list. A benchmark's is just above
/// the mean length.
Index draw_target(Draft& draft, const Integers& lengths) {
  const Index mean = total_of(lengths) / greater(count_of(lengths), 1);
  return draft.vary(mean + 1, -1, mean + 3);
}

/// A target for the kernels that only count, which may take totals beyond any type.
Index draw_any_target(Draft& draft) {
  return draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(4, -2, 50);
}

Index padded_total(const Ranges& lists, Index target) {
  Index total = 0;
  for (Index i = 0; i < lists.count(); ++i) total += greater(greater(lists.size(i), target), 0);
  return total;
}

Integers draw_any_offsets(Draft& draft, const Integers& lengths) {
  return draw_offsets(draft, lengths, {.limit = draft.highest("offsets")});
}

void list_length(Draft& draft) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft));
  sometimes_reverse(draft, lists);
  draft.output("total", 1);
  set_bounds(draft, lists);
  draft.scalar("target", draw_any_target(draft));
}

void list_pad(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  Ranges lists = draw_bounds(draft, lengths);
  if (draft.is_signed("starts")) sometimes_reverse(draft, lists);
  const Index target = draw_target(draft, lengths);
  draft.output("index", padded_total(lists, target));
  draft.output("new_starts", lists.count());
  draft.output("new_stops", lists.count());
  set_bounds(draft, lists);
  draft.scalar("target", target);
}

void offset_length(Draft& draft) {
  Integers offsets = draw_any_offsets(draft, draw_lengths(draft));
  // Totals must fit their type, which rules out huge targets and reversed unsigned lists.
  const bool narrow = draft.highest("offsets") < INT64_MAX;
  if (draft.is_signed("offsets")) sometimes_disorder(draft, offsets, offsets.front());
  draft.output("new_offsets", count_of(offsets));
  draft.output("total", 1);
  set_offsets(draft, offsets);
  draft.scalar("target", narrow ? draft.vary(4, -2, 50) : draw_any_target(draft));
}

void offset_pad(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  Integers offsets = draw_any_offsets(draft, lengths);
  if (draft.is_signed("offsets")) sometimes_disorder(draft, offsets, offsets.front());
  const Index target = draw_target(draft, lengths);
  const Ranges lists{{offsets.begin(), offsets.end() - 1}, {offsets.begin() + 1, offsets.end()}};
  draft.output("index", padded_total(lists, target));
  set_offsets(draft, offsets);
  draft.scalar("target", target);
}

void offset_clip(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  Integers offsets = draw_any_offsets(draft, lengths);
  sometimes_disorder(draft, offsets);
  const Index target = greater(draw_target(draft, lengths), 0);
  draft.output("index", count_of(lengths) * target);
  set_offsets(draft, offsets);
  draft.scalar("target", target);
}

void regular_clip(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("index", grid.cells());
  draft.scalar("target", grid.columns);
  draft.scalar("size", draft.vary(grid.columns * 2 / 3, 0, 2 * grid.columns));
  draft.scalar("lists", grid.rows);
}

const Generators entered = {
    {"ListArray_rpad_and_clip_length_axis1", list_length, Work::lists},
    {"ListArray_rpad_axis1", list_pad, Work::items},
    {"ListOffsetArray_rpad_length_axis1", offset_length, Work::lists},
    {"ListOffsetArray_rpad_axis1", offset_pad, Work::items},
    with_best({"ListOffsetArray_rpad_and_clip_axis1", offset_clip, Work::items}, {equal_lengths}),
    {"RegularArray_rpad_and_clip_axis1", regular_clip, Work::items, {}, Judge::copy, grid_shapes},
};

}  // namespace
}  // namespace serrate::detail::harness
