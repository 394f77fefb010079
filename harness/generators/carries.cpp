#include <cmath>

#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets offsets of these lengths, whose items no buffer holds.
void set_lists(Draft& draft, std::string_view name, const Integers& lengths) {
  draft.input(name, draw_offsets(draft, lengths, {.limit = draft.highest(name)}));
}

/// As `set_lists`, but some may be reversed, or so long that the sums of their sizes overflow.
void set_any_lists(Draft& draft, std::string_view name, const Integers& lengths) {
  Integers offsets = draw_offsets(draft, lengths, {.limit = draft.highest(name)});
  while (draft.sometimes(0.3)) {
    offsets[draft.random().below(count_of(offsets))] =
        draw_extreme(draft.random(), draft.type(name));
  }
  draft.input(name, offsets);
}

void carry_of_ranks(Draft& draft) {
  Random& random = draft.random();
  const Integers lengths = draw_lengths(draft);
  const Index lists = count_of(lengths);
  Flags masked = draw_missing(draft, lists);
  for (Index i = 0; i < lists; ++i) masked[i] |= lengths[i] == 0 ? 1U : 0U;
  Integers index = draw_each(draft, lists, [&](Index i, Random& own) {
    return masked[i] != 0 ? draw_bad_index(own, lengths[i])
                          : own.between(-lengths[i], lengths[i] - 1);
  });
  for (const Index i : draw_faults(draft, lists)) {
    masked[i] = 0;
    index[i] = draw_bad_index(random, lengths[i]);
  }
  draft.output("carry", lists);
  set_lists(draft, "offsets", lengths);
  draft.input("index", index);
  draft.input("mask", draw_mask(draft, masked, true));
  draft.scalar("lists", lists);
}

void carry_of_firsts(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  draft.output("carry", count_of(lengths));
  draft.input("offsets", draw_offsets(draft, lengths, {.limit = INT32_MAX}));
  draft.scalar("lists", count_of(lengths));
}

void carry_of_items(Draft& draft) {
  Integers lengths = draw_lengths(draft);
  const Index length = count_of(lengths);
  const Integers picks = draw_carry(draft, length, length);
  for (const Index list : picks) lengths[list] = greater(lengths[list], 1);
  Integers ranks = draw_each(draft, length, [&](Index i, Random& random) {
    return random.between(-lengths[picks[i]], lengths[picks[i]] - 1);
  });
  for (const Index i : draw_faults(draft, length)) {
    ranks[i] = draw_bad_index(draft.random(), lengths[picks[i]]);
  }
  draft.output("carry", length);
  set_lists(draft, "offsets", lengths);
  draft.input("picks", picks);
  draft.input("ranks", ranks);
  draft.scalar("length", length);
}

/// Sets "picks" and "length", and returns the picks. Only fuzzing has missing ones.
Integers set_picks(Draft& draft, Index lists, Index length) {
  const Flags missing = draft.sometimes(0.5) ? draw_missing(draft, length) : Flags(length);
  Integers picks = draw_option_index(draft, missing, lists);
  draft.input("picks", picks);
  draft.scalar("length", length);
  return picks;
}

void offsets_of_picks(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  const Index length = draft.vary(draft.size(), 0, 2 * draft.size());
  draft.output("new_offsets", length + 1);
  set_any_lists(draft, "offsets", lengths);
  set_picks(draft, count_of(lengths), length);
}

void carry_of_picks(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  // The lists that are picked get the lengths, so that repeated picks cannot multiply the items.
  const Index lists = count_of(lengths);
  Integers picks = set_picks(draft, lists, lists);
  Integers sizes(lists, none);
  for (Index i = 0; i < lists; ++i) {
    if (picks[i] >= 0) sizes[picks[i]] = lesser(sizes[picks[i]], lengths[i]);
  }
  for (Index& size : sizes) size = size == none ? 1 : size;
  for (Index& pick : picks) pick = pick < 0 ? 0 : sizes[pick];
  draft.output("carry", total_of(picks));
  draft.input("new_offsets", draw_offsets(draft, picks, {.limit = none}));
  set_lists(draft, "offsets", sizes);
}

void offsets_of_cross(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  const Index lists = count_of(lengths);
  draft.output("new_offsets", lists + 1);
  set_any_lists(draft, "left", lengths);
  set_any_lists(draft, "right", draw_lengths(draft, {.lists = lists}));
  draft.scalar("lists", lists);
}

/// The recipe's lengths are about those of the lists of pairs.
void carries_of_cross(Draft& draft) {
  Integers pairs = draw_lengths(draft);
  const Index lists = count_of(pairs);
  Integers rows(lists);
  Integers columns(lists);
  for (Index i = 0; i < lists; ++i) {
    rows[i] = draft.vary(static_cast<Index>(std::sqrt(pairs[i])), 0, pairs[i] + 1);
    columns[i] = pairs[i] / greater(rows[i], 1);
    pairs[i] = rows[i] * columns[i];
  }
  draft.output("left_carry", total_of(pairs));
  draft.output("right_carry", total_of(pairs));
  draft.input("new_offsets", draw_offsets(draft, pairs, {.limit = none}));
  set_lists(draft, "left", rows);
  set_lists(draft, "right", columns);
  draft.scalar("lists", lists);
}

void join_lists(Draft& draft) {
  Integers rights = draw_lengths(draft);
  const Index lists = count_of(rights);
  draft.output("new_offsets", lists + 1);
  draft.output("carry", total_of(rights));
  const Integers lefts = draw_each(
      draft, lists, [&](Index i, Random& random) { return random.between(0, rights[i]); });
  for (Index i = 0; i < lists; ++i) rights[i] -= lefts[i];
  const Integers left = draw_offsets(draft, lefts, {.limit = INT32_MAX});
  draft.input("left", left);
  draft.input("right", draw_offsets(draft, rights, {.limit = INT32_MAX}));
  draft.scalar("lists", lists);
  draft.scalar("left_size", left.back() + draft.vary(0, 0, 3));
}

const Generators entered = {
    {"carry_of_ranks", carry_of_ranks, Work::lists},
    {"carry_of_firsts", carry_of_firsts, Work::lists},
    {"carry_of_items", carry_of_items, Work::lists, carry_orders},
    {"offsets_of_picks", offsets_of_picks, Work::lists, carry_orders},
    {"carry_of_picks", carry_of_picks, Work::items},
    {"offsets_of_cross", offsets_of_cross, Work::lists},
    {"carries_of_cross", carries_of_cross, Work::items},
    {"join_lists", join_lists, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
