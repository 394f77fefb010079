#include <serrate/kernels/reducers_products.hpp>

#include <array>
#include <bit>
#include <cfloat>
#include <cmath>

#include <serrate/kernels/common/reducing.hpp>

namespace serrate::detail::reducers {
namespace {

template <class Bits>
struct IntegerProduct {
  using State = std::uint64_t;
  IntegerResults products;
  State sign;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 1; }
  SERRATE_FUNCTION State add(State product, Bits item, Index /*rank*/) const {
    if constexpr (sizeof(Bits) == sizeof(State)) {
      return product * item;
    } else {
      return product * ((item ^ sign) - sign);  // Extends the sign.
    }
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a * b; }
  SERRATE_FUNCTION void finish(State product, Index list, Range /*range*/) const {
    products.store(list, product);
  }
};

// The operations on real and on complex numbers that floating products are written in.

template <FloatType Real>
SERRATE_FUNCTION Real times(Real a, Real b) {
  return a * b;
}

template <FloatType Real>
SERRATE_FUNCTION Complex<Real> times(Complex<Real> a, Complex<Real> b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

template <FloatType To, FloatType From>
SERRATE_FUNCTION To convert(From value) {
  return static_cast<To>(value);
}

template <FloatType To, FloatType From>
SERRATE_FUNCTION Complex<To> convert(Complex<From> value) {
  return {static_cast<To>(value.re), static_cast<To>(value.im)};
}

SERRATE_FUNCTION double magnitude(double value) { return std::fabs(value); }
SERRATE_FUNCTION double magnitude(Complex<double> value) {
  // As integers, since GCC 13 branches on which double is greater, and that is a coin toss.
  return bits_as<double>(
      greater(bits_as<Index>(std::fabs(value.re)), bits_as<Index>(std::fabs(value.im))));
}

SERRATE_FUNCTION double scale(double value, int exponent) { return std::ldexp(value, exponent); }
SERRATE_FUNCTION Complex<double> scale(Complex<double> value, int exponent) {
  return {scale(value.re, exponent), scale(value.im, exponent)};
}

/// The number `fraction * 2^exponent`.
template <class Wide>
struct Scaled {
  Wide fraction;
  Index exponent;
};

/// Brings both factors near 1 first. They must be finite and not zero.
template <class Wide>
[[gnu::noinline]] SERRATE_FUNCTION Scaled<Wide> rescaled_product(Wide a, Wide b) {
  int a_exponent = 0;
  int b_exponent = 0;
  std::frexp(magnitude(a), &a_exponent);
  std::frexp(magnitude(b), &b_exponent);
  return {times(scale(a, -a_exponent), scale(b, -b_exponent)), a_exponent + b_exponent};
}

/// A fraction drifts freely, and is rescaled only when a product comes near the ends of the range:
/// for most data once in hundreds of items. Zeros, infinities and NaNs multiply as they are.
template <class Wide>
SERRATE_FUNCTION Scaled<Wide> scaled_product(Wide a, Wide b, Index exponent) {
  const Wide product = times(a, b);
  const double size = magnitude(product);
  if (size >= 0x1p-900 && size <= 0x1p900) [[likely]] {
    return {product, exponent};
  }
  const bool ordinary =
      magnitude(a) > 0 && magnitude(a) <= DBL_MAX && magnitude(b) > 0 && magnitude(b) <= DBL_MAX;
  if (!ordinary) return {product, exponent};
  const Scaled<Wide> rescaled = rescaled_product(a, b);
  return {rescaled.fraction, exponent + rescaled.exponent};
}

/// Negative unless the magnitude lies between 2^-100 and 2^100.
template <class Wide>
Index modesty(Wide value) {
  const auto bits = std::bit_cast<Index>(magnitude(value));
  return (bits - std::bit_cast<Index>(0x1p-100)) | (std::bit_cast<Index>(0x1p100) - bits);
}

/// For short lists. `Number` is real or complex.
template <class Number>
struct PlainProduct {
  using State = Number;
  Out<Number> products;
  Number one;

  SERRATE_FUNCTION State start(Index /*list*/) const { return one; }
  SERRATE_FUNCTION State add(State product, Number item, Index /*rank*/) const {
    return times(product, item);
  }
  SERRATE_FUNCTION void finish(State product, Index list, Range /*range*/) const {
    store_result(products, list, product);
  }
};

/// For long lists, where a part may overflow though the whole does not: 0 * 1 * ... * 999 is 0.
/// `Wide` is `Number` in double precision, and `Real` the type of its parts.
template <class Number, class Wide, class Real>
struct ScaledProduct {
  using State = Scaled<Wide>;
  Out<Number> products;
  Wide one;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {one, 0}; }
  SERRATE_FUNCTION State add(State product, Number item, Index /*rank*/) const {
    return scaled_product(product.fraction, convert<double>(item), product.exponent);
  }
  /// Eight factors of a modest size need no rescaling, and so can be multiplied in vectors.
  [[nodiscard]] State add_batch(State product, const Number* items) const {
    constexpr int lanes = 8;
    static_assert(host_batch_items <= 8 * lanes);
    Index immodest = 0;
    for (int k = 0; k < host_batch_items; ++k) immodest |= modesty(convert<double>(items[k]));
    if (immodest < 0) {
      for (int k = 0; k < host_batch_items; ++k) product = add(product, items[k], 0);
      return product;
    }
    std::array<Wide, lanes> parts;
    SERRATE_UNROLL_BY(1)
    for (int lane = 0; lane < lanes; ++lane) {
      parts[lane] = convert<double>(items[lane]);
      SERRATE_UNROLL_BY(8)
      for (int k = lanes; k < host_batch_items; k += lanes) {
        parts[lane] = times(parts[lane], convert<double>(items[k + lane]));
      }
    }
    for (const Wide part : parts) product = combine(product, {part, 0});
    return product;
  }
  SERRATE_FUNCTION State combine(State a, State b) const {
    return scaled_product(a.fraction, b.fraction, a.exponent + b.exponent);
  }
  SERRATE_FUNCTION void finish(State product, Index list, Range /*range*/) const {
    constexpr Index beyond_range = 4 * DBL_MAX_EXP;
    const auto exponent = static_cast<int>(clamp(product.exponent, -beyond_range, beyond_range));
    store_result(products, list, convert<Real>(scale(product.fraction, exponent)));
  }
};

}  // namespace

