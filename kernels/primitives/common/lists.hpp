// Lists as sources, and where an item is in them.
#pragma once

#include <serrate/core/span.hpp>

namespace serrate::detail {

/// The positions from `begin` up to `end`; none if they are reversed.
struct Range {
  Index begin;
  Index end;
};

/// Where `for_each_item` found an item.
struct Place {
  Index list;      ///< The list that holds it.
  Index rank;      ///< Its place in that list, from 0.
  Index position;  ///< `offsets[list] + rank`.
  Index slot;      ///< `position - offsets[0]`: its place when the lists are laid out from 0.
};

/// One list.
struct ListBounds {
  Index start;
  Index stop;
  Index size;  ///< Taken in the type of the offsets, as `list_size` does.

  [[nodiscard]] SERRATE_FUNCTION bool is_reversed() const { return stop < start; }
  /// The size taken in 64 bits, so that a reversed uint32 list has a negative one.
  [[nodiscard]] SERRATE_FUNCTION Index wide_size() const { return wrapping_subtract(stop, start); }
  /// How many items it has: none if it is reversed.
  [[nodiscard]] SERRATE_FUNCTION Index items() const { return distance(start, stop); }
  [[nodiscard]] SERRATE_FUNCTION Range range() const { return {start, stop}; }

  /// Whether it is not empty and stops beyond a content of `content_size` items.
  [[nodiscard]] SERRATE_FUNCTION bool overruns(Index content_size) const {
    return stop > content_size && start != stop;
  }
};

/// Lists given by starts and stops or by offsets, checked against their buffers once so that loads
/// need no guard. Lists that the buffers do not hold are a fault and are left out of `size()`.
template <OffsetType Offset>
class Lists {
 public:
  Lists() = default;
  Lists(In<Offset> starts, In<Offset> stops, Index lists)
      : size_(within(lists, starts, stops)), starts_(starts.data()), stops_(stops.data()) {}
  Lists(In<Offset> offsets, Index lists)
      : size_(lists_within(lists, offsets)),
        starts_(offsets.data()),
        stops_(offsets.data() + lesser(size_, 1)) {}

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return size_; }
  [[nodiscard]] const Offset* starts() const { return starts_; }
  [[nodiscard]] const Offset* stops() const { return stops_; }

  SERRATE_FUNCTION ListBounds operator[](Index list) const {
    const Offset start = load(starts_ + list);
    const Offset stop = load(stops_ + list);
    return {start, stop, list_size(start, stop)};
  }

  /// One list, from the start of the first to the stop of the last; none if there are no lists.
  [[nodiscard]] Lists joined() const {
    Lists all = *this;
    all.stops_ += greater(size_ - 1, 0);
    all.size_ = lesser(size_, 1);
    return all;
  }

 private:
  Index size_ = 0;
  const Offset* starts_ = nullptr;
  const Offset* stops_ = nullptr;
};

/// The offsets of `lists` lists of `each` items, end to end from 0.
struct RegularOffsets {
  Index each;
  Index lists;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return lists + 1; }
  SERRATE_FUNCTION Index operator[](Index list) const { return wrapping_multiply(list, each); }
};

/// The same as lists. The caller bounds their number.
struct RegularLists {
  RegularOffsets offsets;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return offsets.lists; }
  SERRATE_FUNCTION ListBounds operator[](Index list) const {
    return {offsets[list], offsets[list + 1], offsets.each};
  }
};

/// The first of `[0, count)` for which `holds` is true, or `count`, if it never turns false again.
/// Otherwise some place where it turns true.
template <class Predicate>
SERRATE_FUNCTION Index first_where(Index count, const Predicate& holds) {
  Index low = 0;
  Index high = count;
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace serrate::detail
