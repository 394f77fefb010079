// The keys of `segmented_sort`, and the functions that its forms compile.
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

#include <serrate/kernels/engine/engine.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>

namespace serrate::detail {

/// Turns the bits of an item into an unsigned key that ascends in the wanted order. Its type is
/// data, so that one instantiation serves all types of a width, without a branch.
template <class Bits>
class SortKeys {
 public:
  template <ItemType T>
  static SortKeys of(bool ascending) {
    SortKeys keys;
    keys.flip_ = std::is_signed_v<T> ? sign : 0;
    if (!ascending) keys.flip_ = static_cast<Bits>(~keys.flip_);
    if constexpr (std::is_same_v<T, bool>) keys.ceiling_ = 1;
    if constexpr (FloatType<T>) {
      keys.magnitude_ = static_cast<Bits>(~sign);
      keys.infinity_ = std::bit_cast<Bits>(std::numeric_limits<T>::infinity());
    }
    return keys;
  }

  SERRATE_FUNCTION Bits operator()(Bits item) const {
    if constexpr (sizeof(Bits) < sizeof(float)) {
      return static_cast<Bits>(lesser(item, ceiling_) ^ flip_);
    } else {
      // A negative float becomes the two's complement of its magnitude, so -0 meets +0. No number
      // then has the key 0, which NaN gets.
      const Bits magnitude = item & magnitude_;
      const Bits negative = (item & (magnitude_ << 1U) & sign) != 0 ? ~Bits{0} : 0;
      const Bits integer = (item ^ (negative & magnitude_)) - negative;
      return magnitude > infinity_ ? 0 : integer ^ flip_;
    }
  }

 private:
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);

  Bits flip_ = 0;
  Bits ceiling_ = static_cast<Bits>(~Bits{0});
  Bits magnitude_ = 0;
  Bits infinity_ = 0;
};

template <class Bits>
struct SortInput {
  In<Bits> items;
  In<Index> offsets;
  Index lists;
  SortKeys<Bits> keys;
};

template <ItemType T>
SortInput<BitsOf<T>> sort_input(In<T> items, In<Index> offsets, Index lists, bool ascending) {
  return {items.template as<BitsOf<T>>(), offsets, lists_within(lists, offsets),
          SortKeys<BitsOf<T>>::template of<T>(ascending)};
}

template <class Bits>
void sort_bits(HostEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input);
template <class Bits>
void sort_bits(KokkosEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input);
template <class Bits>
void argsort_bits(HostEngine& engine, Out<Index> ranks, const SortInput<Bits>& input);
template <class Bits>
void argsort_bits(KokkosEngine& engine, Out<Index> ranks, const SortInput<Bits>& input);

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

}  // namespace serrate::detail
