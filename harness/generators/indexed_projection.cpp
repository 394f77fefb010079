#include <serrate/harness/generators/option_index.hpp>

namespace serrate::detail::harness {
namespace {

/// Plants items beyond the index's extent and, if `negatives`, below 0.
void spoil(Draft& draft, std::string_view name, OptionIndex& index, bool negatives = false) {
  Random& random = draft.random();
  for (const Index i : draw_faults(draft, count_of(index.items))) {
    index.items[i] = negatives && draft.is_signed(name) && random.chance(0.5)
                         ? -random.between(1, 3)
                         : draw_beyond(random, index.extent, draft.highest(name));
  }
}

OptionIndex draw_full_index(Draft& draft) {
  const Index extent = draft.sometimes() ? draft.highest("index") : draft.size() + 1;
  return {draw_carry(draft, draft.size(), extent), extent};
}

void set_index(Draft& draft, const OptionIndex& index) {
  draft.input("index", index.items);
  draft.scalar("length", count_of(index.items));
  if (draft.has("content_size")) draft.scalar("content_size", index.extent);
}

void numnull(Draft& draft) {
  set_index(draft, draw_index(draft, "index", draft.size()));
  if (draft.has("flags")) draft.output("flags", draft.size());
  draft.output("count", 1);
}

void validity(Draft& draft) {
  const bool is_option = !draft.sometimes(0.5);
  OptionIndex index = is_option ? draw_index(draft, "index", draft.size()) : draw_full_index(draft);
  spoil(draft, "index", index, true);
  set_index(draft, index);
  draft.scalar("is_option", is_option);
}

void getitem_nextcarry(Draft& draft) {
  OptionIndex index = draw_full_index(draft);
  spoil(draft, "index", index, true);
  set_index(draft, index);
  draft.output("carry", draft.size());
}

void project(Draft& draft) {
  OptionIndex index = draw_index(draft, "index", draft.size());
  spoil(draft, "index", index);
  if (draft.recipe().faults > 0 && draft.sometimes(0.05)) index.extent = -1;
  set_index(draft, index);
  draft.output("carry", index.present());
  if (draft.has("next_index")) draft.output("next_index", draft.size());
}

void simplify(Draft& draft) {
  const Index inner_length = draft.vary(draft.size() + 1, 1, 2 * draft.size() + 1);
  OptionIndex outer = draw_index(draft, "outer", draft.size(), inner_length);
  spoil(draft, "outer", outer);
  draft.output("composed", draft.size());
  draft.input("outer", outer.items);
  draft.scalar("outer_length", draft.size());
  draft.input("inner", draw_index(draft, "inner", inner_length).items);
  draft.moves("inner", outer.present());
  draft.scalar("inner_length", inner_length);
}

void overlay_mask(Draft& draft) {
  set_index(draft, draw_index(draft, "index", draft.size()));
  draft.input("mask", draw_mask(draft, draw_missing(draft, draft.size())));
  draft.output("masked", draft.size());
}

void flatten_none2empty(Draft& draft) {
  const Index lists = draft.vary(draft.size() + 1, 1, 2 * draft.size() + 1);
  OptionIndex index = draw_index(draft, "index", draft.size(), lists);
  spoil(draft, "index", index);
  set_index(draft, index);
  draft.input("offsets", draft.sometimes()
                             ? draw_any_integers(draft, "offsets", lists + 1)
                             : draw_offsets(draft, draw_integers(draft, lists, 0, 6)));
  draft.moves("offsets", lesser(2 * index.present(), lists + 1));
  draft.scalar("offsets_length", lists + 1);
  draft.output("next_offsets", draft.size() + 1);
}

const std::vector<std::string> gathers = {"10%", "50%", "10% shuffled"};

const Generators entered = {
    {"IndexedArray_numnull", numnull, Work::flat, missing_rates},
    {"IndexedArray_numnull_parents", numnull, Work::flat, missing_rates},
    {"IndexedArray_validity", validity, Work::flat, missing_rates},
    {"IndexedArray_getitem_nextcarry", getitem_nextcarry},
    {"IndexedArray_flatten_nextcarry", project, Work::flat, missing_rates},
    {"IndexedArray_getitem_nextcarry_outindex", project, Work::flat, missing_rates},
    {"IndexedArray_simplify", simplify, Work::flat, gathers},
    {"IndexedArray_overlay_mask", overlay_mask, Work::flat, missing_rates},
    {"IndexedArray_flatten_none2empty", flatten_none2empty, Work::flat, gathers},
};

}  // namespace
}  // namespace serrate::detail::harness
