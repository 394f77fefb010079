// The stable segmented sort. It is compiled once for each width of item, not in kernel files.
//
// segmented_sort(engine, sorted, items, offsets, lists, ascending)
// segmented_argsort(engine, ranks, items, offsets, lists, ascending)
//     Within the span of each list, stores its items in order, or their places in the list. Other
//     slots are not written. Offsets are capped at `items.size()`. Offsets that are negative or
//     decrease are a fault, as is a list that leaves the output. NaNs come first in both directions
//     and tie, as -0 and +0 do. On a device it blocks.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/core/type_lists.hpp>
#include <serrate/kernels/primitives/engine.hpp>
#include <serrate/kernels/primitives/sort_keys.hpp>

namespace serrate::detail {

template <class Bits>
struct SortInput {
  In<Bits> items;
  In<Index> offsets;
  Index lists;
  SortKeys<Bits> keys;
};

template <class Bits>
void sort_bits(HostEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input);
template <class Bits>
void sort_bits(DeviceEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input);
template <class Bits>
void argsort_bits(HostEngine& engine, Out<Index> ranks, const SortInput<Bits>& input);
template <class Bits>
void argsort_bits(DeviceEngine& engine, Out<Index> ranks, const SortInput<Bits>& input);

template <ItemType T>
SortInput<BitsOf<T>> sort_input(In<T> items, In<Index> offsets, Index lists, bool ascending) {
  return {items.template as<BitsOf<T>>(), offsets, lists_within(lists, offsets),
          SortKeys<BitsOf<T>>::template of<T>(ascending)};
}

template <class Engine, ItemType T>
void segmented_sort(Engine& engine, Out<T> sorted, In<T> items, In<Index> offsets, Index lists,
                    bool ascending) {
  sort_bits(engine, sorted.template as<BitsOf<T>>(), sort_input(items, offsets, lists, ascending));
}

template <class Engine, ItemType T>
void segmented_argsort(Engine& engine, Out<Index> ranks, In<T> items, In<Index> offsets,
                       Index lists, bool ascending) {
  argsort_bits(engine, ranks, sort_input(items, offsets, lists, ascending));
}

}  // namespace serrate::detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define SERRATE_COMPILE_SORT(Engine, Bits)                             \
  template void sort_bits(Engine&, Out<Bits>, const SortInput<Bits>&); \
  template void argsort_bits(Engine&, Out<Index>, const SortInput<Bits>&);
// NOLINTEND(bugprone-macro-parentheses)

/// Every width, even in a build of one type for each kernel: their first types differ in width.
#define SERRATE_COMPILE_SORTS(Engine)         \
  SERRATE_COMPILE_SORT(Engine, std::uint64_t) \
  SERRATE_COMPILE_SORT(Engine, std::uint32_t) \
  SERRATE_COMPILE_SORT(Engine, std::uint16_t) \
  SERRATE_COMPILE_SORT(Engine, std::uint8_t)
