// Finds the members of a tuple from how many tuples follow it, as counting.hpp explains.
#pragma once

#include <cmath>
#include <cstdint>

#include <serrate/kernels/primitives/common/lists.hpp>
#include <serrate/kernels/tuples/counting.hpp>

namespace serrate::detail {

/// Stores the depths of the tuple that has `later` tuples after it, given `later` times `width!`.
/// A root in single precision is near each depth, and comparing integers settles it.
template <int width, class Unsigned>
SERRATE_FUNCTION void unrank_scaled(Unsigned scaled, Index* depths) {
  if constexpr (width == 1) {
    depths[0] = static_cast<Index>(scaled);
  } else {
    const auto real = static_cast<float>(scaled);
    const float root = width == 2 ? sqrtf(real) : (width == 3 ? cbrtf(real) : sqrtf(sqrtf(real)));
    auto depth = static_cast<Unsigned>(greater(root - 0.4F * (width - 1), 0));
    while (rising_product<width>(depth + 1) <= scaled) ++depth;
    while (rising_product<width>(depth) > scaled) --depth;
    depths[0] = static_cast<Index>(depth);
    unrank_scaled<width - 1>((scaled - rising_product<width>(depth)) / width, depths + 1);
  }
}

/// Stores tuples of 2, 3 or 4 members. Its columns are in registers, and it divides by constants.
template <int width>
struct NarrowTuples {
  static_assert(width >= 2 && width <= TableSummary::leading_rows);

  Window<Index> columns[width];
  Index gap;
  Index capacity = none;  ///< The tuples that all columns have room for.

  NarrowTuples(const Table<Out<Index>>& table, TupleKind kind) : gap(kind.gap) {
    for (int j = 0; j < width; ++j) {
      const Out<Index> column = table.leading_row(j);
      columns[j] = column.subspan(0, column.size());
      capacity = lesser(capacity, column.size());
    }
  }

  /// Member `j` at depth 0.
  [[nodiscard]] SERRATE_FUNCTION Index last_position(Index stop, int j) const {
    return wrapping_subtract(stop, 1 + gap * (width - 1 - j));
  }

  /// Requires `later < capacity`, which no memory lets come near 2^59.
  SERRATE_FUNCTION static void unrank(Index later, Index* depths) {
    const TupleCount scaled = static_cast<TupleCount>(later) * rising_product<width>(1U);
    if (scaled >> 31U == 0) return unrank_scaled<width>(static_cast<std::uint32_t>(scaled), depths);
    unrank_scaled<width>(scaled, depths);
  }

  /// Stores the tuple that has `later` after it in a list that ends at `stop`; `slot < capacity`.
  SERRATE_FUNCTION void store(Index slot, Index stop, Index later) const {
    Index depths[width];
    unrank(later, depths);
    SERRATE_UNROLL
    for (int j = 0; j < width; ++j) {
      columns[j].store(slot, wrapping_subtract(last_position(stop, j), depths[j]));
    }
  }
};

/// Stores tuples of any width, finding each depth by bisection.
struct WideTuples {
  Table<Out<Index>> columns;
  TupleKind kind;
  Index capacity;  ///< Of the longest column; a store beyond a shorter one is a fault.

  WideTuples(const Table<Out<Index>>& table, TupleKind kind)
      : columns(table), kind(kind), capacity(table.longest()) {}

  [[nodiscard]] SERRATE_FUNCTION Index last_position(Index stop, Index j) const {
    return wrapping_subtract(stop, 1 + kind.gap * (kind.width - 1 - j));
  }

  SERRATE_FUNCTION void store(Index slot, Index stop, Index later) const {
    auto rest = static_cast<TupleCount>(later);
    Index depth = 1;
    while (kind.width > 1 && count_tuples(depth, kind.width) <= rest) depth *= 2;
    for (Index j = 0; j + 1 < kind.width; ++j) {
      const Index members = kind.width - j;
      depth = first_where(depth, [&](Index x) { return count_tuples(x + 1, members) > rest; });
      rest -= count_tuples(depth, members);
      columns[j].store(slot, wrapping_subtract(last_position(stop, j), depth));
    }
    const Index last = kind.width - 1;
    columns[last].store(slot,
                        wrapping_subtract(last_position(stop, last), static_cast<Index>(rest)));
  }
};

}  // namespace serrate::detail
