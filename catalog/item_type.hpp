// The types of items and scalars, at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace serrate::detail::catalog {

enum class Type : std::uint8_t {
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
};

/// NumPy's names, in the order of `Type`.
inline constexpr std::array<std::string_view, 11> type_names = {
    "bool",   "int8",   "int16",  "int32",   "int64",  "uint8",
    "uint16", "uint32", "uint64", "float32", "float64"};

constexpr std::string_view name_of(Type type) { return type_names[static_cast<std::size_t>(type)]; }

/// Calls `visitor` with a zero of the type.
template <class Visitor>
constexpr decltype(auto) visit_type(Type type, const Visitor& visitor) {
  switch (type) {
    case Type::boolean:
      return visitor(bool{});
    case Type::int8:
      return visitor(std::int8_t{});
    case Type::int16:
      return visitor(std::int16_t{});
    case Type::int32:
      return visitor(std::int32_t{});
    case Type::int64:
      return visitor(std::int64_t{});
    case Type::uint8:
      return visitor(std::uint8_t{});
    case Type::uint16:
      return visitor(std::uint16_t{});
    case Type::uint32:
      return visitor(std::uint32_t{});
    case Type::uint64:
      return visitor(std::uint64_t{});
    case Type::float32:
      return visitor(float{});
    case Type::float64:
      break;
  }
  return visitor(double{});
}

constexpr std::size_t size_of(Type type) {
  return visit_type(type, [](auto zero) { return sizeof zero; });
}

constexpr bool is_floating(Type type) { return type == Type::float32 || type == Type::float64; }

template <class T>
consteval Type type_of() {
  auto type = Type::boolean;
  while (!visit_type(type, [](auto zero) { return std::is_same_v<decltype(zero), T>; })) {
    type = static_cast<Type>(static_cast<int>(type) + 1);
  }
  return type;
}

}  // namespace serrate::detail::catalog
