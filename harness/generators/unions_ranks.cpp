#include <serrate/harness/generators/unions_draws.hpp>

namespace serrate::detail::harness {
namespace {

void regular_index_getsize(Draft& draft) {
  Random& random = draft.random();
  Integers tags = draft.sometimes(0.15) ? draw_integers(draft, draft.size(), -128, -1)
                                        : draw_any_tags(draft, "tags", draft.size());
  if (!tags.empty() && draft.sometimes(0.5)) {
    // A lone greatest tag, often among the few that lie outside the aligned blocks.
    const Index near = random.below(lesser(draft.size(), 20));
    const Index place = random.pick({near, draft.size() - 1 - near, random.below(draft.size())});
    tags[place] = random.pick<Index>({100, 127, draft.highest("tags")});
  }
  draft.output("contents", 1);
  draft.input("tags", tags);
  draft.scalar("length", draft.size());
}

/// Fuzzing aims at both sides of 8 and of 256 contents, where the kernel changes its method.
Index draw_ranked_contents(Draft& draft) {
  if (!draft.fuzzing()) return draft.variant_has("100-tags") ? 100 : 3;
  Random& random = draft.random();
  if (draft.size() == 0 && draft.sometimes()) return 0;
  if (draft.type("tags") == Type::int64 && draft.sometimes(0.5)) {
    return random.between(255, draft.sometimes(0.5) ? 258 : draft.size() + 300);
  }
  return draft.sometimes() ? random.between(7, 10) : draw_contents(draft);
}

void regular_index(Draft& draft) {
  const Index contents = draw_ranked_contents(draft);
  if (contents <= 256) {
    draft.input("tags", draw_tags(draft, draft.size(), contents));
  } else {
    const Index low = draft.sometimes() ? draft.random().below(contents) : 0;
    const Index high = draft.sometimes() ? lesser(low + 3, contents - 1) : contents - 1;
    draft.input("tags", draw_integers(draft, draft.size(), low, high));
  }
  // The last contents may have no elements, or numbers that no tag can hold.
  const Index slots = contents + (draft.sometimes(0.15) ? draft.random().between(1, 300) : 0);
  draft.output("index", draft.size());
  draft.output("counts", slots);
  draft.scalar("contents", slots);
  draft.scalar("length", draft.size());
}

const Generators entered = {
    {"UnionArray_regular_index_getsize", regular_index_getsize},
    with_best({"UnionArray_regular_index", regular_index, Work::flat, {"3-tags", "100-tags"}},
              {tags_in_runs}),
};

}  // namespace
}  // namespace serrate::detail::harness
