#include <utility>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

/// How many items are missing before each of `count` present ones.
Integers draw_shifts(Draft& draft, Index count) {
  if (draft.sometimes()) return draw_any_integers(draft, "shifts", count);
  return draw_each(draft, count, [](Index i, Random& random) { return i / 8 + random.below(2); });
}

void adjust_starts(Draft& draft) {
  const Integers offsets = running_sum(draw_lengths(draft, {.most = 8}));
  const Index lists = count_of(offsets) - 1;
  const Index missing = draft.sometimes() ? INT64_MIN : -1;
  const Integers positions = draw_each(draft, lists, [&](Index list, Random& random) {
    const bool is_empty = offsets[list] == offsets[list + 1];
    return is_empty ? missing : random.between(offsets[list], offsets[list + 1] - 1);
  });
  Integers starts = draft.sometimes() ? draw_any_integers(draft, "starts", lists)
                                      : Integers(offsets.begin(), offsets.end() - 1);
  while (draft.fuzzing() && !starts.empty() && positions[count_of(starts) - 1] < 0) {
    starts.pop_back();
  }
  draft.input("positions", positions);
  draft.scalar("lists", lists);
  draft.input("unused_offsets", Integers{});
  draft.input("starts", starts);
  if (!draft.has("shifts")) return;
  draft.input("shifts", draw_shifts(draft, offsets.back()));
  Index found = 0;
  for (const Index position : positions) found += position >= 0 ? 1 : 0;
  draft.moves("shifts", found);
}

void rearrange_shifted(Draft& draft) {
  Random& random = draft.random();
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index lists = count_of(offsets) - 1;
  const Index extent = offsets.back() + draft.vary(0, 1, 3);
  if (lists > 0 && draft.sometimes()) {
    const Index i = random.below(lists);
    std::swap(offsets[i], offsets[i + 1]);
  }
  Integers ranks;
  Integers parents;
  for (Index list = 0; list < lists; ++list) {
    const Index first = count_of(ranks);
    for (Index rank = 0; rank < offsets[list + 1] - offsets[list]; ++rank) {
      ranks.push_back(rank);
      std::swap(ranks.back(), ranks[first + random.between(0, rank)]);
      parents.push_back(list);
    }
  }
  const Index length = draft.sometimes() ? draft.vary(0, 0, count_of(ranks) + 9) : count_of(ranks);
  while (count_of(ranks) < length) ranks.push_back(random.below(extent));
  parents.resize(length);
  if (draft.sometimes()) parents = draw_carry(draft, length, count_of(offsets));
  draft.input("ranks", ranks);
  draft.input("shifts", draw_shifts(draft, extent));
  draft.scalar("length", length);
  draft.input("offsets", offsets);
  draft.scalar("lists", lists);
  draft.input("parents", parents);
  draft.input("starts", draw_any_integers(draft, "starts", count_of(offsets)));
}

void reduce_mask(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft), {.limit = none});
  if (draft.sometimes()) offsets = draw_any_integers(draft, "offsets", count_of(offsets));
  draft.output("mask", count_of(offsets) - 1);
  draft.input("offsets", offsets);
  draft.scalar("lists", count_of(offsets) - 1);
}

void nextparents(Draft& draft) {
  const Index highest = draft.highest("offsets");
  Integers offsets = draw_offsets(draft, draw_lengths(draft), {.limit = highest});
  const Index items = offsets.back() - offsets.front();
  const Index length = draft.sometimes() ? draft.vary(0, 0, items + 5) : items;
  if (count_of(offsets) > 1 && draft.sometimes(0.1)) offsets.back() = highest;
  draft.output("parents", length);
  draft.input("offsets", offsets);
  draft.scalar("lists", count_of(offsets) - 1);
  draft.scalar("length", length);
}

void regular_nextparents(Draft& draft) {
  const Grid grid = draw_grid(draft);
  draft.output("parents", grid.cells());
  draft.scalar("size", draft.sometimes(0.05) ? -grid.columns : grid.columns);
  draft.scalar("lists", draft.sometimes(0.05) ? -grid.rows : grid.rows);
}

const Generators entered = {
    {"NumpyArray_reduce_adjust_starts_64", adjust_starts, Work::lists},
    {"NumpyArray_reduce_adjust_starts_shifts_64", adjust_starts, Work::lists},
    {"NumpyArray_rearrange_shifted", rearrange_shifted, Work::items},
    {"NumpyArray_reduce_mask_ByteMaskedArray_64", reduce_mask, Work::lists},
    with_best({"ListOffsetArray_reduce_local_nextparents_64", nextparents, Work::items},
              {equal_lengths}),
    {"RegularArray_reduce_local_nextparents_64",
     regular_nextparents,
     Work::items,
     {},
     Judge::copy,
     {Shape::short_lists, Shape::medium_lists, Shape::long_lists, Shape::one}},
};

}  // namespace
}  // namespace serrate::detail::harness
