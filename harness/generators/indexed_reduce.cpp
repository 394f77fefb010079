#include <serrate/harness/generators/option_index.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets `offsets` and `lists`. Fuzzing leaves the offsets out where there are no lists.
Integers set_lists(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const bool omitted = offsets.size() == 1 && draft.sometimes();
  draft.input("offsets", omitted ? Integers{} : offsets);
  draft.scalar("lists", count_of(offsets) - 1);
  return offsets;
}

/// Sets `index`, which fuzzing continues after the lists, and counts the lists' present items.
Index set_index(Draft& draft, const Integers& offsets) {
  const OptionIndex index = draw_index(draft, "index", offsets.back() + draft.vary(0, 0, 3));
  draft.input("index", index.items);
  return index.present(offsets.front(), offsets.back());
}

void reduce_next(Draft& draft) {
  const Integers offsets = set_lists(draft);
  draft.output("carry", set_index(draft, offsets));
  draft.output("next_offsets", count_of(offsets));
  draft.output("next_index", offsets.back());
}

void nextshifts(Draft& draft) {
  const OptionIndex index = draw_index(draft, "index", draft.size());
  draft.output("next_shifts", index.present());
  draft.input("index", index.items);
  draft.scalar("length", draft.size());
  if (!draft.has("shifts")) return;
  draft.input("shifts", draw_any_integers(draft, "shifts", draft.size()));
  draft.moves("shifts", index.present());
}

void index_of_nulls(Draft& draft) {
  const Integers offsets = set_lists(draft);
  const Index lists = count_of(offsets) - 1;
  const Index nulls = offsets.back() - offsets.front() - set_index(draft, offsets);
  draft.output("nulls", nulls);
  draft.input("starts", draft.sometimes() ? draw_any_integers(draft, "starts", lists) : offsets);
  draft.moves("starts", lesser(lists, nulls));
}

void local_preparenext(Draft& draft) {
  const Integers offsets = set_lists(draft);
  const Index lists = count_of(offsets) - 1;
  const Flags missing = draw_missing(draft, offsets.back());
  const Index surplus = draft.sometimes() ? 2 : 0;
  const Integers survivors = draw_each(draft, lists, [&](Index list, Random& random) {
    return std::count(missing.begin() + offsets[list], missing.begin() + offsets[list + 1], 0) +
           random.between(-surplus, surplus);
  });
  draft.output("carry", offsets.back());
  draft.input("starts", Integers{});
  draft.input("next_offsets", draft.sometimes(0.1)
                                  ? draw_any_integers(draft, "next_offsets", lists + 1)
                                  : running_sum(survivors, draft.vary(0, 0, 5)));
}

const Generators entered = {
    {"IndexedArray_reduce_next_64", reduce_next, Work::items, missing_rates},
    {"IndexedArray_reduce_next_nonlocal_nextshifts_64", nextshifts, Work::flat, missing_rates},
    {"IndexedArray_reduce_next_nonlocal_nextshifts_fromshifts_64", nextshifts, Work::flat,
     missing_rates},
    {"IndexedArray_index_of_nulls", index_of_nulls, Work::items, missing_rates},
    {"IndexedArray_local_preparenext_64", local_preparenext, Work::items, missing_rates},
};

}  // namespace
}  // namespace serrate::detail::harness
