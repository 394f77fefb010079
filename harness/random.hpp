#pragma once

#include <cstdint>
#include <initializer_list>

#include <serrate/core/types.hpp>

namespace serrate::detail::harness {

/// SplitMix64. Unlike the distributions of <random>, it gives the same numbers in every standard
/// library, and takes about a nanosecond for each.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
  }

  /// From 0 to `count - 1`; 0 if `count <= 0`.
  Index below(Index count) {
    if (count <= 0) return 0;
    return static_cast<Index>((__uint128_t{bits()} * static_cast<std::uint64_t>(count)) >> 64);
  }

  /// From `low` to `high` inclusive; `low` if `high < low`.
  Index between(Index low, Index high) {
    if (high < low) return low;
    const auto first = static_cast<std::uint64_t>(low);
    const __uint128_t count = __uint128_t{static_cast<std::uint64_t>(high) - first} + 1;
    return static_cast<Index>(first + static_cast<std::uint64_t>((bits() * count) >> 64));
  }

  /// In [0, 1).
  double unit() { return static_cast<double>(static_cast<Index>(bits() >> 11)) * 0x1p-53; }

  bool chance(double probability) { return unit() < probability; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<Index>(choices.size()))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace serrate::detail::harness
