#include <algorithm>

#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

void numvalid(Draft& draft) {
  Random& random = draft.random();
  Ranges slices = draw_ranges(draft, draw_lengths(draft));
  for (const Index i : draw_faults(draft, slices.count())) {
    if (random.chance(0.5)) {
      slices.reverse(i, random);
    } else {
      overrun(slices, i, random);
    }
  }
  draft.output("total", 1);
  set_bounds(draft, slices, "slice_");
  draft.input("index", draw_option_index(draft, draw_missing(draft, slices.extent), 1000));
  draft.scalar("index_size", slices.extent);
}

/// How many of the items from `begin` up to `end` are not missing.
Index count_present(const Flags& missing, Index begin, Index end) {
  return begin < end ? std::count(missing.begin() + begin, missing.begin() + end, 0) : 0;
}

void shrink(Draft& draft) {
  Ranges slices = draw_ranges(draft, draw_lengths(draft));
  sometimes_reverse(draft, slices);
  const Flags missing = draw_missing(draft, slices.extent);
  Index present = 0;
  for (Index i = 0; i < slices.count(); ++i) {
    present += count_present(missing, slices.starts[i], slices.stops[i]);
  }
  draft.output("carry", present);
  draft.output("small_offsets", slices.count() + 1);
  draft.output("large_offsets", slices.count() + 1);
  set_bounds(draft, slices, "slice_");
  draft.input("index", draw_option_index(draft, missing, 1000));
}

void boolmask(Draft& draft) {
  Random& random = draft.random();
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Flags dropped = draw_missing(draft, offsets.back());
  Index selected = count_present(dropped, offsets.front(), offsets.back());
  if (draft.recipe().faults > 0 && random.chance(0.6)) {
    selected = random.pick({selected - 1, selected + 1, random.below(2 * selected)});
  }
  if (draft.sometimes(0.6)) {
    for (const Index i : draw_faults(draft, count_of(offsets) - 1)) {
      offsets[i + 1] = offsets[i] - random.between(1, 3);
    }
  }
  draft.output("new_offsets", count_of(offsets));
  draft.output("ranks", greater(selected, 0));
  draft.input("mask", draw_mask(draft, dropped, true));
  set_offsets(draft, offsets);
  draft.scalar("rank_count", selected);
}

const Generators entered = {
    {"ListArray_getitem_jagged_numvalid", numvalid, Work::items, missing_rates},
    {"ListArray_getitem_jagged_shrink", shrink, Work::items, missing_rates},
    with_best({"ListOffsetArray_getitem_boolmask", boolmask, Work::items, missing_rates},
              {BestCase{"99% dropped"}}),
};

}  // namespace
}  // namespace serrate::detail::harness
