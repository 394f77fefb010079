// group(engine, keys, offsets, columns)
//
// A stable counting sort of columns. Each key is a number below `offsets.size() - 1`, which is at
// most `most_groups`; any other is a fault. The items of each column move into the order of their
// keys, and the offsets say where each key's begin.
//
//   // Keys [1, 0, 1] and a column [7, 8, 9] give offsets = [0, 1, 3] and the column [8, 7, 9].
//   const MovedColumn column{items.data(), grouped.data(), sizeof(float)};
//   group(engine, keys, offsets, {&column, 1});
//
// Cost: on the host two passes, of which the second stays in the cache, with 4 bytes of scratch for
// each item. On a GPU a pass for each byte of keys that are out of order, and it blocks. It is
// compiled once, and not in the files of kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail {

inline constexpr Index most_groups = Index{1} << 32U;

/// An item for each key, and room for as many.
struct MovedColumn {
  const void* from;
  void* to;
  std::size_t item_bytes;  ///< 1, 2, 4 or 8.
};

/// `Key` is unsigned, of 32 or 64 bits.
template <class Key>
void group(HostEngine& engine, In<Key> keys, Out<Index> offsets,
           std::span<const MovedColumn> columns);

template <class Key>
void group(KokkosEngine& engine, In<Key> keys, Out<Index> offsets,
           std::span<const MovedColumn> columns);

/// Calls `visit(from, to)` with pointers to unsigned integers as wide as the items.
template <class Visit>
void with_items(const MovedColumn& column, const Visit& visit) {
  const auto as = [&]<class Bits>(Bits) {
    visit(static_cast<const Bits*>(column.from), static_cast<Bits*>(column.to));
  };
  if (column.item_bytes == 1) return as(std::uint8_t{});
  if (column.item_bytes == 2) return as(std::uint16_t{});
  if (column.item_bytes == 4) return as(std::uint32_t{});
  as(std::uint64_t{});
}

}  // namespace serrate::detail
