#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

void validity(Draft& draft) {
  Random& random = draft.random();
  Ranges lists = draw_ranges(draft, draw_lengths(draft), {.limit = draft.highest("starts") - 1});
  for (const Index i : draw_faults(draft, lists.count())) {
    const Index kind = random.below(3);
    if (kind == 0) {
      lists.reverse(i, random);
    } else if (kind == 1) {
      lists.starts[i] = -random.between(1, 3);
      lists.stops[i] = random.below(3);
    } else {
      lists.starts[i] = 0;
      lists.stops[i] = draw_beyond(random, lists.extent + 1, draft.highest("stops"));
    }
  }
  draft.input("starts", lists.starts);
  draft.input("stops", lists.stops);
  draft.scalar("lists", lists.count());
  draft.scalar("content_size", lists.extent);
}

void compact_offsets(Draft& draft) {
  Ranges lists = draw_ranges(draft, draw_lengths(draft), {.limit = draft.highest("starts")});
  for (const Index i : draw_faults(draft, lists.count())) lists.reverse(i, draft.random());
  draft.output("offsets", lists.count() + 1);
  draft.input("starts", lists.starts);
  draft.input("stops", lists.stops);
  draft.scalar("lists", lists.count());
}

void localindex(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  const Index extent = offsets.back();
  if (draft.sometimes()) {
    Random& random = draft.random();
    for (Index k = random.between(1, 3); k > 0; --k) {
      offsets[random.below(count_of(offsets))] = random.between(0, extent);
    }
  }
  draft.output("ranks", extent);
  draft.input("offsets", offsets);
  draft.scalar("lists", count_of(offsets) - 1);
}

const Generators entered = {
    {"ListArray_validity", validity, Work::lists},
    {"ListArray_compact_offsets", compact_offsets, Work::lists},
    {"ListArray_localindex", localindex, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
