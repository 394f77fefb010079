// A band of columns of a ragged table whose rows come in groups. It lists only the rows that reach
// it. A group's rows are cut into bundles of 64 and a shorter tail. One word says which rows of a
// bundle have a column, and a scan of the words' bit counts ranks the items. Tails need no scratch.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/pieces.hpp>
#include <serrate/kernels/primitives/quads.hpp>

namespace serrate::detail {

inline constexpr Index bundle_rows = 64;

/// The items in one column of a bundle or a tail.
struct Stack {
  Index group;
  Index column;
  Index first_row;     ///< Its place in the band.
  Index rank;          ///< How many earlier rows of the group have this column.
  Index ahead;         ///< Of a tail: a base, plus the group's items in earlier columns here.
  std::uint64_t rows;  ///< Bit `k` is set if row `first_row + k` has this column.

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return count_bits(rows); }

  /// Calls `visit(row, place)` for its items; `place` counts from the top of the stack.
  template <class Visit>
  SERRATE_FUNCTION void for_each(const Visit& visit) const {
    int place = 0;
#ifdef SERRATE_ON_DEVICE
    // Neighbouring columns meet each row together, so that their accesses are neighbours too.
    Index row = first_row;
    for (std::uint64_t left = rows; left != 0; left >>= 1U, ++row) {
      if ((left & 1U) != 0) visit(row, Index{place++});
    }
#else
    for (std::uint64_t left = rows; left != 0; left &= left - 1) {
      visit(first_row + std::countr_zero(left), Index{place++});
    }
#endif
  }
};

struct Band {
  Index first_column = 0;
  Index columns = 0;
  Window<const Index> starts;         ///< Of the rows that reach the band.
  Window<const Index> stops;          ///< Of the same rows.
  Window<const Index> numbers;        ///< Their places in the table; empty if it has no other rows.
  Window<const Index> groups;         ///< Offsets into the band's rows.
  Window<const Index> bundles;        ///< For each group, the bundles before it; then their total.
  Window<const Index> owners;         ///< Each bundle's group.
  Window<const std::uint64_t> words;  ///< `Stack::rows` of the bundles, by group, column, bundle.
  Window<const Index> counts;         ///< The running count of their bits.

  [[nodiscard]] SERRATE_FUNCTION Index number(Index row) const {
    return numbers.size() == 0 ? row : numbers[row];
  }

  [[nodiscard]] SERRATE_FUNCTION Index size_of(Index row) const {
    return wrapping_subtract(stops[row], starts[row]);
  }

  /// How many of the band's columns `span` a row has.
  [[nodiscard]] SERRATE_FUNCTION Index size_in(Index row, Range span) const {
    const Index begin = first_column + span.begin;
    return clamp(size_of(row), begin, first_column + span.end) - begin;
  }

  /// None if the group is reversed or leaves the table.
  [[nodiscard]] SERRATE_FUNCTION Range rows_of(Index group) const {
    const Range rows{groups[group], groups[group + 1]};
    return rows.begin >= 0 && rows.begin < rows.end && rows.end <= starts.size() ? rows : Range{};
  }

  [[nodiscard]] SERRATE_FUNCTION Index first_row_of(Index bundle) const {
    const Index group = owners[bundle];
    return groups[group] + (bundle - bundles[group]) * bundle_rows;
  }

  /// Where the words of a group's bundles are, for one of the band's columns.
  [[nodiscard]] SERRATE_FUNCTION Range words_of(Index group, Index column) const {
    const Index count = bundles[group + 1] - bundles[group];
    const Index begin = bundles[group] * columns + column * count;
    return {begin, begin + count};
  }

  [[nodiscard]] SERRATE_FUNCTION Index word_of(Index bundle, Index column) const {
    const Index group = owners[bundle];
    return words_of(group, column).begin + bundle - bundles[group];
  }

