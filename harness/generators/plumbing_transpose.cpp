#include <algorithm>
#include <numeric>
#include <utility>

#include <serrate/harness/draws.hpp>

namespace serrate::detail::harness {
namespace {

const std::vector<std::string> groupings = {"one group", "many groups"};

/// The offsets of groups over `rows` rows, so few that their slots stay in proportion to the size.
/// Fuzzing leaves some rows in no group.
Integers draw_groups(Draft& draft, Index rows, Index columns) {
  Random& random = draft.random();
  const Index first = draft.sometimes(0.15) ? random.between(0, rows) : 0;
  const Index last = draft.sometimes(0.15) ? random.between(first, rows) : rows;
  if (draft.sometimes(0.03)) return {first};
  if (!draft.variant_has("many")) return {first, last};
  const Index affordable = (3 * draft.size() + 30) / greater(columns, 1);
  const Index wanted = draft.sometimes(0.5) ? random.between(2, 6) : rows / draft.vary(3, 1, 100);
  const Index groups = greater(lesser(wanted, affordable), 1);
  Integers offsets = draw_each(draft, groups + 1, [&](Index /*group*/, Random& local) {
    return local.between(first, last);
  });
  std::sort(offsets.begin(), offsets.end());
  offsets.front() = first;
  offsets.back() = last;
  return offsets;
}

/// Makes one row or group reversed, so that its neighbours overlap.
void sometimes_reverse(Draft& draft, Integers& offsets) {
  if (count_of(offsets) < 2 || !draft.sometimes(0.15)) return;
  const Index i = draft.random().below(count_of(offsets) - 1);
  std::swap(offsets[i], offsets[i + 1]);
}

struct Ragged {
  Integers offsets;
  Integers groups;
  Index columns = 0;

  explicit Ragged(Draft& draft) {
    const Integers lengths = draw_lengths(draft);
    offsets = draw_offsets(draft, lengths);
    for (const Index length : lengths) columns = greater(columns, length);
    if (draft.sometimes(0.15)) columns += draft.random().between(1, 20);
    groups = draw_groups(draft, count_of(lengths), columns);
  }

  [[nodiscard]] Index slots() const { return (count_of(groups) - 1) * columns; }

  /// The positions of the grouped items, in transposed order.
  [[nodiscard]] Integers transposed() const {
    Integers positions;
    Integers rows;
    for (Index group = 0; group + 1 < count_of(groups); ++group) {
      rows.resize(distance(groups[group], groups[group + 1]));
      std::iota(rows.begin(), rows.end(), groups[group]);
      for (Index column = 0; column < columns && !rows.empty(); ++column) {
        std::erase_if(rows, [&](Index row) { return offsets[row + 1] - offsets[row] <= column; });
        for (const Index row : rows) positions.push_back(offsets[row] + column);
      }
    }
    return positions;
  }

