#include <serrate/kernels/encodings.hpp>

#include <cmath>
#include <cstring>
#include <type_traits>

#include <serrate/core/number_kinds.hpp>
#include <serrate/core/valid_utf8.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::encodings {
namespace {

/// A number of any kind. Loads and stores meet in it, so that not every pair of kinds is compiled.
struct AnyNumber {
  double real;
  std::uint64_t bits;  ///< Of an integer.
  bool is_integer;
};

/// A GPU copies an unaligned number a byte at a time.
template <class T>
SERRATE_FUNCTION void copy_number(void* to, const void* from) {
  const auto both = reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from);
  if (both % sizeof(T) == 0) {
    *static_cast<T*>(to) = *static_cast<const T*>(from);
  } else {
    memcpy(to, from, sizeof(T));
  }
}

SERRATE_FUNCTION AnyNumber load_number(Index kind, const std::uint8_t* bytes) {
  return with_number_kind(kind, [=](auto value) {
    using T = decltype(value);
    copy_number<T>(&value, bytes);
    AnyNumber number{static_cast<double>(value), 0, std::is_integral_v<T>};
    if constexpr (std::is_integral_v<T>) number.bits = static_cast<std::uint64_t>(value);
    return number;
  });
}

/// False if the number does not fit. Stores nothing in an empty window.
SERRATE_FUNCTION bool store_number(Index kind, Window<std::uint8_t> bytes, AnyNumber number) {
  return with_number_kind(kind, [=](auto zero) {
    using T = decltype(zero);
    const T item =
        std::is_integral_v<T> ? static_cast<T>(number.bits) : static_cast<T>(number.real);
    if (bytes.size() > 0) copy_number<T>(bytes.data(), &item);
    if constexpr (std::is_integral_v<T>) {
      return number.is_integer && static_cast<std::uint64_t>(item) == number.bits &&
             (static_cast<double>(item) < 0) == (number.real < 0);
    } else {
      return std::isinf(item) == std::isinf(number.real);
    }
  });
}

}  // namespace

template <class Engine>
void convert_numbers(Engine& engine, Out<std::uint8_t> out, Index out_kind,
                     In<std::uint8_t> numbers, Index kind, Index length) {
  const Index width = bytes_of_number(kind);
  const Index out_width = bytes_of_number(out_kind);
  const auto convert = SERRATE_LAMBDA(Index i)->Check {
    const AnyNumber number = load_number(kind, numbers.data() + i * width);
    const bool fits = store_number(out_kind, out.subspan(i * out_width, out_width), number);
    return fits ? pass : fail(Error::number_does_not_fit, none, i);
  };
  map(engine, over(rows_within(length, width, numbers)), convert);
}
SERRATE_COMPILE(convert_numbers, SERRATE_NO_TYPES)

template <class Engine>
void pack_bits(Engine& engine, Out<std::uint8_t> bits, In<std::int8_t> mask, Index length) {
  const Window<const std::int8_t> bytes = mask.subspan(0, length);
  const auto pack = SERRATE_LAMBDA(Index i) {
    const Index count = lesser(bytes.size() - 8 * i, 8);
    unsigned packed = 0;
    for (int k = 0; k < count; ++k) packed |= (bytes[8 * i + k] != 0 ? 1U : 0U) << k;
    return packed;
  };
  map(engine, over(divide_up(bytes.size(), 8)), pack, bits);
}
SERRATE_COMPILE(pack_bits, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void check_utf8(Engine& engine, In<std::uint8_t> bytes, Index length, In<Offset> offsets,
                Index lists) {
  const Window<const std::uint8_t> text = bytes.subspan(0, length);
  const auto check_byte = SERRATE_LAMBDA(Index i)->Check {
    return is_utf8_at(text.data(), text.size(), i) ? pass : fail(Error::invalid_utf8, none, i);
  };
  map(engine, over(text.size()), check_byte);
  const auto check_start = SERRATE_LAMBDA(Index i, ListBounds list)->Check {
    const bool is_inside = list.stop > list.start && is_continuation(bytes[list.start]);
    return is_inside ? fail(Error::invalid_utf8, i, list.start) : pass;
  };
  map(engine, over(Lists(offsets, lists)), check_start);
}
SERRATE_COMPILE(check_utf8, SERRATE_SIGNED_OFFSET_TYPES)

}  // namespace serrate::detail::encodings