  [[nodiscard]] SERRATE_FUNCTION Stack stack_of(Index bundle, Index column) const {
    const Index group = owners[bundle];
    const Index word = word_of(bundle, column);
    const Index rank = counts[word] - counts[words_of(group, column).begin];
    return {group, first_column + column, first_row_of(bundle), rank, 0, words[word]};
  }
};

/// The last rows of a group, which fill no bundle.
class Tail {
 public:
  SERRATE_FUNCTION Tail(const Band& band, Index group) : group_(group), rows_(band.rows_of(group)) {
    const Index first = rows_.end - ((rows_.end - rows_.begin) & (bundle_rows - 1));
    has_bundles_ = first != rows_.begin;
    rows_.begin = first;
  }

  [[nodiscard]] SERRATE_FUNCTION Range rows() const { return rows_; }

  /// The stack of a column, given its word and the tail's items in the band's earlier columns.
  [[nodiscard]] SERRATE_FUNCTION Stack stack(const Band& band, Index column, std::uint64_t word,
                                             Index ahead) const {
    Stack stack{group_, band.first_column + column, rows_.begin, 0, ahead, word};
    if (has_bundles_) {
      const Range above = band.words_of(group_, column);
      stack.rank = band.counts[above.end] - band.counts[above.begin];
      stack.ahead += bundled_before(band, column);
    }
    return stack;
  }

  /// The tail's items in the band's columns before `column`.
  [[nodiscard]] SERRATE_FUNCTION Index items_before(const Band& band, Index column) const {
    Index items = 0;
    for (Index row = rows_.begin; row < rows_.end; ++row) items += band.size_in(row, {0, column});
    return items;
  }

  /// The items of the whole group in the band.
  [[nodiscard]] SERRATE_FUNCTION Index group_items(const Band& band) const {
    return items_before(band, band.columns) +
           (has_bundles_ ? bundled_before(band, band.columns) : 0);
  }

 private:
  [[nodiscard]] SERRATE_FUNCTION Index bundled_before(const Band& band, Index column) const {
    return band.counts[band.words_of(group_, column).begin] -
           band.counts[band.words_of(group_, 0).begin];
  }

  Index group_;
  Range rows_;
  bool has_bundles_ = false;
};

/// What a transpose stores. A slot is a column of a group.
struct Transposed {
  Out<Index> positions;  ///< Of the items, slot by slot.
  Window<Index> heads;   ///< The offsets of the slots among those.
  Window<Index> marks;   ///< For each of the first slots its number, or -1 if it is empty.
};

/// Where the items of a slot go, when the slots of a table lie end to end.
struct SlotHeads {
  Window<const Index> heads;
  Index columns;

  [[nodiscard]] SERRATE_FUNCTION Window<Index> place(const Out<Index>& out,
                                                     const Stack& stack) const {
    return out.subspan(heads[stack.group * columns + stack.column] + stack.rank, stack.size());
  }
};

/// Stores the positions of a stack's items, if they have a place.
static SERRATE_FUNCTION void store_positions(Window<Index> place, const Band& band,
                                             const Stack& stack) {
  if (place.size() == 0) return;
#ifdef SERRATE_FOR_DEVICE
  // Neighbouring threads store far apart, so each store is a transaction. Pairs halve them.
  struct alignas(quad_bytes) Pair {
    Index first;
    Index second;
  };
  const Index skew = quad_skew(place.data()) / Index{sizeof(Index)};
  Index held = 0;
  stack.for_each([&](Index row, Index k) {
    const Index position = wrapping_add(band.starts[row], stack.column);
    const bool is_second = ((k + skew) & 1) != 0;
    if (is_second && k > 0) store_as(place.data() + k - 1, Pair{held, position});
    if (is_second ? k == 0 : k == place.size() - 1) place.store(k, position);
    held = position;
  });
#else
  stack.for_each(
      [&](Index row, Index k) { place.store(k, wrapping_add(band.starts[row], stack.column)); });
#endif
}

}  // namespace serrate::detail
