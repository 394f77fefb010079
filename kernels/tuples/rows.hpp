// How the host stores the tuples of a list. It unranks at most once for a list, and copies the
// tuples of a short one from a table.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/tuning.hpp>
#include <serrate/kernels/tuples/unranking.hpp>

namespace serrate::detail {

/// Steps to the first tuple of the next row, a row being the tuples that differ in the last member.
template <std::size_t width>
constexpr void next_tuple_row(std::array<Index, width>& depths) {
  std::size_t lowered = width - 2;
  while (lowered > 0 && depths[lowered] == 0) --lowered;
  const Index depth = depths[lowered] - 1;
  for (std::size_t j = lowered; j < width; ++j) depths[j] = depth;
}

/// For each member, its depths in the last `host_tuple_table` tuples of any list, and then padding.
template <int width>
inline constexpr auto last_tuples = [] {
  std::array<std::array<Index, host_tuple_table + host_tuple_block>, width> table{};
  std::array<Index, width> depths{};
  for (Index at = host_tuple_table - 1; at >= 0; --at) {
    for (int j = 0; j < width; ++j) table[j][at] = depths[j];
    int raised = width - 1;
    for (; raised > 0 && depths[raised] == depths[raised - 1]; --raised) depths[raised] = 0;
    ++depths[raised];
  }
  return table;
}();

/// Stores, of a list whose tuples take `slots`, those in `owned`. Later slots of `owned` may be
/// overwritten, so that a short list takes no branch on its length.
template <int width>
void store_tuples(const NarrowTuples<width>& tuples, Range slots, Range owned, Index stop) {
  const Index count = slots.end - slots.begin;
  if (count <= host_tuple_table && slots.begin >= owned.begin &&
      slots.end + host_tuple_block <= owned.end) [[likely]] {
    Index rank = 0;
    do {
      for (int j = 0; j < width; ++j) {
        const Index* const depths = &last_tuples<width>[j][host_tuple_table - count + rank];
        Index* const members = tuples.columns[j].data() + slots.begin + rank;
        const Index last = tuples.last_position(stop, j);
        SERRATE_INDEPENDENT
        SERRATE_UNROLL_BY(1)
        for (Index k = 0; k < host_tuple_block; ++k) {
          members[k] = wrapping_subtract(last, depths[k]);
        }
      }
      rank += host_tuple_block;
    } while (rank < count);
    return;
  }
  const Index end = lesser(slots.end, owned.end);
  Index slot = greater(slots.begin, owned.begin);
  if (slot >= end) return;
  std::array<Index, width> depths{};
  tuples.unrank(slots.end - 1 - slot, depths.data());
  for (; slot < end; next_tuple_row(depths)) {
    const Index row = lesser(depths.back() + 1, end - slot);
    for (int j = 0; j < width; ++j) {
      const Index first = wrapping_subtract(tuples.last_position(stop, j), depths[j]);
      const Index step = j == width - 1 ? 1 : 0;
      for (Index k = 0; k < row; ++k) {
        tuples.columns[j].store(slot + k, wrapping_add(first, k * step));
      }
    }
    slot += row;
  }
}

/// Each tuple but the first follows from the one just stored.
inline void store_tuples(const WideTuples& tuples, Range slots, Range owned, Index stop) {
  const Index begin = greater(slots.begin, owned.begin);
  const Index end = lesser(slots.end, owned.end);
  if (begin < end) tuples.store(begin, stop, slots.end - 1 - begin);
  const Table<Out<Index>>& columns = tuples.columns;
  for (Index slot = begin + 1; slot < end; ++slot) {
    Index raised = tuples.kind.width - 1;
    while (raised > 0 && columns[raised][slot - 1] == tuples.last_position(stop, raised)) --raised;
    for (Index j = 0; j < raised; ++j) columns[j].store(slot, columns[j][slot - 1]);
    Index member = wrapping_add(columns[raised][slot - 1], 1);
    for (Index j = raised; j < tuples.kind.width; ++j) {
      columns[j].store(slot, member);
      member = wrapping_add(member, tuples.kind.gap);
    }
  }
}

}  // namespace serrate::detail
