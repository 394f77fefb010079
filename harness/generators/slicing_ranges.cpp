#include <serrate/harness/generators/list_draws.hpp>
#include <serrate/reference/slicing_ranges.hpp>

namespace serrate::detail::harness {
namespace {

/// One range that needs no division and one that does.
const std::vector<std::string> benchmark_ranges = {"tail", "back by 3"};

struct PythonRange {
  Index start;
  Index stop;
  Index step;
};

/// Sets "start", "stop" and "step".
PythonRange draw_range(Draft& draft) {
  Random& random = draft.random();
  const auto bound = [&] {
    const Index far = random.between(-draft.size(), draft.size());
    return random.pick({none, none, random.between(-4, 4), random.between(-50, 50), far,
                        random.between(-2, 2), draw_extreme(random)});
  };
  PythonRange range =
      draft.variant_has("tail") ? PythonRange{1, none, 1} : PythonRange{none, none, -3};
  if (draft.fuzzing()) {
    const auto step = random.pick<Index>({1, 1, -1, random.between(-9, 9), random.between(-3, 3)});
    range = {bound(), bound(), draft.sometimes(0.1) ? draw_extreme(random) : step};
  }
  draft.scalar("start", range.start);
  draft.scalar("stop", range.stop);
  draft.scalar("step", range.step);
  return range;
}

void carrylength(Draft& draft) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft));
  sometimes_reverse(draft, lists);
  draft.output("total", 1);
  set_bounds(draft, lists);
  draw_range(draft);
}

void range(Draft& draft) {
  Ranges lists = draw_bounds(draft, draw_lengths(draft));
  if (draft.is_signed("starts")) sometimes_reverse(draft, lists);
  const auto [start, stop, step] = draw_range(draft);
  Index total = 0;
  for (Index i = 0; i < lists.count(); ++i) {
    total += reference::list_array::apply_range(lists.size(i), start, stop, step).count;
  }
  draft.output("offsets", lists.count() + 1);
  draft.output("carry", total);
  set_bounds(draft, lists);
}

void counts(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  Integers offsets = draw_offsets(draft, lengths, {.limit = draft.highest("offsets")});
  if (draft.sometimes()) offsets = draw_any_integers(draft, "offsets", count_of(offsets));
  draft.output("total", 1);
  set_offsets(draft, offsets);
  draft.moves("offsets", 2);
}

void spreadadvanced(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  draft.output("new_advanced", offsets.back());
  if (draft.is_signed("offsets")) sometimes_disorder(draft, offsets);
  draft.input("advanced", draw_any_integers(draft, "advanced", count_of(offsets) - 1));
  set_offsets(draft, offsets);
}

const Generators entered = {
    {"ListArray_getitem_next_range_carrylength", carrylength, Work::lists, benchmark_ranges},
    {"ListArray_getitem_next_range", range, Work::items, benchmark_ranges},
    {"ListArray_getitem_next_range_counts", counts, Work::constant, {}, Judge::nothing},
    {"ListArray_getitem_next_range_spreadadvanced", spreadadvanced, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
