// Reducing or sorting along an outer axis, which works down the columns of a table.
//
// The table's rows are lists, and come in groups. Slot `group * columns + column` holds the group's
// items in that column, by ascending row; the transposed order is slot after slot. The examples
// have offsets [0, 2, 2, 5, 6, 8] and group offsets [0, 3, 5]: rows of 2, 0, 3 and of 1, 2 items.
// Parameters whose names begin with `unused` are not read.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference::list_offset_array {

/// The offsets of a group's rows: one more than the rows, or none.
inline Window<const Index> offsets_of_group(In<Index> offsets, In<Index> group_offsets,
                                            Index group) {
  const Index rows = distance(group_offsets[group], group_offsets[group + 1]);
  return offsets.subspan(group_offsets[group], rows == 0 ? 0 : lesser(rows, none - 1) + 1);
}

inline Index columns_of_row(Window<const Index> offsets, Index row, Index columns) {
  return clamp(wrapping_subtract(offsets[row + 1], offsets[row]), 0, columns);
}

/// The length of the longest row, at least 0, and a copy of the `rows + 1` offsets.
/// The example gives 3.
inline void reduce_nonlocal_maxcount_offsetscopy(Out<Index> longest, Out<Index> copy,
                                                 In<Index> offsets, Index rows) {
  rows = lists_within(rows, offsets);
  Index most = 0;
  copy.store(0, offsets[0]);
  for (Index row = 0; row < rows; ++row) {
    most = greater(most, wrapping_subtract(offsets[row + 1], offsets[row]));
    copy.store(row + 1, offsets[row + 1]);
  }
  longest.store(0, most);
}

/// The items' positions in transposed order, the slots' `groups * columns + 1` offsets, and the
/// last slot that has items, or -1. Each of `filled_size` slots is marked with its own number if it
/// has items, else -1. Columns from `columns` on and rows in no group are left out, and a reversed
/// row or group is empty. The example gives carry [0, 2, 1, 3, 4, 5, 6, 7], offsets
/// [0, 2, 4, 5, 7, 8, 8], last slot 4 and marks [0, 1, 2, 3, 4, -1]. On a GPU it blocks.
/// This form is a counting sort of each group's items by column.
inline void reduce_nonlocal_preparenext(Out<Index> carry, Out<Index> slot_offsets,
                                        Index /*unused_items*/, Out<Index> last_slot,
                                        Out<Index> filled, Index filled_size,
                                        In<Index> /*unused_copy*/, In<Index> offsets,
                                        Index /*unused_rows*/, In<Index> group_offsets,
                                        Index groups, Index columns) {
  groups = lists_within(rows_within(groups, columns, slot_offsets.from(1)), group_offsets);
  filled_size = within(filled_size, filled);
  for (Index slot = 0; slot < filled_size; ++slot) filled.store(slot, -1);
  slot_offsets.store(0, 0);
  last_slot.store(0, -1);
  std::vector<Index> next;
  Index items = 0;
  for (Index group = 0; group < groups; ++group) {
    const Window<const Index> rows = offsets_of_group(offsets, group_offsets, group);
    next.assign(columns, 0);
    for (Index row = 0; row + 1 < rows.size(); ++row) {
      const Index size = columns_of_row(rows, row, columns);
      items += size;
      if (within(items, carry) < items) return;
      for (Index column = 0; column < size; ++column) ++next[column];
    }
    for (Index column = 0; column < columns; ++column) {
      const Index slot = group * columns + column;
      const Index size = next[column];
      next[column] = slot_offsets[slot];
      slot_offsets.store(slot + 1, next[column] + size);
      if (size > 0) last_slot.store(0, slot);
      if (size > 0 && slot < filled_size) filled.store(slot, slot);
    }
    for (Index row = 0; row + 1 < rows.size(); ++row) {
      const Index size = columns_of_row(rows, row, columns);
      for (Index column = 0; column < size; ++column) {
        carry.store(next[column]++, wrapping_add(rows[row], column));
      }
    }
  }
}

/// Cuts the marks of `slots` slots into `groups` equal blocks. Each list starts with its block and
/// stops after the last mark there that is not -1. The example gives [0, 3) and [3, 5).
inline void reduce_nonlocal_outstartsstops(Out<Index> starts, Out<Index> stops, In<Index> filled,
                                           Index slots, Index groups) {
  if (groups <= 0) return;
  const Index columns = greater(slots, 0) / groups;
  groups = within(groups, starts, stops);
  for (Index group = 0; group < groups; ++group) {
    const Window<const Index> block = filled.subspan(group * columns, columns);
    Index size = block.size();
    while (size > 0 && block[size - 1] == -1) --size;
    starts.store(group, group * columns);
    stops.store(group, group * columns + size);
  }
}