template <class Engine, class Product, class Item>
requires ProductOf<Product, Item>
void prod(Engine& engine, Out<Product> products, In<Item> items, In<Index> offsets, Index lists) {
  const Lists<Index> ranges = lists_with_slots(offsets, lists, products);
  if constexpr (IntegerType<Item>) {
    using Bits = BitsOf<Item>;
    segmented_reduce(engine, ranges, items.template as<Bits>(),
                     IntegerProduct<Bits>{IntegerResults(products), sign_bit<Item>});
  } else {
    segmented_reduce(engine, ranges, items, PlainProduct<Item>{products, 1},
                     ScaledProduct<Item, double, Item>{products, 1});
  }
}
SERRATE_COMPILE(prod, SERRATE_PRODUCT_PAIRS)

template <class Engine, FloatType Real>
void prod_complex(Engine& engine, Out<Real> products, In<Real> items, In<Index> offsets,
                  Index lists) {
  using Number = Complex<Real>;
  const Out<Number> pairs = products.template as<Number>();
  segmented_reduce(engine, lists_with_slots(offsets, lists, pairs), items.template as<Number>(),
                   PlainProduct<Number>{pairs, {1, 0}},
                   ScaledProduct<Number, Complex<double>, Real>{pairs, {1, 0}});
}
SERRATE_COMPILE(prod_complex, SERRATE_FLOAT_TYPES)

}  // namespace serrate::detail::reducers
