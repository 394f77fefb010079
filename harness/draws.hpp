// The ingredients of generators. Each is plain and realistic in a benchmark, and ranges over its
// oddities when fuzzing. Large ones are drawn by several threads, with the same result.
#pragma once

#include <functional>
#include <string_view>

#include <serrate/harness/generator.hpp>
#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {

// ---- Lists

struct Lengths {
  Index least = 0;     ///< Shorter lists are lengthened to this.
  Index most = none;   ///< Longer lists are cut to this.
  Index items = none;  ///< Draw this many items in all, whatever the recipe's size.
  Index lists = none;  ///< Draw this many lists. Unless skewed, they have few items when fuzzing.
};

/// Lengths of the recipe's shape: `size` items in all, or `size` lists for `Work::lists`. Fuzzing
/// adds runs of empty lists, lists of equal length, and lengths around the primitives' thresholds.
Integers draw_lengths(Draft& draft, const Lengths& options = {});

struct Layout {
  /// The highest position, such as `draft.highest("starts")`, where no buffer holds the lists'
  /// items. Fuzzing then moves lists close to it. Otherwise they stay near 0.
  Index limit = 0;
  bool disjoint = false;      ///< Lists do not overlap, though they may be out of order.
  bool tame_empties = false;  ///< Empty lists too lie inside the extent.
};

/// Offsets that never decrease, one more than `lengths`. Fuzzing may start them above 0;
/// `running_sum` starts them at 0.
Integers draw_offsets(Draft& draft, const Integers& lengths, const Layout& layout = {});

struct Ranges {
  Integers starts;
  Integers stops;
  Index extent = 0;  ///< No list that has items stops beyond it.

  [[nodiscard]] Index count() const { return count_of(starts); }
  [[nodiscard]] Index size(Index list) const {
    return wrapping_subtract(stops[list], starts[list]);
  }

  /// Makes a list stop before it starts, with both ends small and not negative.
  void reverse(Index list, Random& random);
};

/// Lists of these lengths, end to end in a benchmark. Fuzzing adds gaps, shuffles and overlaps
/// them, and gives empty lists wild starts.
Ranges draw_ranges(Draft& draft, const Integers& lengths, const Layout& layout = {});

struct Grid {
  Index rows;
  Index columns;

  [[nodiscard]] Index cells() const { return rows * columns; }
};

/// Regular lists with about `size` cells: in a benchmark, as long as the shape's mean. When
/// fuzzing, either side may be 0 or nearly everything.
Grid draw_grid(Draft& draft);

// ---- Flat arrays

/// Which of `count` items are missing (1) or present (0). A benchmark has 50%, unless its variant
/// says "none", "10%" or "99%". Fuzzing has any rate from none to all, and runs.
Flags draw_missing(Draft& draft, Index count);

/// `flags`, or their negation, as the bytes of an int8 mask. Fuzzing sets any bits in a true one.
Flags draw_mask(Draft& draft, const Flags& flags, bool negate = false);

/// `count` positions below `extent`, which must be positive unless `count` is 0. In a benchmark
/// they ascend, or are random in a variant "shuffled". Fuzzing also repeats and reverses them.
Integers draw_carry(Draft& draft, Index count, Index extent);

/// An index of an option type: a carry that is negative (-1 in a benchmark) where `missing`.
/// If `extent` is 0, all are negative. Use `draw_carry` for an unsigned type.
Integers draw_option_index(Draft& draft, const Flags& missing, Index extent);

/// `count` tags below `kinds`: random, or in `tags_in_runs` one run of each, as a concatenation
/// leaves them. Fuzzing adds runs, and tags that are rare or absent.
Flags draw_tags(Draft& draft, Index count, Index kinds);

/// `count` integers from `low` to `high` inclusive. Fuzzing favours both ends.
Integers draw_integers(Draft& draft, Index count, Index low, Index high);

/// Integers that a kernel only passes on: below 1000 in a benchmark, else any of the parameter's
/// type.
Integers draw_any_integers(Draft& draft, std::string_view name, Index count);

/// An integer of that type that is at or near an end of its range, 0, or a power of two.
Index draw_extreme(Random& random, Type type = Type::int64);

/// Which floating items fuzzing draws. Integers have their whole range; as factors most are odd.
enum class Items : std::uint8_t {
  any,      ///< Ties, runs, zeros of both signs, NaN, infinities, subnormals, the largest numbers.
  terms,    ///< The same, but sums and small powers of the finite ones do not overflow.
  factors,  ///< The same, but the finite ones that are not 0 have magnitudes near 1.
  complex_factors,  ///< As `factors`, for the moduli of (re, im) pairs.
};

/// Sets an input to `count` items of its type, or a scalar to one. A complex item counts twice.
Buffer& draw_items(Draft& draft, std::string_view name, Index count, Items kind = Items::any);

/// Whether the variant is `ascending_items` or `descending_items`.
bool wants_sorted_items(const Draft& draft);

/// Sets an input to the items of these lists, each list sorted as the variant says.
void draw_sorted_items(Draft& draft, std::string_view name, const Integers& offsets);

// ---- Faults

/// Where to plant the recipe's faults among `count` lists or items: often the first, the last, at
/// the edge of a tile, side by side or the same place twice. None if `count` is 0.
Integers draw_faults(Draft& draft, Index count);

/// A position from `extent` to `highest`: most often `extent` itself, sometimes `highest`.
Index draw_beyond(Random& random, Index extent, Index highest = none);

// ---- Loops

/// `first`, and then the running sum of `lengths` on top of it.
Integers running_sum(const Integers& lengths, Index first = 0);
Index total_of(const Integers& values);
Index count_set(const Flags& flags);

/// Calls `visit(begin, end, random)` for the chunks of `[0, count)`, in any order or at once.
void for_chunks(Draft& draft, Index count, const std::function<void(Index, Index, Random&)>& visit);

/// `value(i, random)` for each `i` below `count`, computed in any order or at once.
template <class Function>
Integers draw_each(Draft& draft, Index count, const Function& value) {
  Integers values = zeroed<Index>(count);
  for_chunks(draft, count, [&](Index begin, Index end, Random& random) {
    for (Index i = begin; i < end; ++i) values[i] = value(i, random);
  });
  return values;
}

}  // namespace serrate::detail::harness