  void enter(Draft& draft) const {
    draft.input("offsets", offsets);
    draft.scalar("unused_rows", count_of(offsets) - 1);
    draft.input("group_offsets", groups);
    draft.scalar("groups", count_of(groups) - 1);
    draft.scalar("columns", columns);
  }
};

void maxcount_offsetscopy(Draft& draft) {
  Integers offsets = draw_offsets(draft, draw_lengths(draft), {.limit = none});
  sometimes_reverse(draft, offsets);
  draft.output("longest", 1);
  draft.output("copy", count_of(offsets));
  draft.input("offsets", offsets);
  draft.scalar("rows", count_of(offsets) - 1);
}

void preparenext(Draft& draft) {
  Ragged table(draft);
  sometimes_reverse(draft, table.offsets);
  sometimes_reverse(draft, table.groups);
  if (draft.sometimes(0.15)) table.columns = draft.random().between(0, table.columns);
  const Index items = count_of(table.transposed());
  const Index marks = draft.sometimes() ? draft.vary(0, 0, table.slots() + 5) : table.slots();
  table.enter(draft);
  draft.output("carry", items);
  draft.output("slot_offsets", table.slots() + 1);
  draft.scalar("unused_items", items);
  draft.output("last_slot", 1);
  draft.output("filled", marks);
  draft.scalar("filled_size", marks);
  draft.input("unused_copy", Integers{});
}

void outstartsstops(Draft& draft) {
  Random& random = draft.random();
  const Grid grid = draw_grid(draft);
  const bool has_holes = draft.sometimes();
  Integers filled(grid.cells(), -1);
  for (Index group = 0; group < grid.rows; ++group) {
    const Index first = group * grid.columns;
    for (Index slot = first + random.between(0, grid.columns); slot-- > first;) {
      filled[slot] = has_holes ? random.between(-2, 0) : slot;
    }
  }
  draft.output("starts", grid.rows);
  draft.output("stops", grid.rows);
  draft.input("filled", filled);
  draft.scalar("slots", grid.cells());
  draft.scalar("groups", grid.rows);
}

void nextshifts(Draft& draft) {
  const Ragged table(draft);
  Integers carry = table.transposed();
  if (!carry.empty() && draft.sometimes()) {
    Integers picks = draw_carry(draft, draft.vary(0, 0, count_of(carry) + 5), count_of(carry));
    for (Index& pick : picks) pick = carry[pick];
    carry = std::move(picks);
  } else if (!carry.empty() && draft.sometimes(0.5)) {
    // An early pick of an item that is counted late.
    std::swap(carry[draft.random().below(lesser(count_of(carry), 100))], carry.back());
  }
  table.enter(draft);
  draft.output("lacking", table.columns);
  draft.output("skipped", table.offsets.back());
  draft.output("shifts", count_of(carry));
  draft.input("unused_starts", Integers{});
  draft.scalar("items", count_of(carry));
  draft.input("carry", carry);
}

void local_preparenext(Draft& draft) {
  Random& random = draft.random();
  Integers index = Ragged(draft).transposed();
  const Index length = count_of(index);
  if (draft.sometimes(0.15)) {
    index = draw_any_integers(draft, "index", length);
  } else if (length > 0 && draft.sometimes()) {
    index[random.below(length)] = index[random.below(length)];
  } else if (draft.sometimes()) {
    const Index origin = draw_extreme(random);
    for (Index& position : index) position = wrapping_add(position, origin);
  }
  draft.output("carry", length);
  draft.input("index", index);
  draft.scalar("length", length);
}

void regular_preparenext(Draft& draft) {
  const Grid grid = draw_grid(draft);
  Integers groups = draw_groups(draft, grid.rows, grid.columns);
  sometimes_reverse(draft, groups);
  const Index count = count_of(groups) - 1;
  Index rows = 0;
  for (Index group = 0; group < count; ++group) rows += distance(groups[group], groups[group + 1]);
  draft.output("carry", rows * grid.columns);
  draft.output("slot_offsets", count * grid.columns + 1);
  draft.input("group_offsets", groups);
  draft.scalar("size", grid.columns);
  draft.scalar("unused_rows", grid.rows);
  draft.scalar("groups", count);
}

const std::vector<Shape> regular_shapes = {Shape::short_lists, Shape::medium_lists,
                                           Shape::long_lists, Shape::one};

const Generators entered = {
    {"ListOffsetArray_reduce_nonlocal_maxcount_offsetscopy_64", maxcount_offsetscopy, Work::lists},
    {"ListOffsetArray_reduce_nonlocal_preparenext_64", preparenext, Work::items, groupings},
    {"ListOffsetArray_reduce_nonlocal_outstartsstops_64",
     outstartsstops,
     Work::items,
     {},
     Judge::copy,
     regular_shapes},
    {"ListOffsetArray_reduce_nonlocal_nextshifts_64", nextshifts, Work::items, groupings},
    {"ListOffsetArray_local_preparenext_64", local_preparenext, Work::items, groupings},
    {"RegularArray_reduce_nonlocal_preparenext_64", regular_preparenext, Work::items, groupings,
     Judge::copy, regular_shapes},
};

}  // namespace
}  // namespace serrate::detail::harness
