// Lays each offset, the last one too, and then the items of its list in one sequence of entries.
// Equal parts of that sequence balance lists plus items. There must be an offset.
#pragma once

#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// If all parts are valid and no offset is below the one before it, the lists are in order.
struct ListPart {
  Range heads{};          ///< Its offsets.
  Range items{};          ///< Its positions.
  bool is_valid = false;  ///< If not, it is empty, and offsets decrease or leave the items.
};

class ListEntries {
 public:
  ListEntries(Window<const Index> offsets, Index extent) : offsets_(offsets), extent_(extent) {}

  [[nodiscard]] SERRATE_FUNCTION Window<const Index> offsets() const { return offsets_; }
  [[nodiscard]] SERRATE_FUNCTION Index extent() const { return extent_; }

  /// The entries; -1 if the first and last offsets are reversed or leave the items.
  [[nodiscard]] SERRATE_FUNCTION Index count() const {
    const Index origin = offsets_[0];
    const Index items = wrapping_subtract(offsets_[offsets_.size() - 1], origin);
    const bool fits = is_below(origin, extent_) && is_below(items, extent_ - origin + 1);
    return fits || items == 0 ? offsets_.size() + items : -1;
  }

  /// How many of the first `entries` entries are offsets, given that at least `least` and at most
  /// `most` are.
  [[nodiscard]] SERRATE_FUNCTION Index heads_among(Index entries, Index least = 0,
                                                   Index most = none) const {
    if (entries >= count()) return offsets_.size();
    const auto follows = [&](Index k) {
      return wrapping_subtract(offsets_[least + k], offsets_[0]) >= entries - least - k;
    };
    return least + first_where(lesser(lesser(most, entries), offsets_.size()) - least, follows);
  }

  /// The part that has these entries, of which `heads` are offsets.
  [[nodiscard]] SERRATE_FUNCTION ListPart part(Range entries, Range heads) const {
    const Index all = count();
    const Index begin = entries.begin - heads.begin;
    const Index end = lesser(entries.end, all) - heads.end;
    if (all < 0 || heads.end < heads.begin || begin < 0 || end < begin ||
        end > all - offsets_.size()) {
      return {};
    }
    return {heads, {offsets_[0] + begin, offsets_[0] + end}, true};
  }

  [[nodiscard]] SERRATE_FUNCTION ListPart part(Range entries) const {
    return part(entries, {heads_among(entries.begin), heads_among(entries.end)});
  }

 private:
  Window<const Index> offsets_;
  Index extent_;
};

}  // namespace serrate::detail
