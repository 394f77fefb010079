// Histograms as tallies. Weights are added exactly, as whole numbers, and rounded only at the end,
// so no sum depends on their order.
//
// A double is a multiple of 2^-1074. Written in that unit and in base 2^20, it has up to four
// *digits* that are not 0, and a count has room for 2^43 digits. A first pass finds at which
// *places* the weights have digits, which are usually a few of the 106.
#pragma once

#include <cmath>
#include <cstdint>

#include <serrate/arrays/detail/binning.hpp>
#include <serrate/arrays/detail/tallies.hpp>
#include <serrate/kernels/primitives/common/bytes.hpp>

namespace serrate::detail::arrays {

struct Digits {
  static constexpr int bits = 20;
  static constexpr Index mask = (Index{1} << bits) - 1;
  static constexpr int count = 4;
  static constexpr int lowest_places = 103;
  static constexpr int unit_exponent = -1074;

  int place;  ///< Of the lowest.
  Index of[count];

  /// For a finite number. The digits have its sign.
  SERRATE_FUNCTION explicit Digits(double number) {
    const auto raw = bits_as<std::uint64_t>(number);
    const auto exponent = static_cast<int>((raw >> 52U) & 0x7ffU);
    const std::uint64_t mantissa = (raw & ((1ULL << 52U) - 1)) | (exponent > 0 ? 1ULL << 52U : 0);
    const int lowest_bit = greater(exponent - 1, 0);
    const int shift = lowest_bit % bits;
    place = lowest_bit / bits;
    SERRATE_UNROLL
    for (int k = 0; k < count; ++k) {
      const std::uint64_t moved = k == 0 ? mantissa << shift : mantissa >> (k * bits - shift);
      of[k] = (static_cast<Index>(moved) & mask) * (number < 0 ? -1 : 1);
    }
  }
};

SERRATE_FUNCTION bool is_finite(double number) {
  return number - number == 0;  // NOLINT(misc-redundant-expression)
}

/// The counts of each bin: its digits, and then how many weights were +∞ and -∞. NaN is both.
struct ExactSums {
  int first_place;
  int places;

  [[nodiscard]] SERRATE_FUNCTION Index width() const { return places + 2; }

  template <class Counts>
  SERRATE_FUNCTION void add(const Counts& counts, Index bin, double weight) const {
    if (!is_finite(weight)) {
      counts.add(bin * width() + places, Index{!(weight < 0)});
      counts.add(bin * width() + places + 1, Index{!(weight > 0)});
      return;
    }
    const Digits digits(weight);
    const Index first =
        bin * width() + clamp(digits.place - first_place, 0, places - Digits::count);
    SERRATE_UNROLL
    for (int k = 0; k < Digits::count; ++k) counts.add(first + k, digits.of[k]);
  }

  /// The sum of a bin, within a unit in its last place.
  [[nodiscard]] SERRATE_FUNCTION double total(const Index* counts) const {
    const double infinite =
        (counts[places] > 0 ? HUGE_VAL : 0) - (counts[places + 1] > 0 ? HUGE_VAL : 0);
    if (infinite != 0) return infinite;
    Index carry = 0;
    for (int k = 0; k < places; ++k) carry = (carry + counts[k]) >> Digits::bits;
    const Index sign = carry < 0 ? -1 : 1;  // Its magnitude has no digits that cancel.
    double sum = 0;
    carry = 0;
    for (int k = 0; k < places || carry != 0; ++k, carry >>= Digits::bits) {
      carry += k < places ? sign * counts[k] : 0;
      sum += std::ldexp(static_cast<double>(carry & Digits::mask),
                        (first_place + k) * Digits::bits + Digits::unit_exponent);
    }
    return static_cast<double>(sign) * sum;
  }
};

template <class ValueOf>
struct CountValue {
  BinFinder bin_of;
  ValueOf value_of;

  template <class Counts, class... Values>
  SERRATE_FUNCTION void operator()(const Counts& counts, const Values&... values) const {
    counts.add(bin_of(static_cast<double>(value_of(values...))), 1);
  }
};

template <class WeightOf>
struct CountPlace {
  WeightOf weight_of;

  template <class Counts, class... Values>
  SERRATE_FUNCTION void operator()(const Counts& counts, const Values&... values) const {
    const auto weight = static_cast<double>(weight_of(values...));
    counts.add(Digits(weight).place, Index{weight != 0 && is_finite(weight)});
  }
};

template <class ValueOf, class WeightOf>
struct AddWeight {
  BinFinder bin_of;
  ExactSums sums;
  ValueOf value_of;
  WeightOf weight_of;

  template <class Counts, class... Values>
  SERRATE_FUNCTION void operator()(const Counts& counts, const Values&... values) const {
    sums.add(counts, bin_of(static_cast<double>(value_of(values...))),
             static_cast<double>(weight_of(values...)));
  }
};

struct TotalOfBin {
  ExactSums sums;
  const Index* counts;
  double* totals;

  SERRATE_FUNCTION void operator()(Index bin) const {
    totals[bin] = sums.total(counts + bin * sums.width());
  }
};

template <class Engine, class AnySteps, class ValueOf>
Node count_in_bins(const ArrayCall& call, const AnySteps& steps, const Bins& bins,
                   const ValueOf& value_of) {
  const Binning binning(call, bins);
  const CountValue<ValueOf> counter{binning.finder(), value_of};
  return binning.wanted_of(call, tally<Engine>(call, steps, binning.finder().bins, counter));
}

template <class Engine, class AnySteps, class WeightOf>
ExactSums sums_for(const ArrayCall& call, const AnySteps& steps, const WeightOf& weight_of) {
  const Node used = copy_to_host(
      call, tally<Engine>(call, steps, Digits::lowest_places, CountPlace<WeightOf>{weight_of}));
  int first = 0;
  int last = Digits::lowest_places - 1;
  while (last > 0 && used.as<Index>()[last] == 0) --last;
  while (first < last && used.as<Index>()[first] == 0) ++first;
  return {first, last - first + Digits::count};
}

template <class Engine, class AnySteps, class ValueOf, class WeightOf>
Node weigh_in_bins(const ArrayCall& call, const AnySteps& steps, const Bins& bins,
                   const ValueOf& value_of, const WeightOf& weight_of) {
  const Binning binning(call, bins);
  const ExactSums sums = sums_for<Engine>(call, steps, weight_of);
  const Node totals = call.allocate(Kind::float64, binning.finder().bins);
  const AddWeight<ValueOf, WeightOf> counter{binning.finder(), sums, value_of, weight_of};
  const Node counts = tally<Engine>(call, steps, totals.size * sums.width(), counter);
  call.run([&] {
    for_pieces(static_cast<Engine&>(call.engine()), totals.size, sums.width(),
               TotalOfBin{sums, counts.as<const Index>(), totals.as<double>()});
  });
  return binning.wanted_of(call, totals);
}

/// One member of a tuple.
template <std::size_t number>
struct GetMember {
  template <class... Ts>
  SERRATE_FUNCTION auto operator()(const Tuple<Ts...>& tuple) const {
    return tuple.template get<number>();
  }
};

}  // namespace serrate::detail::arrays
