#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

void sort(Draft& draft) {
  Random& random = draft.random();
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index extent = offsets.back();
  const Index length = draft.sometimes() ? random.between(0, extent + 5) : extent;
  if (draft.sometimes(0.1)) {
    // All bits set are the highest uint64.
    offsets.back() = draft.type("offsets") == Type::uint64 ? -1 : draft.highest("offsets");
  }
  if (draft.sometimes(0.05)) offsets.resize(random.below(2));
  draft.output(draft.has("ranks") ? "ranks" : "sorted", length);
  if (wants_sorted_items(draft)) {
    draw_sorted_items(draft, "items", offsets);
  } else {
    draw_items(draft, "items", length);
  }
  draft.scalar("length", length);
  draft.input("offsets", offsets);
  draft.scalar("offset_count", count_of(offsets));
  draft.scalar("ascending", draft.vary(1, 0, 1));
  draft.scalar("stable", draft.vary(1, 0, 1));
}

const Generators entered = {
    with_best({"sort", sort, Work::items, {}, Judge::peers}, {ascending_items, descending_items}),
    with_best({"argsort", sort, Work::items, {}, Judge::peers},
              {ascending_items, descending_items}),
};

}  // namespace
}  // namespace serrate::detail::harness
