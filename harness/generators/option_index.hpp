// The index that the generators of indexed arrays and of slices with missing values share.
#pragma once

#include <algorithm>
#include <string_view>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {

struct OptionIndex {
  Integers items;
  Index extent = 0;  ///< All items are below it.

  /// How many items from `begin` up to `end` are present.
  [[nodiscard]] Index present(Index begin, Index end) const {
    return std::count_if(items.begin() + begin, items.begin() + end,
                         [](Index item) { return item >= 0; });
  }

  [[nodiscard]] Index present() const { return present(0, count_of(items)); }
};

/// `count` items for the parameter `name`, some of them missing if its type allows.
inline OptionIndex draw_index(Draft& draft, std::string_view name, Index count, Index extent) {
  if (!draft.is_signed(name)) return {draw_carry(draft, count, extent), extent};
  return {draw_option_index(draft, draw_missing(draft, count), extent), extent};
}

/// The same for a kernel that does not gather, so that fuzzing may reach the type's highest items.
inline OptionIndex draw_index(Draft& draft, std::string_view name, Index count) {
  return draw_index(draft, name, count, draft.sometimes() ? draft.highest(name) : count + 1);
}

}  // namespace serrate::detail::harness
