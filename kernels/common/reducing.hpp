// What the reducers share. Each reducer is compiled once for a width of integer, with the type's
// sign as data, since every instantiation of `segmented_reduce` is costly to compile.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include <serrate/core/reducer_types.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

/// The lists of `offsets` that have a slot in each of `per_list`. Any other is a fault.
template <class... Spans>
Lists<Index> lists_with_slots(In<Index> offsets, Index lists, const Spans&... per_list) {
  return {offsets, within(lists, per_list...)};
}

/// Stores the result of one of those lists. Without the guard, the host can store a vector of them.
template <class T>
SERRATE_FUNCTION void store_result(const Out<T>& results, Index list,
                                   std::type_identity_t<T> value) {
#ifdef SERRATE_ON_DEVICE
  results.store(list, value);
#else
  results.data()[list] = value;
#endif
}

template <class Bits>
inline constexpr Bits top_bit = Bits{1} << (8 * sizeof(Bits) - 1);

/// The bit that makes an `Item` negative; none for an unsigned type.
template <class Item>
inline constexpr BitsOf<Item> sign_bit = std::is_signed_v<Item> ? top_bit<BitsOf<Item>> : 0;

/// An output of integers of 32 or 64 bits. Sums and products are taken modulo 2^64 for both.
class IntegerResults {
 public:
  template <IntegerType Result>
  explicit IntegerResults(Out<Result> results)
      : data_(results.data()), wide_(sizeof(Result) == sizeof(std::uint64_t)) {}

  /// Requires that `list` has a slot.
  SERRATE_FUNCTION void store(Index list, std::uint64_t value) const {
    if (wide_) {
      static_cast<std::uint64_t*>(data_)[list] = value;
    } else {
      static_cast<std::uint32_t*>(data_)[list] = static_cast<std::uint32_t>(value);
    }
  }

 private:
  void* data_;
  bool wide_;
};

/// Converts items, read as `Stored`, to double.
template <class Stored>
class ToDouble {
 public:
  template <class Item>
  static ToDouble of() {
    ToDouble convert;
    if constexpr (is_narrow) {
      convert.flip_ = std::is_signed_v<Item> ? 0 : top_bit<Stored>;
      convert.bias_ = convert.flip_;
      if constexpr (std::is_same_v<Item, bool>) convert.ceiling_ = 1;
    }
    return convert;
  }

  SERRATE_FUNCTION double operator()(Stored item) const {
    if constexpr (is_narrow) {
      // An unsigned item is moved into the signed range, which vector instructions convert.
      if constexpr (sizeof(Stored) == 1) item = lesser(item, ceiling_);
      return static_cast<double>(static_cast<std::make_signed_t<Stored>>(item ^ flip_)) + bias_;
    } else {
      return static_cast<double>(item);
    }
  }

 private:
  static constexpr bool is_narrow = std::is_integral_v<Stored> && sizeof(Stored) < sizeof(Index);

  BitsOf<Stored> flip_ = 0;
  std::uint8_t ceiling_ = UINT8_MAX;
  double bias_ = 0;
};

/// How `ToDouble` reads an item: bools and integers of up to 32 bits by their width alone.
template <class Item>
using StoredAs = std::conditional_t<std::is_integral_v<Item> && sizeof(Item) < sizeof(Index),
                                    BitsOf<Item>, Item>;

}  // namespace serrate::detail
