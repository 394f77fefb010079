#include "quick_loops.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace serrate::detail::python {
namespace {

/// Angles are wrapped by `x % period`, for which NumPy calls `fmod`. Within one period of the
/// range, a sum has the same bits in a twentieth of the time.
template <class T>
bool wrap_angles(char** items, Index count, const Index* strides) {
  constexpr Index width = sizeof(T);
  if (strides[0] != width || strides[1] != 0 || strides[2] != width) return false;
  const auto* const angles = reinterpret_cast<const T*>(items[0]);
  const T period = *reinterpret_cast<const T*>(items[1]);
  auto* const out = reinterpret_cast<T*>(items[2]);
  if (!std::isnormal(period) || period < 0 || period > std::numeric_limits<T>::max() / 2)
    return false;
  // As integers, magnitudes compare without an exception, and NaN is the largest.
  using Bits = std::conditional_t<width == 4, std::int32_t, std::int64_t>;
  constexpr Bits sign = std::numeric_limits<Bits>::min();
  const auto below = std::bit_cast<Bits>(period);
  const auto above = std::bit_cast<Bits>(2 * period);
  Bits is_far = 0;
  for (Index i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<Bits>(angles[i]);
    is_far |= Bits{(bits & std::numeric_limits<Bits>::max()) >= (bits < 0 ? below : above)};
  }
  if (is_far != 0) return false;
  for (Index i = 0; i < count; ++i) {
    const auto bits = std::bit_cast<Bits>(angles[i]);
    const Bits is_negative = -Bits{bits < 0} & -Bits{bits != sign};
    const Bits is_beyond = -Bits{bits >= below};
    out[i] = angles[i] + std::bit_cast<T>((below & is_negative) | ((below | sign) & is_beyond));
  }
  return true;
}

/// Squares of floats are exact as doubles, so the root is right to a unit of a double. It then
/// rounds to the nearest float, unless it lies all but halfway between two.
bool hypot_by_doubles(char** items, Index count, const Index* strides) {
  constexpr Index width = sizeof(float);
  if (strides[0] != width || strides[1] != width || strides[2] != width) return false;
  const auto* const xs = reinterpret_cast<const float*>(items[0]);
  const auto* const ys = reinterpret_cast<const float*>(items[1]);
  auto* const out = reinterpret_cast<float*>(items[2]);
  constexpr std::uint32_t lost_bits = (1U << 29U) - 1;
  constexpr std::uint32_t halfway = 1U << 28U;
  constexpr auto least = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::min());
  constexpr auto most = std::bit_cast<std::uint32_t>(std::numeric_limits<float>::max());
  std::uint32_t is_unsure = 0;
  for (Index i = 0; i < count; ++i) {
    const double x = xs[i];
    const double y = ys[i];
    const double root = std::sqrt(x * x + y * y);
    out[i] = static_cast<float>(root);
    const auto low = static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(root));
    const auto bits = std::bit_cast<std::uint32_t>(out[i]);
    is_unsure |= std::uint32_t{(low & lost_bits) - (halfway - 2) <= 4} |
                 std::uint32_t{bits - 1 < least} | std::uint32_t{bits > most};
  }
  return is_unsure == 0;
}

/// Not every C library rounds `hypot` to the nearest float.
bool is_hypot_by_doubles(const plans::Function::Loop& numpys) {
  constexpr Index count = 256;
  std::array<float, count + 1> operands{};
  for (Index i = 0; i <= count; ++i) operands.at(i) = std::sin(static_cast<float>(i));
  const auto results_of = [&](const plans::Function::Loop& loop) {
    std::array<float, count> results{};
    const auto address = [](float& item) { return reinterpret_cast<char*>(&item); };
    std::array items = {address(operands[0]), address(operands[1]), address(results[0])};
    constexpr std::array<Index, 3> strides = {sizeof(float), sizeof(float), sizeof(float)};
    loop(items.data(), count, strides.data());
    return results;
  };
  return results_of(hypot_by_doubles) == results_of(numpys);
}

}  // namespace

QuickLoop quick_loop_for(std::string_view name, plans::Type type,
                         const plans::Function::Loop& numpys) {
  const bool is_single = type == plans::Type::float32;
  if (name == "remainder") return is_single ? wrap_angles<float> : wrap_angles<double>;
  return name == "hypot" && is_single && is_hypot_by_doubles(numpys) ? hypot_by_doubles : nullptr;
}

}  // namespace serrate::detail::python
