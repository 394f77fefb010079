// Works through the row bitmaps of a range of columns on the host.
//
// mark_bitmaps(engine, words, range)
//     Stores the words of a range that has all but those and their counts.
// visit_tails(engine, range, open(range, group, tail_rows) -> Index, visit(range, BitmapColumn))
//     Visits every slot of the range once, with its tail, even an empty one. `open` gives the base
//     of `BitmapColumn::ahead`, or `none` to pass the group over.
// visit_bitmaps(engine, range, visit(range, BitmapColumn))
// store_positions(place, range, BitmapColumn)
//     Stores the positions of the column's items, if they have a place.
// store_bitmaps(engine, out, range, SlotHeads)
//     `store_positions` for the columns of all the bitmaps.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/transposes/column_range.hpp>

namespace serrate::detail {

/// Calls `visit(row, Range)` for strips of at most `host_strip_columns` cells of a table, each cell
/// being `weight` units of work.
template <class Visit>
void for_strips(HostEngine& engine, Index rows, Index columns, Index weight, Visit visit) {
  for_ranges(engine, "strips", rows * columns, weight, [=](Index begin, Index end) {
    Index row = begin / columns;
    Index column = begin % columns;
    for (Index left = end - begin; left > 0;) {
      const Index width = lesser(lesser(left, columns - column), host_strip_columns);
      visit(row, Range{column, column + width});
      left -= width;
      column += width;
      if (column == columns) {
        column = 0;
        ++row;
      }
    }
  });
}

static inline void store_positions(Window<Index> place, const ColumnRange& range,
                                   const BitmapColumn& own) {
  if (place.size() == 0) return;
  own.for_each(
      [&](Index row, Index k) { place.store(k, wrapping_add(range.starts[row], own.column)); });
}

/// Calls `visit(column, word)` for a strip of columns and at most 64 rows. Sorting the rows by
/// where they end costs rows plus columns, not their product.
template <class Visit>
void mark_strip(const ColumnRange& range, Range rows, Range strip, const Visit& visit) {
  std::array<std::uint64_t, host_strip_columns + 1> ending{};
  std::uint64_t word = 0;
  for (Index row = rows.begin; row < rows.end; ++row) {
    const std::uint64_t bit = std::uint64_t{1} << (row - rows.begin);
    ending[range.size_in(row, strip)] |= bit;
    word |= bit;
  }
  for (Index k = 0; k < strip.end - strip.begin; ++k) {
    word ^= ending[k];
    visit(strip.begin + k, word);
  }
}

inline void mark_bitmaps(HostEngine& engine, Window<std::uint64_t> words,
                         const ColumnRange& range) {
  for_strips(engine, range.owners.size(), range.columns, bitmap_rows,
             [=](Index bitmap, Range strip) {
               const Index first = range.first_row_of(bitmap);
               mark_strip(range, {first, first + bitmap_rows}, strip,
                          [&](Index column, std::uint64_t word) {
                            words.store(range.word_of(bitmap, column), word);
                          });
             });
}

template <class Open, class Visit>
void visit_tails(HostEngine& engine, const ColumnRange& range, Open open, Visit visit) {
  for_strips(engine, range.groups.size() - 1, range.columns, 1, [=](Index group, Range strip) {
    const Tail tail(range, group);
    Index ahead = open(range, group, tail.rows());
    if (ahead == none) return;
    if (strip.begin > 0) ahead += tail.items_before(range, strip.begin);
    mark_strip(range, tail.rows(), strip, [&](Index column, std::uint64_t word) {
      visit(range, tail.column_at(range, column, word, ahead));
      ahead += count_bits(word);
    });
  });
}

template <class Visit>
void visit_bitmaps(HostEngine& engine, const ColumnRange& range, Visit visit) {
  for_strips(engine, range.owners.size(), range.columns, bitmap_rows,
             [=](Index bitmap, Range strip) {
               for (Index k = strip.begin; k < strip.end; ++k) {
                 visit(range, range.column_of(bitmap, k));
               }
             });
}

inline void store_bitmaps(HostEngine& engine, Out<Index> out, const ColumnRange& range,
                          SlotHeads slots) {
  visit_bitmaps(engine, range, [=](const ColumnRange& its_range, const BitmapColumn& own) {
    store_positions(slots.place(out, own), its_range, own);
  });
}

}  // namespace serrate::detail
