#include <serrate/kernels/plumbing_transpose.hpp>

#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/ragged_transpose.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/inverse.hpp>
#include <serrate/kernels/primitives/device/nearby.hpp>
#else
#include <serrate/kernels/primitives/host/alone.hpp>
#include <serrate/kernels/primitives/host/inverse.hpp>
#include <serrate/kernels/primitives/host/long_rows.hpp>
#endif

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

/// Stores for each item of a stack how many earlier rows of its group lack its column.
struct Skipping {
  Out<Index> skipped;
  Window<const Index> groups;

  SERRATE_FUNCTION void operator()(const Band& band, const Stack& stack) const {
    if (stack.rows == 0) return;
    const Index settled = wrapping_add(groups[stack.group], stack.rank);
    stack.for_each([&](Index row, Index place) {
      skipped.store(wrapping_add(band.starts[row], stack.column),
                    wrapping_subtract(band.number(row) - place, settled));
    });
  }
};

#ifdef SERRATE_FOR_DEVICE

struct Survey {
  Index tallest;
  Range rows;
};

/// If no group fills a bundle, each item looks at the rows above it, and the slots, which may be
/// far more than the items, cost nothing. False if one does. Blocks.
bool count_lacking_by_items(DeviceEngine& engine, Window<Index> lacking, Out<Index> skipped,
                            In<Index> offsets, Window<const Index> groups) {
  const Index count = groups.size() - 1;
  if (offsets.size() > count * bundle_rows) return false;
  const Out<Survey> survey = engine.scratch<Survey>(1);
  Survey* const found = survey.data();
  const auto height = SERRATE_LAMBDA(Index group) {
    return distance(groups[group], groups[group + 1]);
  };
  const auto note = SERRATE_LAMBDA(Index tallest) {
    *found = {tallest, {groups[0], groups[count]}};
  };
  reduce(engine, count, Greatest{}, height, note);
  const Survey all = engine.read(survey, 0);
  const Index rows = distance(all.rows.begin, all.rows.end);
  if (all.tallest >= bundle_rows || rows == 0 || rows >= offsets.size()) return false;
  const Window<const Index> own = offsets.subspan(all.rows.begin, rows + 1);
  if (own.size() == 0) return true;

  const Out<Byte> above = engine.scratch<Byte>(rows);
  const auto place = SERRATE_LAMBDA(Place row) { above.store(row.slot, row.rank); };
  expand(engine, In<Index>(groups.data(), groups.size(), engine.fault()), count, rows, place);
  const auto lacking_among = SERRATE_LAMBDA(Index end, Index earlier, Index column) {
    int lacks = 0;
    Index stop = own[end];
    SERRATE_NO_UNROLL
    for (const Index* start = own.data() + end; start > own.data() + greater(end - earlier, 0);) {
      const Index next = stop;
      stop = load(--start);
      lacks += wrapping_subtract(next, stop) <= column ? 1 : 0;
    }
    return lacks;
  };
  const Window<const Byte> heights(above.data(), rows);
  const auto store = SERRATE_LAMBDA(Place item) {
    const int lacks = lacking_among(item.list, heights[item.list], item.rank);
    skipped.store_when(item.rank < lacking.size(), item.position, lacks);
  };
  expand(engine, In<Index>(own.data(), own.size(), engine.fault()), rows, skipped.size(), store);
  const auto close = SERRATE_LAMBDA(Index column) {
    lacking.store(column, lacking_among(rows, distance(groups[count - 1], groups[count]), column));
  };
  map(engine, lacking.size(), close);
  return true;
}

#endif

template <class Engine>
void count_lacking(Engine& engine, Window<Index> lacking, Out<Index> skipped, In<Index> offsets,
                   In<Index> group_offsets, Index groups) {
  const ScratchScope scope(engine);
  const Skipping skip{skipped, group_offsets.subspan(0, groups + 1)};
#ifdef SERRATE_FOR_DEVICE
  if (count_lacking_by_items(engine, lacking, skipped, offsets, skip.groups)) return;
#endif
  const auto open = SERRATE_LAMBDA(const Band& /*band*/, Index group, Range rows)->Index {
    return rows.begin < rows.end || group == groups - 1 ? 0 : none;
  };
  const auto close = SERRATE_LAMBDA(const Band& band, const Stack& tail) {
    if (tail.group == groups - 1) {
      const Index rows = distance(skip.groups[tail.group], skip.groups[groups]);
      lacking.store(tail.column, rows - tail.rank - tail.size());
    }
    skip(band, tail);
  };
  for (const Band& band :
       Bands(engine, offsets, group_offsets, groups, lacking.size(), skipped.size())) {
    visit_bundles(engine, band, skip);
    visit_tails(engine, band, open, close);
  }
}

