// The one way to divide lists plus items, and what `for_each_item` does with a part of them.
//
// Lay each offset, the last one too, and then the items of its list in one sequence of entries.
// Equal parts of that sequence are equal work, and one bisection finds where a part begins:
//
//   offsets [0, 3, 3, 4]    o0 i0 i1 | i2 o1 o2 | i3 o3
#pragma once

#include <serrate/kernels/primitives/common/lists.hpp>
#include <serrate/kernels/primitives/common/outputs.hpp>

namespace serrate::detail {

/// If all parts are valid and no offset is below the one before it, the lists are in order.
struct ListPart {
  Range heads{};          ///< The numbers of its offsets.
  Range slots{};          ///< Its items, counted from the first offset.
  bool is_valid = false;  ///< If not, it is empty, and offsets decrease or span too many items.
};

/// `Offsets` is a source of at least one offset.
template <class Offsets>
class MergePath {
 public:
  MergePath(const Offsets& offsets, Index capacity) : offsets_(offsets), capacity_(capacity) {}

  [[nodiscard]] SERRATE_FUNCTION const Offsets& offsets() const { return offsets_; }
  [[nodiscard]] SERRATE_FUNCTION Index lists() const { return offsets_.size() - 1; }
  [[nodiscard]] SERRATE_FUNCTION Index capacity() const { return capacity_; }

  /// The entries; -1 if the first and last offsets are reversed or span more than the capacity.
  [[nodiscard]] SERRATE_FUNCTION Index size() const {
    const Index first = offsets_[0];
    const Index last = offsets_[lists()];
    const Index items = distance(first, last);
    const bool fits = first <= last && items <= lesser(capacity_, none - offsets_.size());
    return fits ? offsets_.size() + items : -1;
  }

  /// How many of the first `entries` entries are offsets, given that at least `least` and at most
  /// `most` are.
  [[nodiscard]] SERRATE_FUNCTION Index heads_among(Index entries, Index least = 0,
                                                   Index most = none) const {
    const Index origin = offsets_[0];
    const auto follows = [&](Index k) {
      return distance(origin, offsets_[least + k]) >= entries - least - k;
    };
    if (!follows(lists() - least)) return offsets_.size();
    return least + first_where(lesser(lesser(most, entries), lists()) - least, follows);
  }

  /// The part that has these entries, of which `heads` are offsets.
  [[nodiscard]] SERRATE_FUNCTION ListPart part(Range entries, Range heads) const {
    const Index all = size();
    const Range slots{entries.begin - heads.begin, lesser(entries.end, all) - heads.end};
    const bool is_valid = all >= 0 && heads.begin <= heads.end && slots.begin >= 0 &&
                          slots.begin <= slots.end && slots.end <= all - offsets_.size();
    return is_valid ? ListPart{heads, slots, true} : ListPart{};
  }

  /// The lists that begin in a part, and the one that goes on into it.
  [[nodiscard]] SERRATE_FUNCTION Range lists_of(const ListPart& part) const {
    return {greater(part.heads.begin - 1, 0), lesser(part.heads.end, lists())};
  }

 private:
  Offsets offsets_;
  Index capacity_;
};

/// The second form of `for_each_item` as a visitor.
template <bool in_order, class RunOf, class Results>
struct Fill {
  using Run = decltype(std::declval<const RunOf&>()(Index{}));
  static constexpr bool has_checks = is_checked<decltype(std::declval<const Run&>()(Index{}))>;

  RunOf run_of;
  Results outputs;

  SERRATE_FUNCTION Check store(const Run& run, Place item) const {
    const auto result = run(item.rank);
    outputs.store(in_order ? item.slot : item.position, values_of(result));
    return check_of(result);
  }

  /// For offsets that decrease: walks all the lists in order and stores the positions that are
  /// `owned`, so that the last list to cover one wins.
  template <class Offsets>
  SERRATE_FUNCTION void replay(const Offsets& offsets, Range owned) const {
    for (Index list = 0; list + 1 < offsets.size(); ++list) {
      const Index start = offsets[list];
      const Index stop = offsets[list + 1];
      if (start >= stop) continue;
      if (start < 0 || stop > outputs.room()) return outputs.first.fault().raise();
      const Run run = run_of(list);
      for (Index at = greater(start, owned.begin); at < lesser(stop, owned.end); ++at) {
        store(run, Place{list, at - start, at, at});
      }
    }
  }
};

}  // namespace serrate::detail
