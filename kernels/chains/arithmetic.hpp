// The arithmetic of chains that is more than one operator. Where NumPy and CuPy differ it follows
// CuPy, beside which chains run.
#pragma once

#include <cmath>
#include <numbers>
#include <type_traits>

#include <serrate/core/macros.hpp>
#include <serrate/kernels/chains/chain.hpp>

namespace serrate::detail::chains {

/// The type in which sums and products of `T` wrap.
template <class T>
using Wrapping = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::type_identity<T>>::type;

template <class T>
SERRATE_FUNCTION bool is_negative(T a) {
  if constexpr (std::is_signed_v<T>) return a < 0;
  return false;
}

template <class T>
SERRATE_FUNCTION bool is_nan(T a) {
  if constexpr (std::is_floating_point_v<T>) return std::isnan(a);
  return false;
}

template <class T>
SERRATE_FUNCTION T negated(T a) {
  return static_cast<T>(-static_cast<Wrapping<T>>(a));
}

template <class T>
SERRATE_FUNCTION T absolute(T a) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::fabs(a);
  } else {
    return is_negative(a) ? negated(a) : a;
  }
}

template <class T>
SERRATE_FUNCTION T shifted_left(T a, T count) {
  const auto bits = static_cast<Wrapping<T>>(count);
  return bits < 8 * sizeof(T) ? static_cast<T>(static_cast<Wrapping<T>>(a) << bits) : T{0};
}

template <class T>
SERRATE_FUNCTION T shifted_right(T a, T count) {
  const auto bits = static_cast<Wrapping<T>>(count);
  return bits < 8 * sizeof(T) ? a >> bits : negated(T{is_negative(a)});
}

/// Dividing by zero gives 0, and so does a negative power of anything but 1 or -1.
template <class T>
requires std::is_integral_v<T> SERRATE_NOT_INLINED T costly(Operation operation, T a, T b) {
  if (operation == Operation::power) {
    if (is_negative(b) && absolute(a) != 1) return 0;
    Wrapping<T> power = 1;
    auto base = static_cast<Wrapping<T>>(a);
    for (auto bits = static_cast<Wrapping<T>>(b); bits != 0; bits >>= 1U, base *= base) {
      if ((bits & 1U) != 0) power *= base;
    }
    return static_cast<T>(power);
  }
  if (b == 0) return 0;
  if (is_negative(b) && negated(b) == 1)
    return operation == Operation::floor_divide ? negated(a) : 0;
  const T rest = a % b;
  const bool rounds_up = rest != 0 && is_negative(rest) != is_negative(b);
  if (operation == Operation::floor_divide) return a / b - T{rounds_up};
  return rounds_up ? rest + b : rest;
}

template <class T>
requires std::is_floating_point_v<T> SERRATE_NOT_INLINED T costly(Operation operation, T a, T b) {
  switch (operation) {
    // clang-format off
    case Operation::floor_divide: return std::floor(a / b);
    case Operation::remainder: return std::fma(-std::floor(a / b), b, a);
    case Operation::fmod: return std::fmod(a, b);
    case Operation::power: return std::pow(a, b);
    case Operation::reciprocal: return 1 / a;
    case Operation::floor: return std::floor(a);
    case Operation::ceil: return std::ceil(a);
    case Operation::trunc: return std::trunc(a);
    case Operation::rint: return std::rint(a);
    case Operation::copysign: return std::copysign(a, b);
    case Operation::fmax: return std::fmax(a, b);
    case Operation::fmin: return std::fmin(a, b);
    case Operation::hypot: return std::hypot(a, b);
    case Operation::cbrt: return std::cbrt(a);
    case Operation::exp: return std::exp(a);
    case Operation::exp2: return std::exp2(a);
    case Operation::expm1: return std::expm1(a);
    case Operation::log: return std::log(a);
    case Operation::log2: return std::log2(a);
    case Operation::log10: return std::log10(a);
    case Operation::log1p: return std::log1p(a);
    case Operation::deg2rad: return a * static_cast<T>(std::numbers::pi / 180);
    case Operation::rad2deg: return a * static_cast<T>(180 / std::numbers::pi);
    case Operation::sin: return std::sin(a);
    case Operation::cos: return std::cos(a);
    case Operation::tan: return std::tan(a);
    case Operation::arcsin: return std::asin(a);
    case Operation::arccos: return std::acos(a);
    case Operation::arctan: return std::atan(a);
    case Operation::arctan2: return std::atan2(a, b);
    case Operation::sinh: return std::sinh(a);
    case Operation::cosh: return std::cosh(a);
    case Operation::tanh: return std::tanh(a);
    case Operation::arcsinh: return std::asinh(a);
    case Operation::arccosh: return std::acosh(a);
    default: return std::atanh(a);
      // clang-format on
  }
}

}  // namespace serrate::detail::chains
