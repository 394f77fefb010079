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

/// A term of a list's digest, which changes with each argument.
SERRATE_FUNCTION Index digest_of(Index list, Index rank, Index item) {
  const Index odd = wrapping_add(wrapping_multiply(item, 2), 1);
  return wrapping_multiply(wrapping_multiply(wrapping_add(rank, 1), odd) ^ list, 0x9E3779B97F4A7C1);
}

/// A list and a rank in one value, so that one store writes both.
SERRATE_FUNCTION Index packed(Index list, Index rank) { return list * (Index{1} << 32) + rank; }

// ---- map

/// The example of map.hpp.
template <class Engine>
void last_positions(Engine& engine, Out<Index> last, In<Index> starts, In<Index> stops);

template <class Engine>
void map_each(Engine& engine, Out<Index> visits, Index count);

template <class Engine>
void run_once(Engine& engine, Out<Index> visits);

/// `out[i] = 3 * i`, truncated.
template <class Engine, class T>
void store_multiples(Engine& engine, Out<T> out, Index count);

template <class Engine>
void checked_copy(Engine& engine, Out<Index> copy, In<Index> values);

/// Stores each value and its position.
template <class Engine>
void checked_pairs(Engine& engine, Out<Index> copy, Out<Index> positions, In<Index> values);

/// Fails through a reporter.
template <class Engine>
void report_each(Engine& engine, In<Index> values);

/// Checks `first`, fails with Error::not_regular if `refuse`, and checks `second`.
template <class Engine>
void check_in_stages(Engine& engine, In<Index> first, bool refuse, In<Index> second);

/// `out[i] = a[i] - b[i] + addend + i`, truncated. It checks `a`.
template <class Engine>
void mix_bytes(Engine& engine, Out<std::int8_t> out, In<std::int8_t> a, In<std::int8_t> b,
               std::int8_t addend);

/// `out[i] = source[picks[i]]`.
template <class Engine>
void gather_items(Engine& engine, Out<Index> out, In<Index> source, In<Index> picks);

/// Stores `bases[row] + packed(row, column)` in each cell.
template <class Engine>
void map_grid(Engine& engine, Out<Index> cells, In<Index> bases, Index columns);

/// The attempt of a failure is `packed(row, column)`.
template <class Engine>
void check_grid(Engine& engine, In<Index> cells, Index columns);

/// Stores each cell's value and `packed(row, column)`.
template <class Engine>
void checked_grid(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> values,
                  Index columns);

/// Adds `packed(piece.begin, piece.end)` at each position of each piece.
template <class Engine>
void mark_pieces(Engine& engine, Out<Index> marks, Index count, Index grain);

/// The same for `count[0]` positions, but at most `most`.
template <class Engine>
void mark_late_pieces(Engine& engine, Out<Index> marks, In<Index> count, Index most, Index grain);

// ---- reduce

/// The example of reduce.hpp.
template <class Engine>
void total_size(Engine& engine, Out<Index> total, In<Index> starts, In<Index> stops);

template <class Engine>
void checked_total(Engine& engine, Out<Index> total, In<Index> values);

/// Adds the sum, the least and the greatest value to the three `results`.
template <class Engine>
void summarize(Engine& engine, Out<Index> results, Out<Index> visits, In<Index> values);

/// How many flags are not 0.
template <class Engine>
void total_flags(Engine& engine, Out<Index> total, In<std::int8_t> flags);

// ---- scan

/// The example of scan.hpp.
template <class Engine>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Index> starts, In<Index> stops);

/// The running `Compose` of the values.
template <class Engine>
void scan_maps(Engine& engine, Out<std::uint64_t> scales, Out<std::uint64_t> shifts,
               In<Index> values);

/// Replaces all values but the last, which is ignored, by their running sum.
template <class Engine>
void scan_in_place(Engine& engine, Out<Index> values);

/// The running count of flags that are not 0, by `running_offsets`.
template <class Engine>
void scan_flags(Engine& engine, Out<Index> sums, In<std::int8_t> flags);

template <class Engine>
void checked_sums(Engine& engine, Out<Index> sums, In<Index> values);

// ---- select

/// The example of select.hpp.
template <class Engine>
void project_index(Engine& engine, Out<Index> carry, Out<Index> next, In<Index> index);

/// `Selection::before` and `is_kept` at every position from -1 to one past the end.
template <class Engine>
void describe_flags(Engine& engine, Out<Index> before, Out<Index> is_kept, Out<Index> visits,
                    In<std::int8_t> flags);

