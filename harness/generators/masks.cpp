#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets a mask of `length` bytes, and "length". Returns how many are set.
Index set_mask(Draft& draft, std::string_view name, Index length) {
  const Flags clear = draw_missing(draft, length);
  draft.input(name, draw_mask(draft, clear, true));
  draft.scalar("length", length);
  return length - count_set(clear);
}

void mask_of_both(Draft& draft) {
  draft.output("mask", draft.size());
  set_mask(draft, "left", draft.size());
  set_mask(draft, "right", draft.size());
  draft.scalar("negate", Index{draft.sometimes(0.5)});
}

void mask_of_present(Draft& draft) {
  draft.output("mask", draft.size());
  draft.input("index", draw_option_index(draft, draw_missing(draft, draft.size()), draft.size()));
  draft.scalar("length", draft.size());
}

void mask_of_non_empty(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft), {.limit = none});
  sometimes_disorder(draft, offsets);
  draft.output("mask", count_of(offsets) - 1);
  set_offsets(draft, offsets);
}

void positions_or(Draft& draft) {
  draft.output("positions", draft.size());
  set_mask(draft, "mask", draft.size());
  draft.scalar("fallback", draft.sometimes() ? draw_extreme(draft.random()) : draft.size());
}

void ranks_of_set(Draft& draft) {
  draft.output("ranks", draft.size());
  set_mask(draft, "mask", draft.size());
}

void mask_lists(Draft& draft) {
  Random& random = draft.random();
  Integers offsets = running_sum(draw_lengths(draft));
  const Index length = offsets.back();
  if (draft.sometimes()) offsets.clear();
  for (const Index i : draw_faults(draft, count_of(offsets))) {
    offsets[i] = random.pick({Index{-1}, offsets[i] + 1, length + 1});
  }
  draft.output("positions", set_mask(draft, "mask", length));
  draft.output("new_offsets", greater(count_of(offsets), 1));
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
}

void keep_items(Draft& draft) {
  draft.output("out", set_mask(draft, "mask", draft.size()));
  draft.input("items", draw_any_integers(draft, "items", draft.size()));
}

void offsets_of_kept(Draft& draft) {
  Integers offsets = running_sum(draw_lengths(draft));
  set_mask(draft, "mask", offsets.back());
  while (draft.sometimes()) {
    offsets[draft.random().below(count_of(offsets))] = draw_extreme(draft.random());
  }
  draft.output("new_offsets", count_of(offsets));
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
}

const Generators entered = {
    {"mask_of_both", mask_of_both},
    {"mask_of_present", mask_of_present},
    {"mask_of_non_empty", mask_of_non_empty, Work::lists},
    {"positions_or", positions_or},
    {"ranks_of_set", ranks_of_set, Work::flat, missing_rates},
    {"mask_lists", mask_lists, Work::items, missing_rates},
    {"keep_items", keep_items, Work::flat, missing_rates},
    {"offsets_of_kept", offsets_of_kept, Work::items, missing_rates},
};

}  // namespace
}  // namespace serrate::detail::harness
