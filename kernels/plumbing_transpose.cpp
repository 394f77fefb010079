#include <serrate/kernels/plumbing_transpose.hpp>

#include <serrate/kernels/transposes/transposes.hpp>

namespace serrate::detail::list_offset_array {
namespace {

/// How much of a group's block of marks lies before the last that is not -1.
struct FilledPart {
  using State = Index;

  Out<Index> starts;
  Out<Index> stops;

  [[nodiscard]] SERRATE_FUNCTION State start(Index /*group*/) const { return 0; }
  [[nodiscard]] SERRATE_FUNCTION State add(State size, Index mark, Index rank) const {
    return greater(size, (rank + 1) & -Index{mark != -1});
  }
  [[nodiscard]] SERRATE_FUNCTION State combine(State a, State b) const { return greater(a, b); }

  SERRATE_FUNCTION void finish(State size, Index group, Range block) const {
    starts.store(group, block.begin);
    stops.store(group, block.begin + size);
  }
};

}  // namespace

template <class Engine>
void reduce_nonlocal_maxcount_offsetscopy(Engine& engine, Out<Index> longest, Out<Index> copy,
                                          In<Index> offsets, Index rows) {
  const Lists table(offsets, within(rows, copy.from(1)));
  const Window<Index> stops = copy.subspan(1, table.size());
  const auto size = SERRATE_LAMBDA(Index i, ListBounds row) {
    stops.store(i, row.stop);
    return row.size;
  };
  const auto finish = SERRATE_LAMBDA(Index most) {
    longest.store(0, greater(most, 0));
    copy.store(0, offsets[0]);
  };
  reduce(engine, over(table), size, Greatest<>{}, finish);
}
SERRATE_COMPILE(reduce_nonlocal_maxcount_offsetscopy, SERRATE_NO_TYPES)

template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 Index /*unused_items*/, Out<Index> last_slot, Out<Index> filled,
                                 Index filled_size, In<Index> /*unused_copy*/, In<Index> offsets,
                                 Index /*unused_rows*/, In<Index> group_offsets, Index groups,
                                 Index columns) {
  groups = lists_within(rows_within(groups, columns, slot_offsets.from(1)), group_offsets);
  const Index slots = groups * columns;
  const Index marks = within(filled_size, filled);
  const Window<Index> heads = slot_offsets.subspan(0, slots + 1);
  if (heads.size() == 0) return;
  const Transposed out{carry, heads, filled.subspan(0, lesser(marks, slots))};
  if (!transpose_table(engine, out, offsets, group_offsets, groups, columns)) return;

  map(engine, over(marks - slots), Progression{-1, 0}, filled.from(slots));
  const auto find_last = SERRATE_LAMBDA() {
    const auto is_full = [&](Index slot) { return heads[slot] == heads[slots]; };
    last_slot.store(0, first_where(slots, is_full) - 1);
  };
  once(engine, find_last);
}
SERRATE_COMPILE(reduce_nonlocal_preparenext, SERRATE_NO_TYPES)

template <class Engine>
void reduce_nonlocal_outstartsstops(Engine& engine, Out<Index> starts, Out<Index> stops,
                                    In<Index> filled, Index slots, Index groups) {
  const Index columns = groups <= 0 ? 0 : greater(slots, 0) / groups;
  segmented_reduce(engine, RegularLists{{columns, within(groups, starts, stops)}}, filled,
                   FilledPart{starts, stops});
}
SERRATE_COMPILE(reduce_nonlocal_outstartsstops, SERRATE_NO_TYPES)

template <class Engine>
void reduce_nonlocal_nextshifts(Engine& engine, Out<Index> lacking, Out<Index> skipped,
                                Out<Index> shifts, In<Index> offsets, Index /*unused_rows*/,
                                In<Index> /*unused_starts*/, In<Index> group_offsets, Index groups,
                                Index columns, Index items, In<Index> carry) {
  columns = groups <= 0 ? 0 : within(columns, lacking);
  groups = columns == 0 ? 0 : lists_within(groups, group_offsets);
  if (groups > 0) {
    count_lacking(engine, lacking.subspan(0, columns), skipped, offsets, group_offsets, groups);
  }
  gather_transposed(engine, shifts, skipped, carry.subspan(0, within(items, carry, shifts)));
}
SERRATE_COMPILE(reduce_nonlocal_nextshifts, SERRATE_NO_TYPES)

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> index, Index length) {
  length = within(length, carry, index);
  if (length == 0) return;
  const Window<Index> inverse = carry.subspan(0, length);
  const Window<const Index> positions = index.subspan(0, length);
  if (length <= Index{UINT32_MAX}) {
    // A transposed table begins with its least position.
    if (invert(engine, inverse, positions, positions.data())) return;
    const Out<Index> least = engine.template scratch<Index>(1);
    reduce(engine, over(positions), Itself{}, Least{}, least);
    const bool is_other = engine.read(least, 0) != engine.read(index, 0);
    if (is_other && invert(engine, inverse, positions, least.data())) return;
  }
  argsort_all(engine, In<Index>(index.data(), length, index.fault()), carry);
}
SERRATE_COMPILE(local_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 In<Index> group_offsets, Index size, Index /*unused_rows*/,
                                 Index groups) {
  const Lists rows(group_offsets, rows_within(groups, size, slot_offsets.from(1)));
  // One row more than fits is enough to fail, and keeps the sums from overflowing.
  const Index most = carry.size() / greater(size, 1) + 1;
  const auto height = SERRATE_LAMBDA(Index /*group*/, ListBounds own) {
    return lesser(own.items(), most);
  };
  const RegularGroups table{rows, as_source(running_offsets(engine, over(rows), height)), size};
  map(engine, over(1), Progression{0, 0}, slot_offsets);
  if (rows.size() == 0) return;

  const auto stop = SERRATE_LAMBDA(Index group, Index column) {
    return wrapping_add(table.above[group] * size, (column + 1) * table.height(group));
  };
  map(engine, Grid(over(rows.size()), size), stop, slot_offsets.from(1));
  transpose_groups(engine, carry, slot_offsets, table);
}
SERRATE_COMPILE(reduce_nonlocal_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
