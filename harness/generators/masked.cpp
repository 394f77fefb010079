#include <algorithm>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

bool set_switch(Draft& draft, std::string_view name) {
  const bool value = !draft.sometimes(0.5);
  draft.scalar(name, value);
  return value;
}

/// Sets `mask` and `valid_when`, and returns which items are missing.
Flags set_mask(Draft& draft, Index length) {
  Flags missing = draw_missing(draft, length);
  draft.input("mask", draw_mask(draft, missing, set_switch(draft, "valid_when")));
  if (draft.has("length")) draft.scalar("length", length);
  return missing;
}

/// The same for the recipe's size; returns how many items are present.
Index set_mask(Draft& draft) { return draft.size() - count_set(set_mask(draft, draft.size())); }

void unpack_bits(Draft& draft) {
  const Index bytes = divide_up(draft.size(), 8);
  const Flags missing = draw_missing(draft, 8 * bytes);
  draft.input("bits", draw_each(draft, bytes, [&](Index byte, Random& /*random*/) {
                Index bits = 0;
                for (int k = 0; k < 8; ++k) bits |= Index{missing[8 * byte + k] == 0} << k;
                return bits;
              }));
  draft.output(draft.has("mask") ? "mask" : "index", 8 * bytes);
  draft.scalar("bytes", bytes);
  set_switch(draft, "valid_when");
  set_switch(draft, "lsb_order");
}

void numnull(Draft& draft) {
  set_mask(draft);
  draft.output("count", 1);
}

void to_indexed_option_array(Draft& draft) {
  set_mask(draft);
  draft.output("index", draft.size());
}

void overlay_mask(Draft& draft) {
  set_mask(draft);
  draft.input("overlay", draw_mask(draft, draw_missing(draft, draft.size())));
  draft.output("combined", draft.size());
}

void getitem_nextcarry(Draft& draft) {
  draft.output("carry", set_mask(draft));
  if (draft.has("next_index")) draft.output("next_index", draft.size());
}

void reduce_next(Draft& draft) {
  const Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Flags missing = set_mask(draft, offsets.back() + draft.vary(0, 0, 3));
  draft.output("carry",
               std::count(missing.begin() + offsets.front(), missing.begin() + offsets.back(), 0));
  draft.output("next_offsets", count_of(offsets));
  draft.output("next_index", offsets.back());
  draft.input("offsets", offsets.size() == 1 && draft.sometimes() ? Integers{} : offsets);
  draft.scalar("lists", count_of(offsets) - 1);
}

void nextshifts(Draft& draft) {
  const Index present = set_mask(draft);
  draft.output("next_shifts", present);
  if (!draft.has("shifts")) return;
  draft.input("shifts", draw_any_integers(draft, "shifts", draft.size()));
  draft.moves("shifts", present);
}

const Generators entered = {
    {"BitMaskedArray_to_ByteMaskedArray", unpack_bits, Work::flat, missing_rates},
    {"BitMaskedArray_to_IndexedOptionArray", unpack_bits, Work::flat, missing_rates},
    {"ByteMaskedArray_numnull", numnull, Work::flat, missing_rates},
    {"ByteMaskedArray_toIndexedOptionArray", to_indexed_option_array, Work::flat, missing_rates},
    {"ByteMaskedArray_overlay_mask", overlay_mask, Work::flat, missing_rates},
    {"ByteMaskedArray_getitem_nextcarry", getitem_nextcarry, Work::flat, missing_rates},
    {"ByteMaskedArray_getitem_nextcarry_outindex", getitem_nextcarry, Work::flat, missing_rates},
    {"ByteMaskedArray_reduce_next_64", reduce_next, Work::items, missing_rates},
    {"ByteMaskedArray_reduce_next_nonlocal_nextshifts_64", nextshifts, Work::flat, missing_rates},
    {"ByteMaskedArray_reduce_next_nonlocal_nextshifts_fromshifts_64", nextshifts, Work::flat,
     missing_rates},
};

}  // namespace
}  // namespace serrate::detail::harness
