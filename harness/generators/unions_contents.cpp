#include <algorithm>
#include <utility>
#include <vector>

#include <serrate/harness/generators/unions_draws.hpp>

namespace serrate::detail::harness {
namespace {

/// A union whose contents hold their items in the order of its elements.
struct Union {
  Flags tags;
  Integers index;
  Integers content_sizes;
};

Union draw_union(Draft& draft, Index length) {
  const Index contents = draw_contents(draft);
  Union drawn{draw_tags(draft, length, contents), zeroed<Index>(length), Integers(contents)};
  for (Index i = 0; i < length; ++i) drawn.index[i] = drawn.content_sizes[drawn.tags[i]]++;
  return drawn;
}

/// Breaks one or several of the rules at element `i`.
void spoil(Draft& draft, Union& drawn, Index i) {
  Random& random = draft.random();
  const Index contents = count_of(drawn.content_sizes);
  do {
    const Index rule = random.below(4);
    if (rule == 0) {
      drawn.tags[i] = random.pick<std::uint8_t>({0xff, 0xfe, 0x80});
    } else if (rule == 1) {
      drawn.index[i] = random.pick<Index>({-1, -2, draft.lowest("index")});
    } else if (rule == 2 && contents < most_contents) {
      drawn.tags[i] = static_cast<std::uint8_t>(draw_beyond(random, contents, most_contents - 1));
    } else if (drawn.tags[i] < contents) {
      const Index size = drawn.content_sizes[drawn.tags[i]];
      drawn.index[i] = draw_beyond(random, size, draft.highest("index"));
    }
  } while (random.chance(0.3));
}

void validity(Draft& draft) {
  Union drawn = draw_union(draft, draft.size());
  if (draft.sometimes()) {
    // No buffer holds the contents, so they may be as long as an index can say.
    const Index shift = draft.highest("index") - draft.size();
    for (Index& item : drawn.index) item += shift;
    for (Index& size : drawn.content_sizes) size += shift;
  }
  for (const Index i : draw_faults(draft, draft.size())) spoil(draft, drawn, i);
  draft.input("tags", drawn.tags);
  draft.input("index", drawn.index);
  draft.scalar("length", draft.size());
  draft.scalar("contents", count_of(drawn.content_sizes));
  draft.input("content_sizes", drawn.content_sizes);
}

/// Tags, and the one among them that a kernel looks for.
struct Selection {
  Integers tags;
  Index wanted = 1;

