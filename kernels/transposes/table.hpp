// Transposes a ragged table, and counts for each item the rows above it that lack its column.
#pragma once

#include <serrate/kernels/transposes/column_ranges.hpp>

#ifndef SERRATE_FOR_KOKKOS
#include <serrate/kernels/transposes/long_rows.hpp>
#endif

namespace serrate::detail {

/// The items before each group, and then their total.
template <class Engine>
Window<const Index> items_before_groups(Engine& engine, const ColumnRanges& ranges, Index groups) {
  const Out<Index> items = engine.template scratch<Index>(groups + 1);
  for (const ColumnRange& range : ranges) {
    const auto add = SERRATE_LAMBDA(Index group) {
      const Index earlier = range.first_column == 0 ? 0 : items[group];
      items.store(group, earlier + Tail(range, group).group_items(range));
    };
    map(engine, over(groups), costly(add));
  }
  scan(engine, over(items.subspan(0, groups)), Itself{}, Add{}, items);
  return as_source(items);
}

/// False if the ranges of columns could not be made, which is a fault. Blocks.
template <class Engine>
bool transpose_table(Engine& engine, Transposed out, In<Index> offsets, In<Index> group_offsets,
                     Index groups, Index columns) {
#ifndef SERRATE_FOR_KOKKOS
  if (transpose_long_rows(engine, out, offsets, Lists(group_offsets, groups), columns)) return true;
#endif
  const ColumnRanges ranges(engine, offsets, group_offsets, groups, columns, out.positions.size());
  if (groups * columns > 0 && !ranges.is_whole()) return false;

  // A slot follows its group's items in earlier columns, so the slots need no scan.
  const Window<const Index> bases = items_before_groups(engine, ranges, groups);
  const auto open = SERRATE_LAMBDA(const ColumnRange& range, Index group, Range /*rows*/) {
    return range.first_column == 0 ? bases[group] : out.heads[group * columns + range.first_column];
  };
  const auto close = SERRATE_LAMBDA(const ColumnRange& range, const BitmapColumn& tail) {
    const Index top = tail.ahead + tail.rank;
    const Index slot = tail.group * columns + tail.column;
    out.heads.store(slot + 1, top + tail.size());
    if (slot < out.marks.size()) out.marks.store(slot, slot | -Index{tail.rank + tail.size() == 0});
    store_positions(out.positions.subspan(top, tail.size()), range, tail);
  };
  const auto begin = SERRATE_LAMBDA() { out.heads.store(0, 0); };
  once(engine, begin);
  for (const ColumnRange& range : ranges) visit_tails(engine, range, open, close);
  for (const ColumnRange& range : ranges) {
    store_bitmaps(engine, out.positions, range, {{out.heads.data(), out.heads.size()}, columns});
  }
  return true;
}

/// Stores for each item of a column how many earlier rows of its group lack that column.
struct Skipping {
  Out<Index> skipped;
  Window<const Index> groups;

  SERRATE_FUNCTION void operator()(const ColumnRange& range, const BitmapColumn& own) const {
    if (own.rows == 0) return;
    const Index settled = wrapping_add(groups[own.group], own.rank);
    own.for_each([&](Index row, Index place) {
      skipped.store(wrapping_add(range.starts[row], own.column),
                    wrapping_subtract(range.number(row) - place, settled));
    });
  }
};

/// Stores `skipped`, and to `lacking` how many rows of the last group lack each column. There must
/// be a group. Blocks.
template <class Engine>
void count_lacking_in_bitmaps(Engine& engine, Window<Index> lacking, Out<Index> skipped,
                              In<Index> offsets, In<Index> group_offsets, Index groups) {
  const ScratchScope scope(engine);
  const Skipping skip{skipped, group_offsets.subspan(0, groups + 1)};
  const auto open = SERRATE_LAMBDA(const ColumnRange& /*range*/, Index group, Range rows)->Index {
    return rows.begin < rows.end || group == groups - 1 ? 0 : none;
  };
  const auto close = SERRATE_LAMBDA(const ColumnRange& range, const BitmapColumn& tail) {
    if (tail.group == groups - 1) {
      const Index rows = distance(skip.groups[tail.group], skip.groups[groups]);
      lacking.store(tail.column, rows - tail.rank - tail.size());
    }
    skip(range, tail);
  };
  for (const ColumnRange& range :
       ColumnRanges(engine, offsets, group_offsets, groups, lacking.size(), skipped.size())) {
    visit_bitmaps(engine, range, skip);
    visit_tails(engine, range, open, close);
  }
}

}  // namespace serrate::detail
