#include <serrate/harness/generators/unions_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// Sets an output whose written slots follow those of an earlier array, and so have no alignment.
void set_slots(Draft& draft, std::string_view name) {
  const Index slot = draft.vary(3, 0, 40);
  draft.output(name, slot + draft.size());
  draft.moves(name, draft.size());
  draft.scalar("slot", slot);
  draft.scalar("length", draft.size());
}

void fillindex(Draft& draft) {
  set_slots(draft, "new_index");
  if (draft.has("index")) draft.input("index", draw_any_integers(draft, "index", draft.size()));
}

void filltags(Draft& draft) {
  set_slots(draft, "new_tags");
  const Index base = draw_new_tag(draft);
  draft.scalar("base", base);
  if (!draft.has("tags")) return;
  const Index shift = fits_in<std::int8_t>(base) ? base : 0;
  const Index lowest = -most_contents - lesser(shift, 0);
  const Index highest = most_contents - 1 - greater(shift, 0);
  Integers tags = draw_any_tags(draft, "tags", draft.size());
  for (Index& tag : tags) tag = clamp(tag, lowest, highest);
  for (const Index i : draw_faults(draft, draft.size())) {
    tags[i] = shift < 0 ? lowest - 1 : highest + 1;
  }
  draft.input("tags", tags);
}

void fillna(Draft& draft) {
  draft.output("new_index", draft.size());
  draft.input("index",
              draft.sometimes(0.5)
                  ? draw_any_integers(draft, "index", draft.size())
                  : draw_option_index(draft, draw_missing(draft, draft.size()), draft.size()));
  draft.scalar("length", draft.size());
}

/// The slots of the first of two arrays that are concatenated list by list. The other has the same
/// lengths in reverse order.
Ranges interleaved(const Integers& lengths) {
  const Index lists = count_of(lengths);
  Ranges owned{zeroed<Index>(lists), zeroed<Index>(lists)};
  for (Index list = 0; list < lists; ++list) {
    owned.starts[list] = owned.extent;
    owned.stops[list] = owned.extent + lengths[list];
    owned.extent = owned.stops[list] + lengths[lists - 1 - list];
  }
  return owned;
}

void nestedfill_tags_index(Draft& draft) {
  Integers counts = draw_lengths(draft);
  const Ranges owned = draft.sometimes(0.6) ? draw_ranges(draft, counts) : interleaved(counts);
  for (const std::string_view name : {"tags", "index"}) {
    draft.output(name, owned.extent);
    draft.moves(name, draft.size());
  }
  if (draft.sometimes()) {
    // A negative count owns no slot, but moves its cursor.
    for (Index& count : counts) {
      if (count == 0) count = draft.random().pick<Index>({0, -1, -5, INT64_MIN});
    }
  }
  draft.input("cursors", owned.starts);
  draft.scalar("tag", draw_base(draft, 1));
  draft.input("counts", counts);
  draft.scalar("lists", count_of(counts));
}

const Generators entered = {
    {"UnionArray_fillindex", fillindex},
    {"UnionArray_fillindex_count", fillindex},
    {"UnionArray_filltags", filltags},
    {"UnionArray_filltags_const", filltags},
    {"UnionArray_fillna", fillna},
    {"UnionArray_nestedfill_tags_index", nestedfill_tags_index, Work::items},
};

}  // namespace
}  // namespace serrate::detail::harness
