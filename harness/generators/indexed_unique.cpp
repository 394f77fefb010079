#include <serrate/harness/generators/option_index.hpp>

namespace serrate::detail::harness {
namespace {

void ranges(Draft& draft) {
  Ranges lists = draw_ranges(draft, draw_lengths(draft));
  const OptionIndex index = draw_index(draft, "index", lists.extent);
  const bool some_reversed = draft.sometimes();
  Index present = 0;
  for (Index i = 0; i < lists.count(); ++i) {
    if (some_reversed && draft.sometimes(0.1)) lists.reverse(i, draft.random());
    if (lists.starts[i] < lists.stops[i]) present += index.present(lists.starts[i], lists.stops[i]);
  }
  draft.input("index", index.items);
  draft.input("starts", lists.starts);
  draft.input("stops", lists.stops);
  draft.scalar("lists", lists.count());
  if (draft.has("carry")) return draft.output("carry", present);
  draft.output("next_starts", lists.count());
  draft.output("next_stops", lists.count());
  draft.output("total", 1);
}

void unique_next_index_and_offsets(Draft& draft) {
  Integers lengths = draw_lengths(draft);
  const Index lists = count_of(lengths);
  const Index items = total_of(lengths);
  if (lists > 0 && draft.sometimes()) lengths[draft.random().below(lists)] = -2;
  const Flags missing = draw_missing(draft, draft.sometimes() ? items : items + lists);
  Integers flags(missing.begin(), missing.end());
  if (!flags.empty() && draft.sometimes()) flags[draft.random().below(count_of(flags))] = 2;
  Index slots = 0;
  for (const Index length : lengths) {
    slots += greater(length, 0);
    if (slots < count_of(flags) && flags[slots] == 1) ++slots;
  }
  draft.output("index", greater(slots, 1));
  draft.output("next_offsets", lists + 1);
  draft.input("offsets", running_sum(lengths, draft.vary(0, 0, 5)));
  draft.input("flags", flags, Fit::exact);
  draft.may_be_short("flags");
  draft.moves("flags", lists);
  draft.scalar("lists", lists);
}

const Generators entered = {
    {"IndexedArray_ranges_next_64", ranges, Work::items, missing_rates},
    {"IndexedArray_ranges_carry_next_64", ranges, Work::items, missing_rates},
    {"IndexedArray_unique_next_index_and_offsets_64",
     unique_next_index_and_offsets,
     Work::items,
     {"10%"},
     Judge::nothing},
};

}  // namespace
}  // namespace serrate::detail::harness
