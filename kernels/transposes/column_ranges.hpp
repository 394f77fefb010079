// Works down the columns of a ragged table whose rows come in groups, in time linear in the rows,
// the items and the slots (groups times columns), however unequal the rows are.
//
// The columns are cut into ranges, each a fixed factor wider than the one before. A range lists
// only the rows that reach it, so its table of rows by columns is within that factor of their
// items.
#pragma once

#include <array>
#include <cstdint>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/transposes/bitmaps_kokkos.hpp>
#else
#include <serrate/kernels/transposes/bitmaps_host.hpp>
#endif

namespace serrate::detail {

struct RangeSize {
  Index rows;
  Index bitmaps;
};

/// Gives the first range the offsets of its bitmaps, and returns how many there are. Blocks.
template <class Engine>
static Index open_first_range(Engine& engine, ColumnRange& result) {
  const ColumnRange range = result;
  const Index groups = range.groups.size() - 1;
  const Fault fault = engine.fault();
  const auto bitmaps_of = SERRATE_LAMBDA(Index group) {
    const Range rows = range.rows_of(group);
    if (rows.end == 0 && range.groups[group] < range.groups[group + 1]) fault.raise();
    return (rows.end - rows.begin) / bitmap_rows;
  };
  const In<Index> bitmaps = running_offsets(engine, over(groups), bitmaps_of);
  result.bitmaps = bitmaps.subspan(0, groups + 1);
  return engine.read(bitmaps, groups);
}

/// Turns `result` into the range to its right, as `open_first_range` leaves the first. Blocks.
template <class Engine>
static Index open_next_range(Engine& engine, ColumnRange& result) {
  const ColumnRange range = result;
  const Index column = range.first_column + range.columns;
  const Index count = range.groups.size() - 1;
  const auto reaches = SERRATE_LAMBDA(Index row) { return range.size_of(row) > column; };
  const Selection kept = select(engine, over(range.starts.size()), reaches);
  const Out<Index> groups = engine.template scratch<Index>(count + 1);
  const Out<Index> bitmaps = engine.template scratch<Index>(count + 1);
  const Out<RangeSize> found = engine.template scratch<RangeSize>(1);
  const auto bitmaps_of = SERRATE_LAMBDA(Index group) {
    return distance(kept.before(range.groups[group]), kept.before(range.groups[group + 1])) /
           bitmap_rows;
  };
  const auto open = SERRATE_LAMBDA(Index group, Index before) {
    groups.store(group, kept.before(range.groups[group]));
    bitmaps.store(group, before);
    if (group == count) found.store(0, RangeSize{kept.total(), before});
  };
  scan(engine, over(count), bitmaps_of, Add{}, open);
  const RangeSize size = engine.read(found, 0);

  const Out<Index> starts = engine.template scratch<Index>(size.rows);
  const Out<Index> stops = engine.template scratch<Index>(size.rows);
  const Out<Index> numbers = engine.template scratch<Index>(size.rows);
  const auto copy = SERRATE_LAMBDA(Index row, Index place) {
    starts.store(place, range.starts[row]);
    stops.store(place, range.stops[row]);
    numbers.store(place, range.number(row));
  };
  for_each_kept(engine, kept, copy);
  result = {};
  result.first_column = column;
  result.starts = In<Index>(starts).subspan(0, size.rows);
  result.stops = In<Index>(stops).subspan(0, size.rows);
  result.numbers = In<Index>(numbers).subspan(0, size.rows);
  result.groups = In<Index>(groups).subspan(0, count + 1);
  result.bitmaps = In<Index>(bitmaps).subspan(0, count + 1);
  return size.bitmaps;
}

/// Marks and counts the items of a range's bitmaps.
template <class Engine>
static void count_bitmaps(Engine& engine, ColumnRange& range, Index count) {
  const Index bitmap_columns = count * range.columns;
  const Out<Index> owners = engine.template scratch<Index>(count);
  const Out<Index> counts = engine.template scratch<Index>(bitmap_columns + 1);
  const Out<std::uint64_t> marks = engine.template scratch<std::uint64_t>(bitmap_columns);
  const Window<const Index> bitmaps = range.bitmaps;
  const auto owner = SERRATE_LAMBDA(Index bitmap) {
    return first_where(bitmaps.size() - 2,
                       [&](Index group) { return bitmaps[group + 1] > bitmap; });
  };
  map(engine, over(count), owner, owners);
  range.owners = In<Index>(owners).subspan(0, count);
  mark_bitmaps(engine, marks.subspan(0, bitmap_columns), range);
  const Window<const std::uint64_t> words(marks.data(), bitmap_columns);
  const auto size = SERRATE_LAMBDA(Index word) { return Index{count_bits(words[word])}; };
  scan(engine, over(bitmap_columns), size, Add{}, counts);
  range.words = words;
  range.counts = In<Index>(counts).subspan(0, bitmap_columns + 1);
}

/// The ranges of a table, which last as scratch does.
class ColumnRanges {
 public:
  /// Columns from `columns` on are ignored. The caller bounds `groups` and `columns` by spans. The
  /// groups should hold at most `capacity` items; many more are a fault. Blocks.
  template <class Engine>
  ColumnRanges(Engine& engine, In<Index> offsets, In<Index> group_offsets, Index groups,
               Index columns, Index capacity) {
    if (groups <= 0 || columns <= 0) return;
    ColumnRange range;
    range.starts = offsets.subspan(0, offsets.size() - 1);
    range.stops = offsets.subspan(1, offsets.size() - 1);
    range.groups = group_offsets.subspan(0, groups + 1);
    for (Index bitmaps = open_first_range(engine, range);;
         bitmaps = open_next_range(engine, range)) {
      // A range takes all that is left if that is little more than it would take anyway.
      const Index end = greater(range.first_column * column_range_growth, first_range_columns);
      const Index rest = columns - range.first_column;
      const bool is_last = columns <= 2 * end || range.starts.size() <= 2 * capacity / rest;
      range.columns = is_last ? rest : end - range.first_column;
      if (bitmaps > 0 && range.first_column > capacity / bitmap_rows / bitmaps) {
        engine.fault().raise();
        return;
      }
      if (bitmaps > 0) count_bitmaps(engine, range, bitmaps);
      ranges_[count_++] = range;
      if (is_last) break;
    }
    is_whole_ = true;
  }

  /// False if there are no slots, or after a fault.
  [[nodiscard]] bool is_whole() const { return is_whole_; }

  [[nodiscard]] const ColumnRange* begin() const { return ranges_.data(); }
  [[nodiscard]] const ColumnRange* end() const { return ranges_.data() + count_; }

 private:
  static_assert(column_range_growth >= 8, "21 ranges must cover any number of columns");
  std::array<ColumnRange, 21> ranges_;
  std::size_t count_ = 0;
  bool is_whole_ = false;
};

}  // namespace serrate::detail