  [[nodiscard]] Index matches() const { return std::count(tags.begin(), tags.end(), wanted); }
};

/// Sets `count` tags and the scalar that they are compared with. Fuzzing sometimes wants a tag that
/// equals one of them in its low bits alone.
Selection set_selection(Draft& draft, std::string_view tags, std::string_view wanted, Index count) {
  Random& random = draft.random();
  Selection selection{draw_any_tags(draft, tags, count)};
  if (draft.fuzzing() && count > 0) selection.wanted = selection.tags[random.below(count)];
  if (draft.sometimes(0.15)) {
    selection.wanted = wrapping_add(selection.wanted, random.pick<Index>({256, -256, 1LL << 32}));
  }
  draft.input(tags, selection.tags);
  draft.scalar(wanted, selection.wanted);
  return selection;
}

/// Sets the elements that a kernel picks from, and returns how many it picks.
Index set_elements(Draft& draft) {
  const Index matches = set_selection(draft, "tags", "wanted", draft.size()).matches();
  draft.input("index", draw_any_integers(draft, "index", draft.size()));
  draft.moves("index", matches);
  draft.scalar("length", draft.size());
  return matches;
}

void project(Draft& draft) {
  const Index matches = set_elements(draft);
  draft.output("count", 1);
  draft.output("carry", draft.sometimes() ? draft.size() : matches);
}

/// Sets what the `chosen` elements become.
void set_simplified(Draft& draft, Index chosen) {
  for (const std::string_view name : {"new_tags", "new_index"}) {
    draft.output(name, draft.size());
    draft.moves(name, chosen);
  }
  draft.scalar("new_tag", draw_new_tag(draft));
  draft.scalar("base", draw_base(draft, 1000));
}

void simplify_one(Draft& draft) { set_simplified(draft, set_elements(draft)); }

void simplify(Draft& draft) {
  const Selection outer = set_selection(draft, "outer_tags", "outer_wanted", draft.size());
  const Index nested = outer.matches();
  const Index inner_length = draft.vary(nested, lesser(nested, 1), 2 * nested);
  const Selection inner = set_selection(draft, "inner_tags", "inner_wanted", inner_length);

  // Under any other tag the outer index leads into another content, and must not be followed.
  Integers outer_index = draw_any_integers(draft, "outer_index", draft.size());
  const Integers carry = draw_carry(draft, nested, inner_length);
  Index chosen = 0;
  for (Index i = 0, rank = 0; i < draft.size(); ++i) {
    if (outer.tags[i] != outer.wanted) continue;
    outer_index[i] = carry[rank++];
    chosen += Index{inner.tags[outer_index[i]] == inner.wanted};
  }
  draft.input("outer_index", outer_index);
  draft.moves("outer_index", nested);
  draft.input("inner_index", draw_any_integers(draft, "inner_index", inner_length));
  draft.moves("inner_index", chosen);
  draft.scalar("length", draft.size());
  set_simplified(draft, chosen);
}

/// Puts the elements in any order, and lets some name the same list. They gain no items.
void disorder(Union& drawn, Integers& lengths, Random& random) {
  for (Index i = count_of(lengths) - 1; i > 0; --i) {
    const Index other = random.between(0, i);
    std::swap(drawn.tags[i], drawn.tags[other]);
    std::swap(drawn.index[i], drawn.index[other]);
    std::swap(lengths[i], lengths[other]);
    if (lengths[i] > lengths[other] || !random.chance(0.1)) continue;
    drawn.tags[other] = drawn.tags[i];
    drawn.index[other] = drawn.index[i];
    lengths[other] = lengths[i];
  }
}

/// Sets a union of lists, and returns the lengths of its elements. With `any_offsets`, the lists
/// have other lengths, which may be negative.
Integers set_list_elements(Draft& draft, bool any_offsets) {
  Integers lengths = draw_lengths(draft);
  Union drawn = draw_union(draft, count_of(lengths));
  std::vector<Integers> rows;
  for (const Index lists : drawn.content_sizes) rows.push_back(zeroed<Index>(lists));
  for (Index i = 0; i < count_of(lengths); ++i) rows[drawn.tags[i]][drawn.index[i]] = lengths[i];
  for (Integers& row : rows) {
    row = any_offsets ? draw_any_integers(draft, "content_offsets", count_of(row) + 1)
                      : draw_offsets(draft, row, {.limit = none});
  }
  if (draft.sometimes(0.4)) disorder(drawn, lengths, draft.random());
  draft.input("tags", drawn.tags);
  draft.input("index", drawn.index);
  draft.scalar("length", count_of(lengths));
  draft.input_table("content_offsets", rows);
  return lengths;
}

void flatten_length(Draft& draft) {
  set_list_elements(draft, draft.sometimes());
  draft.output("total", 1);
}

void flatten_combine(Draft& draft) {
  const Integers lengths = set_list_elements(draft, /*any_offsets=*/false);
  const Index items = total_of(lengths);
  draft.output("new_tags", items);
  draft.output("new_index", items);
  draft.output("offsets", count_of(lengths) + 1);
}

const Generators entered = {
    {"UnionArray_validity", validity},
    with_best({"UnionArray_project", project}, {tags_in_runs}),
    with_best({"UnionArray_simplify_one", simplify_one}, {tags_in_runs}),
    with_best({"UnionArray_simplify", simplify}, {tags_in_runs}),
    with_best({"UnionArray_flatten_length", flatten_length, Work::lists}, {tags_in_runs}),
    with_best({"UnionArray_flatten_combine", flatten_combine, Work::items}, {tags_in_runs}),
};

}  // namespace
}  // namespace serrate::detail::harness
