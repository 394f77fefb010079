#include <cstring>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

void copy_items(Buffer& items, Index to, Index from, Index count) {
  const auto width = static_cast<Index>(catalog::size_of(items.type()));
  if (count > 0) {
    std::memmove(items.data() + to * width, items.data() + from * width, count * width);
  }
}

/// Without empty lists, for each of which awkward's kernel stores an item, here beyond its buffer.
const BestCase none_repeated{"none repeated", {Shape::medium_lists, Shape::long_lists, Shape::one}};

void unique_ranges(Draft& draft) {
  const Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index extent = offsets.back();
  Buffer& items = draw_items(draft, "items", extent);
  const Flags repeats = draw_missing(draft, extent);
  for (Index i = 1; i < extent; ++i) copy_items(items, i, i - 1, repeats[i]);
  draft.moves("items", 2 * extent - count_set(repeats));
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
  draft.output("kept_offsets", count_of(offsets));
}

void unique_offsets(Draft& draft) {
  Integers starts = draw_offsets(draft, draw_lengths(draft), {.limit = none});
  starts.pop_back();
  const Index lists = count_of(starts);
  if (draft.sometimes()) starts = draw_integers(draft, lists, -1, 1);
  Index runs = 0;
  for (Index i = 0; i < lists; ++i) runs += i == 0 || starts[i] != starts[i - 1] ? 1 : 0;
  const Index count = draft.sometimes(0.5) ? draft.vary(0, 1, 2 * runs + 4) : runs + 1;
  const Index surplus = greater(count - runs - 1, 0);
  draft.output("restored", lists + 1 + draft.vary(0, 0, surplus));
  if (surplus > 0) draft.may_be_short("restored");
  draft.scalar("offset_count", count);
  draft.input("offsets", draw_any_integers(draft, "restored", count));
  draft.input("starts", starts);
  draft.scalar("lists", lists);
}

const BestCase early_difference{"early difference"};

/// The work is in the pair that decides, so a benchmark has just two long ranges, usually equal.
void subrange_equal(Draft& draft) {
  Random& random = draft.random();
  Integers sizes = draft.sometimes(0.5) ? draw_lengths(draft) : Integers(2, draft.size() / 2);
  const Index pair = count_of(sizes) - 2;
  if (pair >= 0 && draft.sometimes()) sizes[pair] = sizes[pair + 1] = sizes[random.below(pair + 2)];
  Ranges ranges = draw_ranges(draft, sizes);
  Buffer& items = draw_items(draft, "items", ranges.extent);
  if (draft.variant_has(early_difference.variant)) {
    draft.moves("items", 2);
  } else if (pair >= 0 && sizes[pair] == sizes[pair + 1] && sizes[pair] > 0) {
    copy_items(items, ranges.starts[pair + 1], ranges.starts[pair], sizes[pair]);
    if (draft.sometimes()) {
      const Index at = random.pick({Index{0}, sizes[pair] - 1, random.below(sizes[pair])});
      copy_items(items, ranges.starts[pair] + at, random.below(ranges.extent), 1);
    }
  }
  // Reversed ranges need no items, so any number of them can differ in size.
  const Index reversed = draft.sometimes(0.4) ? random.between(0, draft.size()) : 0;
  for (Index k = 1; k <= reversed; ++k) {
    ranges.starts.push_back(k);
    ranges.stops.push_back(0);
  }
  if (reversed > 0 && draft.sometimes()) ranges.starts.back() = random.between(1, reversed);
  draft.input("starts", ranges.starts);
  draft.input("stops", ranges.stops);
  draft.scalar("length", ranges.count() + (draft.sometimes(0.05) ? 0 : 1));
  draft.output("equal", 1);
}

const Generators entered = {
    with_best({"unique_ranges", unique_ranges, Work::items}, {none_repeated}),
    {"unique_ranges_bool", unique_ranges, Work::items},
    {"unique_offsets", unique_offsets, Work::lists},
    with_best({"NumpyArray_subrange_equal", subrange_equal}, {early_difference}),
    {"NumpyArray_subrange_equal_bool", subrange_equal},
};

}  // namespace
}  // namespace serrate::detail::harness
