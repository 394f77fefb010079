// A range of columns of a ragged table whose rows come in groups. It lists only the rows that reach
// it. A group's rows are cut into row bitmaps of 64 and a shorter tail. One word says which rows of
// a bitmap have a column, and a scan of the words' bit counts ranks the items. Tails need no
// scratch.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

inline constexpr Index bitmap_rows = 64;

/// The items in one column of a bitmap or a tail.
struct BitmapColumn {
  Index group;
  Index column;
  Index first_row;     ///< Its place in the range.
  Index rank;          ///< How many earlier rows of the group have this column.
  Index ahead;         ///< Of a tail: a base, plus the group's items in earlier columns here.
  std::uint64_t rows;  ///< Bit `k` is set if row `first_row + k` has this column.

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return count_bits(rows); }

  /// Calls `visit(row, place)` for its items; `place` counts from the top of the column.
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

struct ColumnRange {
  Index first_column = 0;
  Index columns = 0;
  Window<const Index> starts;         ///< Of the rows that reach the range.
  Window<const Index> stops;          ///< Of the same rows.
  Window<const Index> numbers;        ///< Their places in the table; empty if it has no other rows.
  Window<const Index> groups;         ///< Offsets into the range's rows.
  Window<const Index> bitmaps;        ///< For each group, the bitmaps before it; then their total.
  Window<const Index> owners;         ///< Each bitmap's group.
  Window<const std::uint64_t> words;  ///< Each `BitmapColumn::rows`, by group, column, bitmap.
  Window<const Index> counts;         ///< The running count of their bits.

  [[nodiscard]] SERRATE_FUNCTION Index number(Index row) const {
    return numbers.size() == 0 ? row : numbers[row];
  }

  [[nodiscard]] SERRATE_FUNCTION Index size_of(Index row) const {
    return wrapping_subtract(stops[row], starts[row]);
  }

  /// How many of the range's columns `span` a row has.
  [[nodiscard]] SERRATE_FUNCTION Index size_in(Index row, Range span) const {
    const Index begin = first_column + span.begin;
    return clamp(size_of(row), begin, first_column + span.end) - begin;
  }

  /// None if the group is reversed or leaves the table.
  [[nodiscard]] SERRATE_FUNCTION Range rows_of(Index group) const {
    const Range rows{groups[group], groups[group + 1]};
    return rows.begin >= 0 && rows.begin < rows.end && rows.end <= starts.size() ? rows : Range{};
  }

  [[nodiscard]] SERRATE_FUNCTION Index first_row_of(Index bitmap) const {
    const Index group = owners[bitmap];
    return groups[group] + (bitmap - bitmaps[group]) * bitmap_rows;
  }

  /// Where the words of a group's bitmaps are, for one of the range's columns.
  [[nodiscard]] SERRATE_FUNCTION Range words_of(Index group, Index column) const {
    const Index count = bitmaps[group + 1] - bitmaps[group];
    const Index begin = bitmaps[group] * columns + column * count;
    return {begin, begin + count};
  }

  [[nodiscard]] SERRATE_FUNCTION Index word_of(Index bitmap, Index column) const {
    const Index group = owners[bitmap];
    return words_of(group, column).begin + bitmap - bitmaps[group];
  }

  [[nodiscard]] SERRATE_FUNCTION BitmapColumn column_of(Index bitmap, Index column) const {
    const Index group = owners[bitmap];
    const Index word = word_of(bitmap, column);
    const Index rank = counts[word] - counts[words_of(group, column).begin];
    return {group, first_column + column, first_row_of(bitmap), rank, 0, words[word]};
  }
};

/// The last rows of a group, which fill no bitmap.
class Tail {
 public:
  SERRATE_FUNCTION Tail(const ColumnRange& range, Index group)
      : group_(group), rows_(range.rows_of(group)) {
    const Index first = rows_.end - ((rows_.end - rows_.begin) & (bitmap_rows - 1));
    has_bitmaps_ = first != rows_.begin;
    rows_.begin = first;
  }

  [[nodiscard]] SERRATE_FUNCTION Range rows() const { return rows_; }

  /// One of its columns, given its word and the tail's items in the range's earlier columns.
  [[nodiscard]] SERRATE_FUNCTION BitmapColumn column_at(const ColumnRange& range, Index column,
                                                        std::uint64_t word, Index ahead) const {
    BitmapColumn own{group_, range.first_column + column, rows_.begin, 0, ahead, word};
    if (has_bitmaps_) {
      const Range above = range.words_of(group_, column);
      own.rank = range.counts[above.end] - range.counts[above.begin];
      own.ahead += mapped_before(range, column);
    }
    return own;
  }

  /// The tail's items in the range's columns before `column`.
  [[nodiscard]] SERRATE_FUNCTION Index items_before(const ColumnRange& range, Index column) const {
    Index items = 0;
    for (Index row = rows_.begin; row < rows_.end; ++row) items += range.size_in(row, {0, column});
    return items;
  }

  /// The items of the whole group in the range.
  [[nodiscard]] SERRATE_FUNCTION Index group_items(const ColumnRange& range) const {
    return items_before(range, range.columns) +
           (has_bitmaps_ ? mapped_before(range, range.columns) : 0);
  }

 private:
  [[nodiscard]] SERRATE_FUNCTION Index mapped_before(const ColumnRange& range, Index column) const {
    return range.counts[range.words_of(group_, column).begin] -
           range.counts[range.words_of(group_, 0).begin];
  }

  Index group_;
  Range rows_;
  bool has_bitmaps_ = false;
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
                                                     const BitmapColumn& own) const {
    return out.subspan(heads[own.group * columns + own.column] + own.rank, own.size());
  }
};

}  // namespace serrate::detail
