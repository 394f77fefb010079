// Small kernels that each lay one primitive's calls bare. A `visits` buffer gains 1 for each call
// of a functor. A checking probe fails at a negative value, which is its attempt.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>
#include <serrate/core/status.hpp>

namespace serrate::detail::probes {

/// The maps `x -> scale * x + shift`, composed left to right: associative, but not commutative.
struct Compose {
  struct State {
    std::uint64_t scale;
    std::uint64_t shift;
  };
  SERRATE_FUNCTION static State of(Index value) {
    return {2 * static_cast<std::uint64_t>(value) + 1, static_cast<std::uint64_t>(value) ^ 0x55U};
  }
  SERRATE_FUNCTION static State neutral() { return {1, 0}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {a.scale * b.scale, a.shift * b.scale + b.shift};
  }
};

/// An item's share of its list's digest, which changes with the item, its position and its list.
SERRATE_FUNCTION Index digest_of(Index list, Index position, Index item) {
  return wrapping_multiply(wrapping_multiply(position + 1, item * 2 + 1) ^ list, 0x9E3779B97F4A7C1);
}

/// A list and a rank in one value, so that one store writes both.
SERRATE_FUNCTION Index packed(Index list, Index rank) { return list * (Index{1} << 32) + rank; }

template <class Engine>
void map_each(Engine& engine, Out<Index> visits, Index count);

template <class Engine>
void run_once(Engine& engine, Out<Index> visits);

template <class Engine>
void checked_copy(Engine& engine, Out<Index> copy, In<Index> values);

/// Fails through a reporter.
template <class Engine>
void report_each(Engine& engine, In<Index> values);

/// Checks `first`, fails with Error::not_regular if `refuse`, and checks `second`.
template <class Engine>
void check_in_stages(Engine& engine, In<Index> first, bool refuse, In<Index> second);

/// `out[i] = i % 101`.
template <class Engine, class T>
void tabulate_residues(Engine& engine, Out<T> out, Index count);

/// Adds `packed(row, column)` to each cell.
template <class Engine>
void map_grid(Engine& engine, Out<Index> cells, Index columns);

/// The attempt of a failure is `packed(row, column)`.
template <class Engine>
void check_grid(Engine& engine, In<Index> cells, Index columns);

template <class Engine>
void checked_total(Engine& engine, Out<Index> total, In<Index> values);

/// Adds the sum, the least and the greatest value to the three `results`.
template <class Engine>
void reduce_values(Engine& engine, Out<Index> results, Out<Index> visits, In<Index> values);

/// The running `Compose` of the values.
template <class Engine>
void scan_maps(Engine& engine, Out<std::uint64_t> scales, Out<std::uint64_t> shifts,
               In<Index> values);

/// Replaces all values but the last, which is ignored, by their running sum.
template <class Engine>
void scan_in_place(Engine& engine, Out<Index> values);

/// The running sum, by `running_offsets`.
template <class Engine>
void scan_flags(Engine& engine, Out<Index> sums, In<std::int8_t> flags);

template <class Engine>
void checked_sums(Engine& engine, Out<Index> sums, In<Index> values);

/// `Selection::before` and `rank_or_missing` at every position from -1 to one past the end.
template <class Engine>
void rank_flags(Engine& engine, Out<Index> before, Out<Index> ranks, Out<Index> visits,
                In<std::int8_t> flags);

/// Adds each kept position, plus 1, at its rank.
template <class Engine>
void compact_flags(Engine& engine, Out<Index> positions, Out<Index> total, In<std::int8_t> flags);

/// The odd values.
template <class Engine>
void checked_odd(Engine& engine, Out<Index> odd, In<Index> values);

/// Adds `packed(list, rank) + 1` and stores the position, at each item's slot.
template <class Engine, OffsetType Offset>
void expand_places(Engine& engine, Out<Index> places, Out<Index> positions, In<Offset> offsets);

/// Stores `packed(list, rank)` at each item's position.
template <class Engine>
void expand_in_any_order(Engine& engine, Out<Index> places, In<Index> offsets);

/// The identity and attempt of a failure are its list and rank.
template <class Engine>
void check_items(Engine& engine, In<Index> items, In<Index> offsets);

/// Stores `packed(list, rank)` at each item's slot.
template <class Engine>
void fill_slots(Engine& engine, Out<Index> places, In<Index> offsets);

/// Stores the low byte of `list + rank` at each item's slot.
template <class Engine>
void fill_bytes(Engine& engine, Out<std::uint8_t> bytes, In<Index> offsets);

/// As `expand_in_any_order`.
template <class Engine>
void fill_positions(Engine& engine, Out<Index> places, In<Index> offsets);

/// Adds to each list's digest the sum of its `digest_of`, and its range's length; stores -1
/// instead if positions came out of order.
template <class Engine, class Item>
void digest_lists(Engine& engine, Out<Index> digests, In<Item> items, In<Index> offsets);

template <class Engine>
void digest_regular(Engine& engine, Out<Index> digests, In<Index> items, Index size);

template <class Engine, class T>
void sum_lists(Engine& engine, Out<T> sums, In<T> items, In<Index> offsets);

/// A short list folds as `3 * state + item`, which has no `combine`, and a long one as a sum.
template <class Engine>
void fold_by_length(Engine& engine, Out<Index> folds, In<Index> items, In<Index> offsets);

/// Stores each value and its position.
template <class Engine>
void store_checked(Engine& engine, Out<Index> copy, Out<Index> positions, In<Index> values);

/// Stores each cell's value and `packed(row, column)`.
template <class Engine>
void store_grid(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> values,
                Index columns);

/// Stores the odd values and their positions, and then each value's rank among them or -1.
template <class Engine>
void store_odd(Engine& engine, Out<Index> odd, Out<Index> positions, Out<Index> ranks,
               In<Index> values);

/// Stores each item plus its list's number at its slot. A failure's identity is its position.
template <class Engine>
void store_items(Engine& engine, Out<Index> sums, In<Index> items, In<Index> offsets);

/// `out[i] = source[picks[i]]`.
template <class Engine>
void gather_items(Engine& engine, Out<Index> out, In<Index> source, In<Index> picks);

/// Inverts `index` from its first item on, and stores whether that was a permutation.
template <class Engine>
void invert_index(Engine& engine, Out<Index> inverse, Out<Index> verdict, In<Index> index);

}  // namespace serrate::detail::probes
