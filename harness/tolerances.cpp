// Any order of a sum is within (n - 1) u A of the true one, where A adds the terms' magnitudes and
// u is the unit roundoff. Any order of a product is within a share (1 + u)^(n - 1) - 1 of the true
// one, with 3u for u if it is complex. Two orders differ by at most twice that. Neither bound holds
// if some order could overflow or, in a product, underflow.
#include <serrate/harness/tolerances.hpp>

#include <cmath>

namespace serrate::detail::harness {
namespace {

struct Format {
  double roundoff;
  double largest;
  double least_normal;
  double least;
};

template <class T>
constexpr Format format{std::numeric_limits<T>::epsilon() / 2, std::numeric_limits<T>::max(),
                        std::numeric_limits<T>::min(), std::numeric_limits<T>::denorm_min()};

Format format_of(Type type) { return type == Type::float32 ? format<float> : format<double>; }

/// The magnitudes of a list's factors.
struct Factors {
  double above = 0;  ///< The base-2 logarithm of the product of the finite ones above 1.
  double below = 0;  ///< The same for those between 0 and 1.
  bool zero = false;
  bool infinite = false;
  bool nan = false;

  void add(double magnitude) {
    zero = zero || magnitude == 0;
    infinite = infinite || std::isinf(magnitude);
    nan = nan || std::isnan(magnitude);
    if (magnitude > 0 && std::isfinite(magnitude)) {
      (magnitude > 1 ? above : below) += std::log2(magnitude);
    }
  }

  [[nodiscard]] bool within(double least, double largest) const {
    return below >= std::log2(least) && above <= std::log2(largest);
  }

  [[nodiscard]] double product() const { return std::exp2(above + below); }
};

double growth(double roundoff, Index count) {
  return std::expm1(static_cast<double>(count - 1) * std::log1p(roundoff));
}

}  // namespace

double sum_tolerance(Type result, Index begin, Index end, const std::function<double(Index)>& term,
                     double library_ulps) {
  const Index count = distance(begin, end);
  if (count <= exact_fold_limit && library_ulps == 0) return 0;
  const Format format = format_of(result);
  double magnitude = 0;
  bool finite = true;
  bool whole = true;
  for (Index i = begin; i < end; ++i) {
    const double value = term(i);
    finite = finite && std::isfinite(value);
    whole = whole && value == std::trunc(value);
    if (std::isfinite(value)) magnitude += std::abs(value);
  }
  const auto terms = static_cast<double>(count);
  if (magnitude * (1 + (terms + library_ulps) * format.roundoff) > format.largest)
    return any_result;
  if (!finite || count == 0) return 0;
  // Sums of small integers are not rounded.
  if (whole && library_ulps == 0 && magnitude * format.roundoff < 1) return 0;
  const double ulps = (count <= exact_fold_limit ? 0 : 2 * (terms - 1)) + library_ulps;
  return ulps * format.roundoff * magnitude + (library_ulps > 0 ? terms * format.least : 0);
}

double product_tolerance(const Buffer& items, Index begin, Index end) {
  if (distance(begin, end) <= exact_fold_limit) return 0;
  const Format format = format_of(items.type());
  Factors factors;
  for (Index i = begin; i < end; ++i) factors.add(std::abs(items.real(i)));
  if (factors.nan) return 0;
  const double error = growth(format.roundoff, end - begin);
  if (error >= 1 || !factors.within(2 * format.least_normal, format.largest / 2)) return any_result;
  if (factors.zero || factors.infinite) return 0;
  return 2 * error * factors.product();
}

double complex_product_tolerance(const Buffer& parts, Index begin, Index end) {
  if (distance(begin, end) <= exact_fold_limit) return 0;
  const Format format = format_of(parts.type());
  Factors factors;
  for (Index i = begin; i < end; ++i) {
    const double real = parts.real(2 * i);
    const double imaginary = parts.real(2 * i + 1);
    if (std::isnan(real) || std::isnan(imaginary)) return 0;
    const double modulus = std::hypot(real, imaginary);
    const bool finite = std::isfinite(real) && std::isfinite(imaginary);
    factors.add(finite ? std::fmin(modulus, format.largest) : modulus);
  }
  if (factors.infinite) return any_non_finite;
  const double error = growth(3 * format.roundoff, end - begin);
  const double least = 4 / format.roundoff * format.least_normal;
  if (error >= 1 || !factors.within(least, format.largest / 2)) return any_result;
  // The signs of zero parts are free.
  return factors.zero ? std::numeric_limits<double>::denorm_min() : 2 * error * factors.product();
}

}  // namespace serrate::detail::harness