/// For each item of a grouped row, at its position in `skipped`, how many earlier rows of its group
/// are too short for its column; `shifts` is that, gathered by `carry`. `lacking` counts, for each
/// column, the rows of the last group that do not have it. The example gives lacking [0, 1, 2] and
/// skipped [0, 0, 1, 1, 2, 0, 0, 1]. Neither kind of offsets may decrease. On a GPU it blocks.
inline void reduce_nonlocal_nextshifts(Out<Index> lacking, Out<Index> skipped, Out<Index> shifts,
                                       In<Index> offsets, Index /*unused_rows*/,
                                       In<Index> /*unused_starts*/, In<Index> group_offsets,
                                       Index groups, Index columns, Index items, In<Index> carry) {
  columns = groups <= 0 ? 0 : within(columns, lacking);
  groups = columns == 0 ? 0 : lists_within(groups, group_offsets);
  std::vector<Index> having;  // For each column that the group has reached, its rows so far.
  for (Index group = 0; group < groups; ++group) {
    const Window<const Index> rows = offsets_of_group(offsets, group_offsets, group);
    having.clear();
    Index row = 0;
    for (; row + 1 < rows.size(); ++row) {
      const Window<Index> own = skipped.subspan(rows[row], columns_of_row(rows, row, columns));
      if (std::ssize(having) < own.size()) having.resize(own.size());
      for (Index column = 0; column < own.size(); ++column) {
        own.store(column, row - having[column]++);
      }
    }
    if (group < groups - 1) continue;
    having.resize(columns);
    for (Index column = 0; column < columns; ++column) lacking.store(column, row - having[column]);
  }
  items = within(items, shifts, carry);
  for (Index i = 0; i < items; ++i) shifts.store(i, skipped[carry[i]]);
}

/// The stable permutation that sorts `index`, which for a permutation is its inverse.
/// [7, 5, 6] gives [1, 2, 0]. On a GPU it blocks.
inline void local_preparenext(Out<Index> carry, In<Index> index, Index length) {
  Index* const end = carry.data() + within(length, carry, index);
  std::iota(carry.data(), end, Index{0});
  std::stable_sort(carry.data(), end, [&](Index a, Index b) { return index[a] < index[b]; });
}

}  // namespace serrate::detail::reference::list_offset_array

namespace serrate::detail::reference::regular_array {

/// The transposed order and the slots' offsets when every row has `size` items. Group offsets
/// [0, 2, 2, 3] and size 2 give carry [0, 2, 1, 3, 4, 5] and offsets [0, 2, 4, 4, 4, 5, 6].
inline void reduce_nonlocal_preparenext(Out<Index> carry, Out<Index> slot_offsets,
                                        In<Index> group_offsets, Index size, Index /*unused_rows*/,
                                        Index groups) {
  groups = lists_within(rows_within(groups, size, slot_offsets.from(1)), group_offsets);
  Index items = 0;
  slot_offsets.store(0, items);
  for (Index group = 0; group < groups; ++group) {
    const Index first = group_offsets[group];
    for (Index column = 0; column < size; ++column) {
      const Window<Index> slot = carry.subspan(items, distance(first, group_offsets[group + 1]));
      for (Index k = 0; k < slot.size(); ++k) {
        slot.store(k, wrapping_add(wrapping_multiply(first + k, size), column));
      }
      items += slot.size();
      slot_offsets.store(group * size + column + 1, items);
    }
  }
}

}  // namespace serrate::detail::reference::regular_array

SERRATE_PUBLISH_REFERENCE(list_offset_array, reduce_nonlocal_maxcount_offsetscopy)
SERRATE_PUBLISH_REFERENCE(list_offset_array, reduce_nonlocal_preparenext)
SERRATE_PUBLISH_REFERENCE(list_offset_array, reduce_nonlocal_outstartsstops)
SERRATE_PUBLISH_REFERENCE(list_offset_array, reduce_nonlocal_nextshifts)
SERRATE_PUBLISH_REFERENCE(list_offset_array, local_preparenext)
SERRATE_PUBLISH_REFERENCE(regular_array, reduce_nonlocal_preparenext)
