// The tuples of `width >= 1` positions of each list, in lexicographic order. The positions of a
// tuple increase; with `replacement` they may also repeat.
#pragma once

#include <numeric>
#include <optional>
#include <vector>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::tuples {

/// How many values each member of a tuple of `width >= 1` can take in a list of `size` items.
inline Index choices(Index size, Index width, bool replacement) {
  return greater(replacement ? size : greater(size, 0) - (width - 1), 0);
}

/// The binomial coefficient of `choices - 1 + width` over `width`, unless it overflows.
inline std::optional<Index> count(Index choices, Index width) {
  if (choices == 0) return 0;
  const Index larger = greater(choices - 1, width);
  Index result = 1;
  for (Index step = 1; step <= lesser(choices - 1, width); ++step) {
    if (larger > INT64_MAX - step) return std::nullopt;
    const Index common = std::gcd(result, step);
    const Index factor = (larger + step) / (step / common);
    if (result / common > INT64_MAX / factor) return std::nullopt;
    result = result / common * factor;
  }
  return result;
}

/// Appends the tuples of one list after another to a table.
class TupleWriter {
 public:
  TupleWriter(Table<Out<Index>> columns, Index width, bool replacement)
      : columns_(columns), width_(within(width, columns)), replacement_(replacement) {}

  /// False, and a fault, if there is no room.
  bool append(Index start, Index size) {
    if (width_ < 1) return no_room();
    const Index last = choices(size, width_, replacement_) - 1;
    if (last < 0) return true;
    picks_.assign(width_, 0);
    while (total_ < columns_.longest()) {
      for (Index j = 0; j < width_; ++j) {
        columns_[j].store(total_, wrapping_add(start, picks_[j] + (replacement_ ? 0 : j)));
      }
      ++total_;
      Index raised = width_ - 1;
      while (raised >= 0 && picks_[raised] == last) --raised;
      if (raised < 0) return true;
      ++picks_[raised];
      for (Index j = raised + 1; j < width_; ++j) picks_[j] = picks_[raised];
    }
    return no_room();
  }

  void store_totals(Out<Index> totals) const {
    for (Index j = 0; j < width_; ++j) totals.store(j, total_);
  }

  [[nodiscard]] Index total() const { return total_; }

 private:
  [[nodiscard]] bool no_room() const {
    columns_.fault().raise();
    return false;
  }

  Table<Out<Index>> columns_;
  Index width_;
  bool replacement_;
  Index total_ = 0;
  std::vector<Index> picks_;  ///< Each member's choice; they never decrease along a tuple.
};

}  // namespace serrate::detail::reference::tuples

namespace serrate::detail::reference::list_array {

/// The `lists + 1` offsets of the lists' tuples from 0, and their number in `total[0]`. Triples of
/// lists of 4, 0 and 2 items give [0, 4, 4, 4], or [0, 20, 20, 24] with replacement.
/// Fails at the first list that takes the total beyond 2^63 - 1.
template <OffsetType Offset>
Check combinations_length(Out<Index> total, Out<Index> offsets, Index width, bool replacement,
                          In<Offset> starts, In<Offset> stops, Index lists) {
  lists = within(lists, starts, stops);
  if (width < 1 && lists > 0) return fail(Error::out_of_bounds);
  Index sum = 0;
  offsets.store(0, sum);
  for (Index i = 0; i < lists; ++i) {
    const Index choices = tuples::choices(list_size(starts[i], stops[i]), width, replacement);
    const std::optional<Index> count = tuples::count(choices, width);
    if (!count || *count > INT64_MAX - sum) return fail(Error::combinations_overflow, i);
    sum += *count;
    offsets.store(i + 1, sum);
  }
  total.store(0, sum);
  return pass;
}

/// Stores the tuples of all lists, member `j` in `columns[j]`, and their number in each of the
/// `width` slots of `totals`. A reversed list has none, and `unused` is not read.
/// Triples of [10,14) give [10, 10, 10, 11], [11, 11, 12, 12] and [12, 13, 13, 13].
template <OffsetType Offset>
void combinations(Table<Out<Index>> columns, Out<Index> totals, In<Index> /*unused*/, Index width,
                  bool replacement, In<Offset> starts, In<Offset> stops, Index lists) {
  lists = within(lists, starts, stops);
  tuples::TupleWriter writer(columns, width, replacement);
  for (Index i = 0; i < lists; ++i) {
    if (!writer.append(starts[i], distance(starts[i], stops[i]))) return;
  }
  writer.store_totals(totals);
}

}  // namespace serrate::detail::reference::list_array

namespace serrate::detail::reference::regular_array {

/// Stores the tuples of `lists` lists of `size` items each, member `j` in `columns[j]`, and their
/// number in each of the `width` slots of `totals`; `unused` is not read.
/// Pairs with replacement of two lists of 2 give [0, 0, 1, 2, 2, 3] and [0, 1, 1, 2, 3, 3].
inline void combinations(Table<Out<Index>> columns, Out<Index> totals, In<Index> /*unused*/,
                         Index width, bool replacement, Index size, Index lists) {
  tuples::TupleWriter writer(columns, width, replacement);
  for (Index i = 0; i < lists; ++i) {
    if (!writer.append(wrapping_multiply(i, size), size)) return;
    if (writer.total() == 0) break;  // Then no list has any, however many there are.
  }
  writer.store_totals(totals);
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(list_array, combinations_length)
SERRATE_PUBLISH_REFERENCE(list_array, combinations)
SERRATE_PUBLISH_REFERENCE(regular_array, combinations)