/// The items before each group, and then their total.
template <class Engine>
Window<const Index> items_before_groups(Engine& engine, const Bands& bands, Index groups) {
  const Window<Index> items = engine.template scratch<Index>(groups + 1).subspan(0, groups + 1);
  for (const Band& band : bands) {
    const auto add = SERRATE_LAMBDA(Index group) {
      const Index earlier = band.first_column == 0 ? 0 : items[group];
      items.store(group, earlier + Tail(band, group).group_items(band));
    };
    map(engine, groups, add);
  }
  const auto size = SERRATE_LAMBDA(Index group) { return items[group]; };
  const auto store = SERRATE_LAMBDA(Index group, Index before) { items.store(group, before); };
  scan(engine, groups, Add{}, size, store);
  return {items.data(), items.size()};
}

/// False if the bands could not be made, which is a fault.
template <class Engine>
bool transpose_table(Engine& engine, Transposed out, In<Index> offsets, In<Index> group_offsets,
                     Index groups, Index columns) {
#ifndef SERRATE_FOR_DEVICE
  if (transpose_long_rows(engine, out, offsets, Bounds(group_offsets, groups), columns))
    return true;
#endif
  const Bands bands(engine, offsets, group_offsets, groups, columns, out.positions.size());
  if (groups * columns > 0 && !bands.is_whole()) return false;

  // A slot follows its group's items in earlier columns, so the slots need no scan.
  const Window<const Index> bases = items_before_groups(engine, bands, groups);
  const auto open = SERRATE_LAMBDA(const Band& band, Index group, Range /*rows*/) {
    return band.first_column == 0 ? bases[group] : out.heads[group * columns + band.first_column];
  };
  const auto close = SERRATE_LAMBDA(const Band& band, const Stack& tail) {
    const Index top = tail.ahead + tail.rank;
    const Index slot = tail.group * columns + tail.column;
    out.heads.store(slot + 1, top + tail.size());
    if (slot < out.marks.size()) out.marks.store(slot, slot | -Index{tail.rank + tail.size() == 0});
    store_positions(out.positions.subspan(top, tail.size()), band, tail);
  };
  once(
      engine, SERRATE_LAMBDA() { out.heads.store(0, 0); });
  for (const Band& band : bands) visit_tails(engine, band, open, close);
  for (const Band& band : bands) {
    store_bundles(engine, out.positions, band, {{out.heads.data(), out.heads.size()}, columns});
  }
  return true;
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
  reduce(engine, table.count(), Greatest{}, reading(engine, size, table, stops), finish);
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
  const auto empty = SERRATE_LAMBDA(Index /*slot*/) { return Index{-1}; };
  tabulate(engine, filled.from(slots), marks - slots, empty);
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
  const Window<Index> last = lacking.subspan(0, columns);
  const Window<const Index> positions = carry.subspan(0, within(items, carry, shifts));
  const Window<Index> out = shifts.subspan(0, positions.size());
  const In<Index> counts = skipped;
#ifdef SERRATE_FOR_DEVICE
  if (groups > 0) count_lacking(engine, last, skipped, offsets, group_offsets, groups);
  const auto gather = SERRATE_LAMBDA(Index i, Index position) { out.store(i, counts[position]); };
  visit_nearby(engine, positions, counts.size(), gather);
#else
  Index done = 0;
  if (groups > 0 && engine.shares_for(offsets.size() + skipped.size()) == 1) {
    done = count_lacking_alone(engine, last, skipped, offsets, group_offsets.subspan(0, groups + 1),
                               out, positions);
  } else if (groups > 0) {
    count_lacking(engine, last, skipped, offsets, group_offsets, groups);
  }
  const Window<const Index> rest = carry.subspan(done, positions.size() - done);
  const auto gather = [=](Index i) { return counts[rest[i]]; };
  tabulate(engine, shifts.from(done), rest.size(), gathering(engine, gather, counts, rest));
#endif
}
SERRATE_COMPILE(reduce_nonlocal_nextshifts, SERRATE_NO_TYPES)

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> index, Index length) {
  length = within(length, carry, index);
  if (length == 0) return;
  const Window<Index> inverse = carry.subspan(0, length);
  const Window<const Index> positions = index.subspan(0, length);
  const Out<Index> ends = engine.template scratch<Index>(2);
  const auto position = SERRATE_LAMBDA(Index i) { return positions[i]; };
  if (length <= Index{UINT32_MAX}) {
    // A transposed table begins with its least position.
    if (invert(engine, inverse, positions, positions.data())) return;
    reduce(engine, length, Least{}, position, StoreTo(ends));
    const bool is_other = engine.read(ends, 0) != engine.read(index, 0);
    if (is_other && invert(engine, inverse, positions, ends.data())) return;
  }
  const auto end = SERRATE_LAMBDA(Index i) { return i * length; };
  tabulate(engine, ends, 2, end);
  segmented_argsort(engine, carry, index, ends, 1, true);
}
SERRATE_COMPILE(local_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::regular_array {
namespace {

/// A regular table of `size` columns whose groups have `above[g + 1] - above[g]` rows.
struct Groups {
  Bounds<Index> rows;
  Window<const Index> above;
  Index size;

  [[nodiscard]] SERRATE_FUNCTION Index height(Index group) const {
    return above[group + 1] - above[group];
  }

  /// The positions in a column of a group.
  [[nodiscard]] SERRATE_FUNCTION Progression column(Index group, Index number) const {
    return {wrapping_add(wrapping_multiply(rows.start(group), size), number), size};
  }
};

#ifdef SERRATE_FOR_DEVICE

/// Slots with at least so many items on average are worth being lists of their own. Items of
/// shorter ones find their slot by a division.
constexpr Index tall_slot = 16;

void transpose_groups(DeviceEngine& engine, Out<Index> carry, In<Index> slot_offsets,
                      Groups table) {
  const Index slots = table.rows.count() * table.size;
  if (slots <= carry.size() / tall_slot) {
    const Out<Index> firsts = engine.scratch<Index>(slots);
    const auto open = SERRATE_LAMBDA(Index slot, Index group, Index column) {
      firsts.store(slot, table.column(group, column).first);
    };
    grid_map(engine, slots, table.size, open);
    const Window<const Index> tops(firsts.data(), slots);
    const auto column = SERRATE_LAMBDA(Index slot) { return Progression{tops[slot], table.size}; };
    return fill_lists(engine, carry, slot_offsets, slots, column);
  }
  const Out<Index> heads = engine.scratch<Index>(table.above.size());
  const auto head = SERRATE_LAMBDA(Index group) { return table.above[group] * table.size; };
  tabulate(engine, heads, heads.size(), head);
  const auto store = SERRATE_LAMBDA(Place item) {
    const Index height = greater(table.height(item.list), 1);
    const Index column = item.rank / height;
    carry.store(item.slot, table.column(item.list, column)(item.rank - column * height));
  };
  expand(engine, heads, table.rows.count(), carry.size(), store);
}

#else

void transpose_groups(HostEngine& engine, Out<Index> carry, In<Index> /*slot_offsets*/,
                      Groups table) {
  const Index items = table.above[table.rows.count()] * table.size;
  const Window<Index> out = carry.subspan(0, items);
  const bool bypass = should_bypass(engine, out.size(), sizeof(Index));
  for_ranges(engine, "columns", out.size(), 1, [=](Index begin, Index end) {
    AppendedStream stream({out.data() + begin, end - begin}, bypass);
    Appender positions(stream);
    const auto ends_beyond = [&](Index k) { return table.above[k + 1] * table.size > begin; };
    Index group = first_where(table.rows.count(), ends_beyond);
    Index column = (begin - table.above[group] * table.size) / table.height(group);
    Index rank = (begin - table.above[group] * table.size) % table.height(group);
    const auto left = [&] { return end - begin - positions.size(); };
    for (; left() > 0; ++group, column = 0) {
      const Index height = table.height(group);
      if (height == 1) {
        positions.append(Progression{table.column(group, 0).first, 1}, column,
                         lesser(table.size - column, left()));
        continue;
      }
      for (; height > 0 && column < table.size && left() > 0; ++column, rank = 0) {
        positions.append(table.column(group, column), rank, lesser(height - rank, left()));
      }
    }
  });
}

#endif

}  // namespace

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
  const Groups table{
      rows, running_offsets(engine, rows.count(), height).subspan(0, rows.count() + 1), size};
  const auto zero = SERRATE_LAMBDA() { slot_offsets.store(0, 0); };
  once(engine, zero);
  if (slots == 0) return;
  const auto stop = SERRATE_LAMBDA(Index /*slot*/, Index group, Index column) {
    return wrapping_add(table.above[group] * size, (column + 1) * table.height(group));
  };
  grid_map(engine, slots, size, storing(stop, slot_offsets.subspan(1, slots)));
  transpose_groups(engine, carry, slot_offsets, table);
}
SERRATE_COMPILE(reduce_nonlocal_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
