// The private parts of the kernels that reduce across lists, for the engine of this file.
#pragma once

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/transposes/inverse_kokkos.hpp>
#include <serrate/kernels/transposes/shifts_kokkos.hpp>
#else
#include <serrate/kernels/transposes/inverse_host.hpp>
#include <serrate/kernels/transposes/shifts_host.hpp>
#endif

namespace serrate::detail {

/// A regular table of `size` columns whose groups have `above[g + 1] - above[g]` rows.
struct RegularGroups {
  Lists<Index> rows;
  Window<const Index> above;
  Index size;

  [[nodiscard]] SERRATE_FUNCTION Index height(Index group) const {
    return above[group + 1] - above[group];
  }

  /// The positions in a column of a group.
  [[nodiscard]] SERRATE_FUNCTION Progression column(Index group, Index number) const {
    return {wrapping_add(wrapping_multiply(rows[group].start, size), number), size};
  }
};

/// The positions of a group, column by column.
struct ShortColumns {
  Progression first_column;
  Index height;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    // The middle of a cell is far enough from other columns for the rounding not to matter.
    const auto column =
        static_cast<Index>((static_cast<double>(rank) + 0.5) * (1.0 / static_cast<double>(height)));
    return wrapping_add(first_column(rank - column * height), column);
  }
};

template <class Engine>
void transpose_groups(Engine& engine, Out<Index> carry, In<Index> slot_offsets,
                      RegularGroups table) {
  const Index slots = table.rows.size() * table.size;
  if (slots <= carry.size() / tall_column) {
    const Out<Index> tops = engine.template scratch<Index>(slots);
    const auto top = SERRATE_LAMBDA(Index group, Index column) {
      return table.column(group, column).first;
    };
    map(engine, Grid(over(table.rows.size()), table.size), top, tops);
    const auto column = SERRATE_LAMBDA(Index slot) { return Progression{tops[slot], table.size}; };
    return for_each_item(engine, items_of(slot_offsets, slots), column, carry);
  }
  const Out<Index> heads = engine.template scratch<Index>(table.above.size());
  const auto head = SERRATE_LAMBDA(Index /*group*/, Index above) { return above * table.size; };
  map(engine, over(table.above), head, heads);
  const auto columns = SERRATE_LAMBDA(Index group) {
    return ShortColumns{table.column(group, 0), greater(table.height(group), 1)};
  };
  for_each_item(engine, items_of(heads, table.rows.size()), columns, carry);
}

}  // namespace serrate::detail
