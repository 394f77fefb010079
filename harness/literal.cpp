#include <serrate/harness/literal.hpp>

#include <charconv>
#include <cmath>
#include <limits>

namespace serrate::detail::harness {
namespace {

/// Up to here every integer is a double, and so safe with any reader of JSON.
constexpr double exact_limit = 0x1p53;

template <class Integer>
std::optional<Literal> parse_integer(std::string_view word) {
  Integer value = 0;
  const char* const end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  if (error != std::errc() || stop != end) return std::nullopt;
  return Literal::of_integer(value);
}

bool is_negative_zero(double value) { return value == 0 && std::signbit(value); }

bool real_fits(double value, Type type) {
  if (type == Type::float64 || !std::isfinite(value)) return true;
  return std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value;
}

}  // namespace

std::optional<Literal> Literal::of_word(std::string_view word) {
  using Limits = std::numeric_limits<double>;
  if (word == "nan") return of_real(Limits::quiet_NaN());
  if (word == "inf") return of_real(Limits::infinity());
  if (word == "-inf") return of_real(-Limits::infinity());
  if (word == "-0") return of_real(-0.0);
  if (word == "none") return of_integer(none);
  return word.starts_with('-') ? parse_integer<Index>(word) : parse_integer<std::uint64_t>(word);
}

bool Literal::fits(Type type) const {
  if (kind == Kind::untouched) return true;
  if (kind == Kind::boolean || type == Type::boolean) {
    return kind == Kind::boolean && type == Type::boolean;
  }
  if (catalog::is_floating(type)) {
    if (kind == Kind::real) return real_fits(real, type);
    const auto rounded = static_cast<double>(integer);
    return static_cast<__int128_t>(rounded) == integer && real_fits(rounded, type);
  }
  if (kind == Kind::real) {
    const bool whole = std::abs(real) < exact_limit && real == std::trunc(real);
    return whole && !is_negative_zero(real) && of_integer(static_cast<Index>(real)).fits(type);
  }
  const __int128_t highest = type == Type::uint64 ? __int128_t{UINT64_MAX} : highest_of(type);
  return integer >= lowest_of(type) && integer <= highest;
}

void Literal::store(Buffer& buffer, Index i) const {
  if (catalog::is_floating(buffer.type())) {
    buffer.set_real(i, kind == Kind::real ? real : static_cast<double>(integer));
  } else {
    buffer.set_integer(i,
                       kind == Kind::real ? static_cast<Index>(real) : static_cast<Index>(integer));
  }
}

std::string to_json(const Buffer& buffer, Index i) {
  // JSON has one spelling for all the bytes that are true.
  if (buffer.type() == Type::boolean) return buffer.text(i) == "false" ? "false" : "true";
  const double value = buffer.real(i);
  const bool bare = catalog::is_floating(buffer.type())
                        ? std::isfinite(value) && !is_negative_zero(value)
                        : std::abs(value) < exact_limit;
  return bare ? buffer.text(i) : "\"" + buffer.text(i) + "\"";
}

}  // namespace serrate::detail::harness
