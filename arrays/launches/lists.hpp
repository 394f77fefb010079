// The steps of runs, running sums, groups and choices.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>

namespace serrate::detail::arrays::launches {

/// Marks the first item and each that differs from the one before it. Items are reals, or unsigned.
template <class Engine, class Item>
void mark_changes(Engine& engine, Out<std::int8_t> marks, In<Item> items, bool nans_are_equal);

template <class Engine>
void mark_changed_strings(Engine& engine, Out<std::int8_t> marks, In<Index> offsets,
                          In<std::uint8_t> text);

/// Also marks the first item of each list.
template <class Engine>
void mark_starts(Engine& engine, Out<std::int8_t> marks, In<Index> offsets);

/// Marks the reals that are not NaN.
template <class Engine, class Item>
void mark_numbers(Engine& engine, Out<std::int8_t> marks, In<Item> items);

/// The offsets of each list's pieces, of which it has one at least, and each at most `size` items.
template <class Engine>
void count_pieces(Engine& engine, Out<Index> firsts, In<Index> offsets, Index size);

/// Where each of those pieces starts.
template <class Engine>
void cut_pieces(Engine& engine, Out<Index> starts, In<Index> firsts, In<Index> offsets, Index size);

/// The type in which items add up. Integers wrap, so their signs do not matter.
template <class Item>
using Sum = std::conditional_t<std::is_floating_point_v<Item>, Item, std::uint64_t>;

/// The running sums of each piece, from left to right, and its total.
template <class Engine, class Item>
void sum_pieces(Engine& engine, Out<Sum<Item>> sums, Out<Sum<Item>> totals, In<Item> items,
                In<Index> offsets);

/// Adds to the sums of each piece but a list's first what the pieces before it have come to.
template <class Engine, class Total>
void carry_into_pieces(Engine& engine, Out<Total> sums, In<Index> offsets, In<Total> carried,
                       In<Index> ranks);

/// Fails at the first key that is negative or not below `limit`.
template <class Engine>
void check_keys(Engine& engine, In<Index> keys, Index limit);

/// Each key less `least`, with wrapping.
template <class Engine, class Item>
void keys_from(Engine& engine, Out<std::uint32_t> small, In<Item> keys, Item least);

/// The positions in two arrays, laid end to end, that a mask chooses. A step of 0 repeats one item.
template <class Engine>
void choose_positions(Engine& engine, Out<Index> positions, In<std::int8_t> mask, Index set_step,
                      Index clear_start, Index clear_step);

}  // namespace serrate::detail::arrays::launches
