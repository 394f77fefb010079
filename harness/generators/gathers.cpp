#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

void copy_items(Draft& draft) {
  draft.output("out", draft.size());
  draw_items(draft, "items", draft.size());
  draft.scalar("length", draft.size());
}

/// Moves some positions outside `extent` items, to either side.
void sometimes_stray(Draft& draft, Integers& index, Index extent) {
  Random& random = draft.random();
  const double rate = draft.sometimes(0.5) ? random.unit() : 0;
  for (Index& position : index) {
    if (extent > 0 && (rate == 0 || !random.chance(rate))) continue;
    const Index beyond = draw_beyond(random, extent);
    position = random.pick({beyond, Index{-1}, -1 - beyond});
  }
}

void gather(Draft& draft) {
  const bool zero_outside = draft.sometimes(0.5);
  const Index extent = draft.vary(draft.size(), zero_outside ? 0 : 1, 2 * draft.size() + 1);
  const Index shift = draft.sometimes(0.5) ? extent : 0;
  Integers index = draw_carry(draft, draft.size(), greater(extent, 1));
  for (Index& position : index) position -= draft.sometimes(0.5) ? shift : 0;
  if (zero_outside) sometimes_stray(draft, index, extent);
  draft.output("out", draft.size());
  draft.input("items", draw_any_integers(draft, "items", extent));
  if (zero_outside) draft.may_be_short("items");
  draft.input("index", index);
  draft.scalar("length", draft.size());
  draft.scalar("shift", shift);
  draft.scalar("zero_outside", Index{zero_outside});
}

void gather_joined(Draft& draft) {
  const Index left_size = draft.vary(draft.size() / 2, 0, draft.size());
  const Index right_size = draft.vary(draft.size() - left_size, 0, draft.size());
  Integers index = draw_carry(draft, draft.size(), greater(left_size + right_size, 1));
  sometimes_stray(draft, index, left_size + right_size);
  draft.output("out", draft.size());
  draw_items(draft, "left", left_size);
  draft.scalar("left_size", left_size);
  draw_items(draft, "right", right_size);
  draft.scalar("right_size", right_size);
  draft.input("index", index);
  draft.scalar("length", draft.size());
}

void join_items(Draft& draft) {
  Integers rights = draw_lengths(draft);
  const Index lists = count_of(rights);
  draft.output("out", total_of(rights));
  draft.input("new_offsets", draw_offsets(draft, rights));
  const Integers lefts = draw_each(
      draft, lists, [&](Index i, Random& random) { return random.between(0, rights[i]); });
  for (Index i = 0; i < lists; ++i) rights[i] -= lefts[i];
  const Integers left_offsets = draw_offsets(draft, lefts);
  draw_items(draft, "left", left_offsets.back());
  draft.input("left_offsets", left_offsets);
  const Integers right_offsets = draw_offsets(draft, rights);
  draw_items(draft, "right", right_offsets.back());
  draft.input("right_offsets", right_offsets);
  draft.scalar("lists", lists);
}

void choose(Draft& draft) {
  draft.output("out", draft.size());
  draft.input("mask", draw_mask(draft, draw_missing(draft, draft.size())));
  draw_items(draft, "if_set", draft.size());
  draw_items(draft, "if_clear", draft.size());
  draft.scalar("length", draft.size());
}

const Generators entered = {
    {"copy_items", copy_items},
    {"gather", gather, Work::flat, carry_orders},
    {"gather_joined", gather_joined, Work::flat, carry_orders},
    {"join_items", join_items, Work::items},
    {"choose", choose},
};

}  // namespace
}  // namespace serrate::detail::harness
