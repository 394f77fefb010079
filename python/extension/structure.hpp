// The work on indices that awkward leaves to NumPy and CuPy. Items are only moved, so unsigned
// integers stand for all types of their width. An operation that returns a number blocks.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>

namespace serrate::detail::structure {

/// `out[i] = items[index[i]]`, where `shift` is added to a negative index. An index that is then
/// outside the items is a fault.
template <class Engine, class Item>
void gather(Engine& engine, Out<Item> out, In<Item> items, In<Index> index, Index shift);

/// `out[i] = mask[i] ? if_set[i] : if_clear[i]`.
template <class Engine, class Item>
void choose(Engine& engine, Out<Item> out, In<std::int8_t> mask, In<Item> if_set,
            In<Item> if_clear);

/// 1 if the two have the same items, and 0 if not.
template <class Engine, class Item>
Index equal(Engine& engine, In<Item> left, In<Item> right);

/// Fails unless `low <= index[i] < high` throughout.
template <class Engine>
void check_index(Engine& engine, In<Index> index, Index low, Index high);

/// Copies an index. Fails unless `0 <= index[i] < length` throughout.
template <class Engine>
void copy_index(Engine& engine, Out<Index> out, In<Index> index, Index length);

/// How many bytes are not zero.
template <class Engine>
Index count_set(Engine& engine, In<std::int8_t> mask);

/// Where they are: mask [0, 1, 1, 0, 1] gives [1, 2, 4].
template <class Engine>
void find_set(Engine& engine, Out<Index> positions, In<std::int8_t> mask);

/// As `find_set`, with the offsets of what each list keeps: that mask and offsets [0, 1, 5] give
/// [0, 0, 3]. Fails unless the offsets ascend from 0 to the end of the mask.
template <class Engine>
void mask_lists(Engine& engine, Out<Index> new_offsets, Out<Index> positions, In<std::int8_t> mask,
                In<Index> offsets);

/// The sum of the counts. Fails if one is negative, or if the sum might overflow.
template <class Engine>
Index total(Engine& engine, In<Index> counts);

/// Values [7, 8, 9] and counts [2, 0, 1] give [7, 7, 9].
template <class Engine>
void repeat(Engine& engine, Out<Index> out, In<Index> values, In<Index> counts);

}  // namespace serrate::detail::structure
