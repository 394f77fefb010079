#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {
namespace {

void progression(Draft& draft) {
  draft.output("out", draft.size());
  draft.scalar("length", draft.size());
  for (const std::string_view name : {"first", "step"}) {
    draft.scalar(name, draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(3, -5, 9));
  }
}

void shift_positions(Draft& draft) {
  draft.output("out", draft.size());
  draft.input("positions", draw_any_integers(draft, "positions", draft.size()));
  draft.scalar("length", draft.size());
  draft.scalar("shift", draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(3, -9, 9));
}

void check_offsets(Draft& draft) {
  Random& random = draft.random();
  Integers offsets =
      draw_offsets(draft, draw_lengths(draft), {.limit = draft.highest("offsets") - 9});
  const Index content_size = offsets.back() + draft.vary(0, 0, 2);
  for (const Index i : draw_faults(draft, count_of(offsets))) {
    offsets[i] = random.pick({Index{-1}, offsets[i] - 1, content_size + 1});
  }
  set_offsets(draft, offsets);
  draft.scalar("content_size", content_size);
}

void check_equal(Draft& draft) {
  const Index limit = lesser(draft.highest("left"), draft.highest("right"));
  const Integers left = draw_offsets(draft, draw_lengths(draft), {.limit = limit});
  Integers right = left;
  for (const Index i : draw_faults(draft, count_of(right))) {
    right[i] ^= Index{1} << draft.random().pick<Index>({0, 31, 32});
  }
  draft.input("left", left);
  draft.input("right", right);
  draft.scalar("length", count_of(left));
}

void offsets_of_counts(Draft& draft) {
  Random& random = draft.random();
  Integers counts = draw_lengths(draft);
  while (!counts.empty() && draft.sometimes(0.4)) {
    counts[random.below(count_of(counts))] = draft.highest("counts") >> random.below(3);
  }
  for (const Index i : draw_faults(draft, count_of(counts))) {
    counts[i] = random.pick({Index{-1}, draft.lowest("counts")});
  }
  draft.output("total", 1);
  draft.output("offsets", count_of(counts) + 1);
  draft.input("counts", counts);
  draft.scalar("lists", count_of(counts));
}

void repeat(Draft& draft) {
  const Integers lengths = draw_lengths(draft);
  const bool parents = draft.sometimes(0.5);
  draft.output("out", total_of(lengths));
  draft.input("values", draw_any_integers(draft, "values", parents ? 0 : count_of(lengths)));
  set_offsets(draft, draw_offsets(draft, lengths, {.limit = none}));
  draft.scalar("parents", Index{parents});
}

const Generators entered = {
    {"progression", progression},
    {"shift_positions", shift_positions},
    {"check_offsets", check_offsets, Work::lists},
    {"check_equal", check_equal, Work::lists},
    {"offsets_of_counts", offsets_of_counts, Work::lists},
    {"repeat", repeat, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
