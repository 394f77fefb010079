// What the generators of the reducers share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <serrate/harness/generators/list_draws.hpp>

namespace serrate::detail::harness {

/// The lists of a reducer.
struct ReducedLists {
  Integers offsets;
  Index parts;  ///< The numbers in an item: 2 if it is complex.

  [[nodiscard]] Index count() const { return count_of(offsets) - 1; }
  [[nodiscard]] Index begin(Index list) const { return offsets[list]; }
  [[nodiscard]] Index end(Index list) const { return greater(offsets[list], offsets[list + 1]); }

  /// The numbers that "items" must hold.
  [[nodiscard]] Index extent() const { return parts * std::ranges::max(offsets); }
};

/// Sets "offsets" and "lists". Unless they must be `ordered`, fuzzing reverses and overlaps lists.
inline ReducedLists draw_reduced_lists(Draft& draft, bool ordered = false) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft));
  if (!ordered) sometimes_disorder(draft, offsets);
  set_offsets(draft, offsets);
  return {std::move(offsets), draft.kernel_name().ends_with("_complex") ? 2 : 1};
}

/// `usual` in a benchmark. Fuzzing also draws items that overflow, which short lists must repeat.
inline Items draw_kind(Draft& draft, Items usual) {
  return draft.sometimes(0.2) ? Items::any : usual;
}

/// Stores true bools as any bytes but 0. Call it last: a `Buffer` cannot read those.
inline void sometimes_widen_truth(Draft& draft, Buffer& items) {
  if (items.type() != Type::boolean || !draft.sometimes()) return;
  for (Index i = 0; i < items.size(); ++i) {
    std::byte& item = items.data()[i];
    if (item != std::byte{0}) item = static_cast<std::byte>(draft.random().between(1, 255));
  }
}

}  // namespace serrate::detail::harness
