// The values of a case file, before they have a type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

struct Literal {
  enum class Kind : std::uint8_t { untouched, boolean, integer, real };

  Kind kind = Kind::untouched;
  double real = 0;
  __int128_t integer = 0;

  static Literal of_integer(__int128_t value) { return {Kind::integer, 0, value}; }
  static Literal of_real(double value) { return {Kind::real, value, 0}; }

  /// Reads "nan", "inf", "-inf", "-0", "none" or a decimal integer of up to 64 bits.
  static std::optional<Literal> of_word(std::string_view word);

  /// Whether `type` holds it exactly. Bools and numbers never stand for each other.
  [[nodiscard]] bool fits(Type type) const;

  /// Requires that it fits. An untouched slot gets 0.
  void store(Buffer& buffer, Index i) const;
};

/// Item `i` in JSON, as `Literal` reads it.
std::string to_json(const Buffer& buffer, Index i);

}  // namespace serrate::detail::harness
