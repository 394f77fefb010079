// What the generators of the union kernels share.
#pragma once

#include <string_view>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {

/// Tags of one byte name at most so many contents.
inline constexpr Index most_contents = 128;

/// How many contents a union has: two in a benchmark.
inline Index draw_contents(Draft& draft) {
  if (!draft.sometimes(0.3)) return draft.vary(2, 1, 4);
  return draft.sometimes(0.3) ? most_contents : draft.random().between(5, most_contents);
}

/// A scalar that a kernel adds or stores, and that may wrap.
inline Index draw_base(Draft& draft, Index usual) {
  return draft.sometimes() ? draw_extreme(draft.random()) : draft.vary(usual, -3, 300);
}

/// A scalar that must fit in a tag, and with a fault in the recipe may be anything.
inline Index draw_new_tag(Draft& draft) {
  if (draft.recipe().faults == 0) return draft.vary(2, -most_contents, most_contents - 1);
  if (draft.sometimes()) return draw_extreme(draft.random());
  return draft.random().pick<Index>({most_contents, -most_contents - 1, 1, -1, 100});
}

/// Tags for a kernel that only compares or copies them. Fuzzing has any of the parameter's type.
inline Integers draw_any_tags(Draft& draft, std::string_view name, Index count) {
  if (draft.sometimes()) return draw_any_integers(draft, name, count);
  const Flags tags = draw_tags(draft, count, draw_contents(draft));
  return draw_each(draft, count, [&](Index i, Random& /*random*/) { return Index{tags[i]}; });
}

}  // namespace serrate::detail::harness
