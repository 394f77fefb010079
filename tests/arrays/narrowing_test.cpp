// No number is truncated on its way into a function, a reduction or a missing value's place.
// misuse.cpp has the calls that must not compile.
#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include <serrate/arrays.hpp>

#include "text.hpp"

namespace {

using namespace serrate;
using detail::arrays::fits;
using detail::arrays::NarrowsArguments;

template <class... Parameters>
struct Takes {
  KOKKOS_FUNCTION int operator()(Parameters... /*values*/) const { return 0; }
};

template <class Parameter, class Item>
constexpr bool refused = NarrowsArguments<Takes<Parameter>, Item>;

static_assert(refused<int, float> && refused<Index, double> && refused<float, double>);
static_assert(refused<int, Index> && refused<std::uint64_t, int> && refused<int, unsigned>);
static_assert(refused<float, int> && refused<bool, std::uint8_t> && refused<const int&, float>);
static_assert(refused<Maybe<int>, float> && refused<bool, char>);
static_assert(!refused<double, float> && !refused<Index, unsigned> && !refused<int, bool>);
static_assert(!refused<double, Index> && !refused<float, std::int16_t> &&
              !refused<long long, long>);
static_assert(!refused<Maybe<double>, float> && !refused<unsigned char, char>);
static_assert(!refused<List<int>, List<int>> && !refused<float, float>);
static_assert(NarrowsArguments<Takes<float, List<int>, int>, float, List<int>, Index>);
static_assert(NarrowsArguments<std::plus<int>, float, float>);
static_assert(!NarrowsArguments<std::plus<>, float, Index>);
static_assert(NarrowsArguments<int (*)(int), float> && !NarrowsArguments<int (*)(double), float>);

/// Its body compiles for numbers only.
constexpr auto half_generic = [](auto a, int b) { return std::abs(a += b); };
static_assert(NarrowsArguments<decltype(half_generic), float, float>);
static_assert(!NarrowsArguments<decltype(half_generic), float, short>);

struct Overloaded : Takes<int>, Takes<double> {
  using Takes<int>::operator();
  using Takes<double>::operator();
};
static_assert(!NarrowsArguments<Overloaded, float>);

struct Specialised {
  template <class T>
  constexpr T operator()(T value) const {
    return value < 0 ? -value : value;
  }
  constexpr unsigned operator()(unsigned value) const { return value; }
};
static_assert(Specialised{}(-0.5) == 0.5 && Specialised{}(1U) == 1);
static_assert(!NarrowsArguments<Specialised, double>);

static_assert(fits<int>(-2147483648.0) && !fits<int>(2147483648.0) && !fits<int>(0.5));
static_assert(fits<bool>(1) && !fits<bool>(2) && fits<bool>(1.0) && !fits<bool>(2.0));
static_assert(!fits<unsigned>(-1) && !fits<Index>(UINT64_MAX) && !fits<Index>(0x1p63));
static_assert(fits<float>(1 << 24) && !fits<float>((1 << 24) + 1) && !fits<float>(INT64_MAX));
static_assert(fits<float>(0.1) && !fits<float>(-1e300));

struct Add {
  template <class T>
  KOKKOS_FUNCTION auto operator()(T a, T b) const {
    return a + b;
  }
};

template <class T>
struct AddAs {
  KOKKOS_FUNCTION T operator()(T a, T b) const { return a + b; }
};

struct Either {
  KOKKOS_FUNCTION int operator()(std::uint8_t a, std::uint8_t b) const { return a | b; }
};

TEST(Reduce, WidensAnIdentityThatCannotHoldTheItems) {
  const Array<List<float>> floats{{0.5, 0.75, 1.5}, {}, std::vector(1000, 0.5F)};
  EXPECT_EQ(text(each(floats).reduce(0, Add{})), "[2.75, 0, 500]");
  EXPECT_EQ(each(floats).reduce(0, Add{}).type(), "3 * float32");
  EXPECT_EQ(each(floats).reduce(0.0, Add{}).type(), "3 * float64");
  const Array<List<Index>> large{{Index{1} << 40, 1}};
  EXPECT_EQ(text(each(large).reduce(0, Add{})), "[1099511627777]");
  EXPECT_EQ(each(large).reduce(0.0F, Add{}).to_vector(), std::vector{0x1p40 + 1});
  EXPECT_REFUSED(each(Array<List<unsigned>>()).reduce(-1, Add{}),
                 "serrate::reduce: the identity does not fit uint32");
}

TEST(Reduce, KeepsWhatItsFunctionReturns) {
  const Array<List<int>> large{{INT32_MAX, INT32_MAX}};
  EXPECT_EQ(text(each(large).reduce(0, AddAs<Index>{})), "[4294967294]");
  EXPECT_EQ(text(each(large).reduce(std::size_t{0}, Add{})), "[4294967294]");
  const Array<List<std::uint8_t>> bytes{{1, 4}};
  EXPECT_EQ(each(bytes).reduce(std::uint8_t{0}, Either{}).to_vector(),
            std::vector<std::uint8_t>{5});
}

TEST(FillNone, RefusesANumberThatDoesNotFit) {
  const Array<List<Maybe<std::uint8_t>>> bytes{{1, std::nullopt}};
  EXPECT_EQ(text(fill_none(bytes, 255)), "[[1, 255]]");
  EXPECT_EQ(text(fill_none(bytes, 2.0)), "[[1, 2]]");
  const std::string words = "serrate::fill_none: the value does not fit uint8";
  for (const double value : {0.5, 256.0, std::nan("")}) {
    EXPECT_REFUSED(fill_none(bytes, value), words);
  }
  EXPECT_REFUSED(fill_none(bytes, -1), words);
  const Array<Maybe<float>> floats{std::nullopt};
  EXPECT_EQ(text(fill_none(floats, 0.1)), "[0.1]");
  EXPECT_EQ(text(fill_none(floats, HUGE_VAL)), "[inf]");
  EXPECT_REFUSED(fill_none(floats, 1e300), "serrate::fill_none: the value does not fit float32");
}

struct OrSeven {
  KOKKOS_FUNCTION auto operator()(Maybe<std::uint8_t> byte) const { return byte.value_or(7); }
};

TEST(ValueOr, TakesAConstantThatFits) {
  const Array<Maybe<std::uint8_t>> bytes{1, std::nullopt};
  EXPECT_EQ(transform(bytes, OrSeven{}).to_vector(), std::vector<std::uint8_t>({1, 7}));
  EXPECT_EQ(Maybe<float>().value_or(-1), -1);
  EXPECT_EQ(Maybe<float>().value_or(0.1), 0.1F);
  EXPECT_EQ(Maybe<int>().value_or({}), 0);
}

}  // namespace
