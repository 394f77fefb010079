#include <serrate/kernels/plumbing_transpose.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/ragged_transpose.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

namespace serrate::detail::list_offset_array {
namespace {

struct FilledPart {
  using State = Index;
  Out<Index> starts;
  Out<Index> stops;

  [[nodiscard]] SERRATE_FUNCTION State start(Index /*group*/) const { return 0; }
  [[nodiscard]] SERRATE_FUNCTION State add(State stop, Index mark, Index slot) const {
    return greater(stop, (slot + 1) & -Index{mark != -1});
  }
  [[nodiscard]] SERRATE_FUNCTION State combine(State a, State b) const { return greater(a, b); }
  SERRATE_FUNCTION void finish(State stop, Index group, Range block) const {
    starts.store(group, block.begin);
    stops.store(group, greater(stop, block.begin));
  }
};

/// Stores the inverse of `index`, and says whether it was a permutation of consecutive integers.
template <class Engine>
bool invert(Engine& engine, Window<Index> inverse, Window<const Index> index) {
  const Out<Index> least = engine.template scratch<Index>(1);
  const auto clear = SERRATE_LAMBDA(Index i) {
    inverse.store(i, -1);
    return index[i];
  };
  reduce(engine, index.size(), Least{}, clear, StoreTo(least));
  const Out<Index> shared(inverse.data(), inverse.size(), engine.fault());
  const In<Index> origin = least;
  const auto scatter = SERRATE_LAMBDA(Index i) {
    const Index place = wrapping_subtract(index[i], origin[0]);
    if (shared.has(place)) atomic_store(shared, place, i);
  };
  map(engine, index.size(), scatter);
  const auto entry = SERRATE_LAMBDA(Index i) { return inverse[i]; };
  reduce(engine, index.size(), Least{}, entry, StoreTo(least));
  return engine.read(least, 0) >= 0;
}

}  // namespace

template <class Engine>
void reduce_nonlocal_maxcount_offsetscopy(Engine& engine, Out<Index> longest, Out<Index> copy,
                                          In<Index> offsets, Index rows) {
  const Bounds table(offsets, within(rows, copy.from(1)));
  const Window<Index> stops = copy.subspan(1, table.count());
  const auto size = SERRATE_LAMBDA(Index row) {
    const Index own = table.size(row);
    stops.store(row, table.stop(row));
    return own;
  };
  const auto finish = SERRATE_LAMBDA(Index most) {
    longest.store(0, greater(most, 0));
    copy.store(0, offsets[0]);
  };
  reduce(engine, table.count(), Greatest{}, size, finish);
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
  const Bands bands(engine, offsets, group_offsets, groups, columns, carry.size());

  // The slots' sizes are scanned where they lie.
  const Window<Index> heads = slot_offsets.subspan(0, slots + 1);
  if (heads.size() == 0) return;
  const auto count = SERRATE_LAMBDA(const Band& /*band*/, const Stack& tail) {
    heads.store(tail.group * columns + tail.column, tail.rank + tail.size());
  };
  for (const Band& band : bands) visit_tails(engine, band, count);
  const Window<Index> slot_marks = filled.subspan(0, lesser(marks, slots));
  const auto size = SERRATE_LAMBDA(Index slot) { return heads[slot]; };
  const auto mark = SERRATE_LAMBDA(Index slot, Index before) {
    if (slot < slot_marks.size()) slot_marks.store(slot, slot | -Index{heads[slot] == 0});
    heads.store(slot, before);
  };
  scan(engine, slots, Add{}, size, mark);
  const auto empty = SERRATE_LAMBDA(Index /*slot*/) { return Index{-1}; };
  tabulate(engine, filled.from(slots), marks - slots, empty);
  const auto find_last = SERRATE_LAMBDA() {
    const auto is_full = [&](Index slot) { return heads[slot] == heads[slots]; };
    last_slot.store(0, first_where(slots, is_full) - 1);
  };
  once(engine, find_last);

  const auto fill = SERRATE_LAMBDA(const Band& band, const Stack& stack) {
    if (stack.own == 0) return;
    const Index head = heads[stack.group * columns + stack.column];
    const Window<Index> own = carry.subspan(head + stack.rank, stack.size());
    if (own.size() == 0) return;
    stack.for_each([&](Index row, Index place) {
      own.store(place, wrapping_add(band.starts[row], stack.column));
    });
  };
  constexpr Index lanes = is_host<Engine> ? 1 : device_stack_lanes;
  for (const Band& band : bands) visit_stacks<lanes>(engine, band, fill);
}
SERRATE_COMPILE(reduce_nonlocal_preparenext, SERRATE_NO_TYPES)

template <class Engine>
void reduce_nonlocal_outstartsstops(Engine& engine, Out<Index> starts, Out<Index> stops,
                                    In<Index> filled, Index slots, Index groups) {
  const Index columns = groups <= 0 ? 0 : greater(slots, 0) / groups;
  segmented_reduce(engine, filled, RegularLists(columns, within(groups, starts, stops)),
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
  const auto count = SERRATE_LAMBDA(const Band& band, const Stack& stack) {
    if (stack.is_tail && stack.group == groups - 1) {
      const Index rows = distance(group_offsets[stack.group], group_offsets[groups]);
      lacking.store(stack.column, rows - stack.rank - stack.size());
    }
    if (stack.own == 0) return;
    const Index settled = wrapping_add(group_offsets[stack.group], stack.rank);
    stack.for_each([&](Index row, Index place) {
      skipped.store(wrapping_add(band.starts[row], stack.column),
                    wrapping_subtract(band.number(row) - place, settled));
    });
  };
  for (const Band& band : Bands(engine, offsets, group_offsets, groups, columns, skipped.size())) {
    visit_stacks<1>(engine, band, count);
  }
  const Window<const Index> positions = carry.subspan(0, items);
  const In<Index> counts = skipped;
  const auto gather = SERRATE_LAMBDA(Index i) { return counts[positions[i]]; };
  tabulate(engine, shifts, positions.size(), gather);
}
SERRATE_COMPILE(reduce_nonlocal_nextshifts, SERRATE_NO_TYPES)

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> index, Index length) {
  length = within(length, carry, index);
  if (length == 0 || invert(engine, carry.subspan(0, length), index.subspan(0, length))) return;
  const Out<Index> ends = engine.template scratch<Index>(2);
  const auto end = SERRATE_LAMBDA(Index i) { return i * length; };
  tabulate(engine, ends, 2, end);
  segmented_argsort(engine, carry, index, ends, 1, true);
}
SERRATE_COMPILE(local_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {

template <class Engine>
void reduce_nonlocal_preparenext(Engine& engine, Out<Index> carry, Out<Index> slot_offsets,
                                 In<Index> group_offsets, Index size, Index /*unused_rows*/,
                                 Index groups) {
  const Bounds rows(group_offsets, rows_within(groups, size, slot_offsets.from(1)));
  const Index slots = rows.count() * size;
  // One row more than fits is enough to fail, and keeps the sums from overflowing.
  const Index most = carry.size() / greater(size, 1) + 1;
  const auto height = SERRATE_LAMBDA(Index group) {
    return lesser(distance(rows.start(group), rows.stop(group)), most);
  };
  const In<Index> above = running_offsets(engine, rows.count(), height);
  const Out<Index> firsts = engine.template scratch<Index>(slots);
  const auto open = SERRATE_LAMBDA(Index slot, Index group, Index column) {
    const Index before = above[group];
    const Index after = above[group + 1];
    const Index first = wrapping_add(wrapping_multiply(rows.start(group), size), column);
    slot_offsets.store(slot + 1, before * size + (column + 1) * (after - before));
    firsts.store(slot, first);
  };
  grid_map(engine, slots, size, open);
  const auto zero = SERRATE_LAMBDA() { slot_offsets.store(0, 0); };
  once(engine, zero);
  const In<Index> tops = firsts;
  const auto column = SERRATE_LAMBDA(Index slot) { return Progression{tops[slot], size}; };
  fill_lists(engine, carry, slot_offsets, slots, column);
}
SERRATE_COMPILE(reduce_nonlocal_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
