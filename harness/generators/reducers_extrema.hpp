// The generators of extrema and their positions, for real and for complex items.
#pragma once

#include <cmath>

#include <serrate/harness/generators/reducers_draws.hpp>

namespace serrate::detail::harness {

/// The values on which the rules for ties, NaN and the identity turn. The two zeros come first.
inline Buffer critical_values(Type type) {
  if (catalog::is_floating(type)) {
    const std::vector<double> reals = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN};
    Buffer values(type, count_of(reals));
    for (Index i = 0; i < values.size(); ++i) values.set_real(i, reals[i]);
    return values;
  }
  const Integers integers = {0, 1, -1, lowest_of(type), highest_of(type)};
  Buffer values(type, count_of(integers));
  for (Index i = 0; i < values.size(); ++i) values.set_integer(i, integers[i]);
  return values;
}

/// Sets an input or a scalar from three of the critical values, of which one is the most common.
inline void draw_ties(Draft& draft, std::string_view name, Index count) {
  Random& random = draft.random();
  const Buffer values = critical_values(draft.type(name));
  Integers chosen = draw_integers(draft, 3, 0, values.size() - 1);
  if (random.chance(0.5)) chosen = {chosen[0], 0, 1};
  const double others = random.pick({0.7, 0.1, 3 / static_cast<double>(count + 1)});
  const auto width = static_cast<Index>(catalog::size_of(values.type()));
  Buffer items(values.type(), count);
  for (Index i = 0; i < count; ++i) {
    const Index value = chosen[random.chance(others) ? random.between(1, 2) : 0];
    std::copy_n(values.data() + value * width, width, items.data() + i * width);
  }
  draft.input(name, std::move(items));
}

inline void draw_contenders(Draft& draft, std::string_view name, Index count) {
  if (draft.sometimes(0.5)) return draw_ties(draft, name, count);
  draw_items(draft, name, count);
}

inline void set_contenders(Draft& draft, const ReducedLists& lists) {
  if (wants_sorted_items(draft)) return draw_sorted_items(draft, "items", lists.offsets);
  draw_contenders(draft, "items", lists.extent());
}

enum class Wanted : std::uint8_t { greatest, least };

/// The identity that no item is worse than.
inline void set_neutral_identity(Draft& draft, Wanted wanted) {
  const bool greatest = wanted == Wanted::greatest;
  if (catalog::is_floating(draft.type("identity"))) {
    return draft.real_scalar("identity", greatest ? -INFINITY : INFINITY);
  }
  // All bits set are the highest of an unsigned type, uint64 included.
  const Index highest = draft.is_signed("identity") ? draft.highest("identity") : -1;
  draft.scalar("identity", greatest ? draft.lowest("identity") : highest);
}

template <Wanted wanted>
void generate_extrema(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  draft.output("extrema", lists.count() * lists.parts);
  set_contenders(draft, lists);
  if (draft.sometimes(0.4)) return draw_contenders(draft, "identity", 1);
  set_neutral_identity(draft, wanted);
}

inline void generate_positions(Draft& draft) {
  const ReducedLists lists = draw_reduced_lists(draft);
  draft.output("positions", lists.count());
  set_contenders(draft, lists);
  if (!draft.has("starts")) return;
  draft.input("starts", draw_any_integers(draft, "starts", lists.count()));
  draft.moves("starts", 0);
}

}  // namespace serrate::detail::harness