/// The same for `count` flags that are packed in words.
template <class Engine>
void describe_words(Engine& engine, Out<Index> before, Out<Index> is_kept, In<std::uint64_t> words,
                    Index count);

/// Adds each kept position, plus 1, at its slot. The total comes through the host.
template <class Engine>
void emit_flags(Engine& engine, Out<Index> positions, Out<Index> total, In<std::int8_t> flags);

/// `store_slots`, only from the first to the last of the `only` offsets if there are any.
template <class Engine>
void slots_of_flags(Engine& engine, Out<std::int32_t> slots, In<std::int8_t> flags, In<Index> only);

/// Stores the odd values and their positions, and then each value's slot or -1. With `in_steps` it
/// selects first, and emits by `for_each_kept`.
template <class Engine>
void checked_odd(Engine& engine, Out<Index> odd, Out<Index> positions, Out<Index> slots,
                 In<Index> values, bool in_steps);

/// `select_ranks` of the flags that are not 0.
template <class Engine>
void ranks_of_flags(Engine& engine, Out<Index> ranks, Out<Index> kept_offsets,
                    In<std::int8_t> flags, In<Index> offsets, Index expected);

/// `select_in_place` with `item != previous`, or with `only_rises` with `item > previous`.
template <class Engine, class T>
void keep_changes(Engine& engine, Out<T> items, Out<Index> kept_offsets, In<Index> offsets,
                  bool only_rises);

// ---- for_each_item

/// The example of for_each_item.hpp.
template <class Engine>
void fill_from_starts(Engine& engine, Out<Index> carry, In<Index> offsets, In<Index> starts);

/// Adds `packed(list, rank) + 1` and stores the position, at each item's slot.
template <class Engine, OffsetType Offset>
void visit_places(Engine& engine, Out<Index> places, Out<Index> positions, In<Offset> offsets);

/// Adds `packed(list, rank) + 1` at each item's slot, with a visitor that has `visit_list`.
template <class Engine>
void visit_regular(Engine& engine, Out<Index> places, Index lists, Index each);

/// Stores the low byte of `firsts[list] + rank * steps[list]` at each item's slot. A block keeps
/// such runs in shared memory.
template <class Engine>
void fill_bytes(Engine& engine, Out<std::uint8_t> bytes, In<Index> offsets, In<Index> firsts,
                In<Index> steps);

/// Stores `packed(list, rank)` at each item's position, for offsets in any order.
template <class Engine>
void fill_positions(Engine& engine, Out<Index> places, In<Index> offsets);

/// Stores each item, or 0 if there is none, and `packed(list, rank)` at its slot. The identity and
/// attempt of a failure are its list and rank.
template <class Engine>
void checked_items(Engine& engine, Out<Index> copy, Out<Index> places, In<Index> items,
                   In<Index> offsets);

// ---- segmented_reduce

/// Adds to each list's digest the `digest_of` each item and of its range's ends; stores -1 instead
/// if ranks came out of order.
template <class Engine, class Item>
void digest_lists(Engine& engine, Out<Index> digests, In<Item> items, In<Index> offsets);

template <class Engine>
void digest_regular(Engine& engine, Out<Index> digests, In<Index> items, Index size);

/// For `Index`, the example of segmented_reduce.hpp.
template <class Engine, class T>
void sum_lists(Engine& engine, Out<T> sums, In<T> items, In<Index> offsets);

/// A short list folds as `3 * state + item`, which has no `combine`, and a long one as a sum.
template <class Engine>
void fold_short_apart(Engine& engine, Out<Index> folds, In<Index> items, In<Index> offsets);

/// Stores the bitwise or of each list, for which 3 `is_final`. A list's visits count its `add`s.
template <class Engine>
void or_lists(Engine& engine, Out<Index> ors, Out<Index> visits, In<std::int8_t> items,
              In<Index> offsets);

// ---- segmented_sort, partition and the inverse

/// Sorts by `values[i] % 10`, and stores those keys too.
template <class Engine>
void argsort_by_digit(Engine& engine, Out<Index> ranks, Out<Index> digits, In<Index> values,
                      In<Index> offsets, bool ascending);

/// For `std::int8_t` keys, the example of partition.hpp.
template <class Engine, class Key, class Rank>
void partition_keys(Engine& engine, Out<Rank> counts, Out<Rank> ranks, In<Key> keys);

/// Inverts `index` from its first item on, and stores whether that was a permutation.
template <class Engine>
void invert_index(Engine& engine, Out<Index> inverse, Out<Index> verdict, In<Index> index);

}  // namespace serrate::detail::probes
