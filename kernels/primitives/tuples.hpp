// Counting and unranking the tuples of a list, exactly.
//
// A member's depth is how far it lies below the last position that it can take. Depths never grow
// along a tuple, and `count_tuples(x, k)` sequences of `k` depths stay below `x`. So a tuple of
// depths x[0], ..., x[n-1] is followed in its list by
//     count_tuples(x[0], n) + count_tuples(x[1], n - 1) + ... + count_tuples(x[n-1], 1)
// later ones, whatever the list's length, and taking each term as large as it can be inverts that.
#pragma once

#include <cmath>
#include <cstdint>

#include <serrate/core/span.hpp>
#include <serrate/kernels/primitives/bounds.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// A number of tuples. All beyond an `Index` are `too_many_tuples`.
using TupleCount = std::uint64_t;
inline constexpr TupleCount too_many_tuples = TupleCount{1} << 63U;

struct AddTupleCounts {
  using State = TupleCount;
  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return a + lesser(b, too_many_tuples - a);
  }
};

/// `x (x + 1) ... (x + factors - 1)`, which is `count_tuples(x, factors)` times `factors!`.
template <int factors, class Unsigned>
SERRATE_FUNCTION constexpr Unsigned rising_product(Unsigned x) {
  Unsigned product = 1;
  for (int k = 0; k < factors; ++k) product *= x + k;
  return product;
}

/// `count_tuples` for any arguments, in at most 34 steps: by then it has too many.
SERRATE_FUNCTION TupleCount count_tuples_stepwise(Index depths, Index width) {
  if (depths == 0) return 0;
  const auto steps = static_cast<TupleCount>(lesser(depths - 1, width));
  const auto larger = static_cast<TupleCount>(greater(depths - 1, width));
  TupleCount count = 1;
  for (TupleCount step = 1; step <= steps && count < too_many_tuples; ++step) {
    const TupleCount factor = larger + step;
    if ((count | factor) >> 32U == 0) {
      count = count * factor / step;
    } else if (count / step > too_many_tuples / factor) {
      count = too_many_tuples;
    } else {
      count = count / step * factor + count % step * factor / step;
    }
  }
  return lesser(count, too_many_tuples);
}

/// The binomial coefficient of `depths - 1 + width` over `width`, for `depths >= 0`, `width >= 1`.
SERRATE_FUNCTION TupleCount count_tuples(Index depths, Index width) {
  const auto x = static_cast<TupleCount>(depths);
  if (width == 2 && x >> 31U == 0) return rising_product<2>(x) / 2;
  if (width == 3 && x >> 20U == 0) return rising_product<3>(x) / 6;
  if (width == 4 && x >> 15U == 0) return rising_product<4>(x) / 24;
  return count_tuples_stepwise(depths, width);
}

/// Which tuples are wanted.
struct TupleKind {
  Index width;  ///< At least 1.
  Index gap;    ///< The least step from one member to the next: 0 with replacement, else 1.

  [[nodiscard]] SERRATE_FUNCTION TupleCount count(Index list_size) const {
    const Index reserved = gap * (width - 1);
    return count_tuples(greater(list_size, reserved) - reserved, width);
  }
};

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

/// The visitor of `expand` over the offsets of the lists' tuples, which start at 0.
template <class Tuples, OffsetType Offset>
struct TuplesOfLists {
  Tuples tuples;
  Bounds<Offset> lists;
  Bounds<Index> slots;

  SERRATE_FUNCTION void operator()(Place tuple) const {
    tuples.store(tuple.slot, lists.stop(tuple.list), slots.stop(tuple.list) - 1 - tuple.slot);
  }
};

/// The visitor of `grid_map` over lists of `size` items, which have `count` tuples each.
template <class Tuples>
struct TuplesOfRegularLists {
  Tuples tuples;
  Index size;
  Index count;

  SERRATE_FUNCTION void operator()(Index slot, Index list, Index rank) const {
    tuples.store(slot, wrapping_multiply(list + 1, size), count - 1 - rank);
  }
};

}  // namespace serrate::detail
