#include <serrate/harness/generators/option_index.hpp>

namespace serrate::detail::harness {
namespace {

/// A scalar that a kernel only computes with.
Index draw_operand(Draft& draft, Index usual) {
  return draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(usual, -5, 100);
}

void localindex(Draft& draft) {
  draft.output("index", draft.size());
  draft.scalar("length", draft.size());
}

void rpad_and_clip_axis0(Draft& draft) {
  draft.output("index", draft.size());
  draft.scalar("target", draft.size());
  draft.scalar("length", draft.vary(draft.size() / 2, 0, draft.size() * 3 / 2 + 1));
}

void rpad_and_clip_axis1(Draft& draft) {
  draft.output("starts", draft.size());
  draft.output("stops", draft.size());
  draft.scalar("target", draw_operand(draft, 3));
  draft.scalar("lists", draft.size());
}

void nones_as_index(Draft& draft) {
  draft.input("index", draw_option_index(draft, draw_missing(draft, draft.size()), draft.size()));
  draft.scalar("length", draft.size());
  if (draft.fuzzing()) return;
  if (draft.variant_has(none_missing.variant)) return draft.moves("index", draft.size());
  const Index percent = draft.variant_has("10%") ? 10 : 50;
  draft.moves("index", draft.size() + draft.size() * percent / 100);
}

void fill(Draft& draft) {
  const Index start = draft.vary(0, 0, 9);
  if (draft.has("index")) draft.input("index", draw_index(draft, "index", draft.size()).items);
  draft.output("merged", start + draft.size());
  draft.scalar("start", start);
  draft.scalar("length", draft.size());
  draft.scalar("base", draw_operand(draft, 1000));
}

void numnull_unique(Draft& draft) {
  draft.output("index", draft.size() + 1);
  draft.scalar("length", draft.size());
}

void reduce_next_fix_offsets(Draft& draft) {
  draft.output("offsets", draft.size() + 1);
  draft.input("starts", draw_any_integers(draft, "starts", draft.size()));
  draft.scalar("lists", draft.size());
  draft.scalar("last_stop", draw_operand(draft, 1000));
}

void rpad_and_clip_mask_axis1(Draft& draft) {
  draft.output("index", draft.size());
  draft.input("mask", draw_mask(draft, draw_missing(draft, draft.size())));
  draft.scalar("length", draft.size());
}

const Generators entered = {
    {"localindex", localindex},
    {"index_rpad_and_clip_axis0", rpad_and_clip_axis0},
    {"index_rpad_and_clip_axis1", rpad_and_clip_axis1},
    {"Index_nones_as_index", nones_as_index, Work::flat, missing_rates},
    {"IndexedArray_fill_count", fill},
    {"IndexedArray_fill", fill, Work::flat, missing_rates},
    {"IndexedArray_numnull_unique_64", numnull_unique},
    {"IndexedArray_reduce_next_fix_offsets_64", reduce_next_fix_offsets},
    {"IndexedOptionArray_rpad_and_clip_mask_axis1", rpad_and_clip_mask_axis1, Work::flat,
     missing_rates},
};

}  // namespace
}  // namespace serrate::detail::harness
