#include <serrate/kernels/reducers_moments.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <serrate/kernels/primitives/folding.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::reducers {
namespace {

/// Squares are taken about `means`, which has one for each list, or about 0 if it is empty.
template <class Stored>
struct SumOfSquares {
  struct State {
    double sum;
    double mean;
  };
  Out<double> sums;
  Window<const double> means;
  ToDouble<Stored> to_double;

  SERRATE_FUNCTION State start(Index list) const { return {0, means.size() > 0 ? means[list] : 0}; }
  SERRATE_FUNCTION State add(State state, Stored item, Index /*position*/) const {
    const double deviation = to_double(item) - state.mean;
    return {state.sum + deviation * deviation, state.mean};
  }
  [[nodiscard]] State add_if(State state, Stored item, int /*rank*/, bool wanted) const {
    return {blend(wanted, add(state, item, 0).sum, state.sum), state.mean};
  }
  [[nodiscard]] State add_batch(State state, const Stored* items) const {
    constexpr int lanes = 8;
    std::array<double, lanes> parts{};
    for (int k = 0; k < host_batch_items; k += lanes) {
      for (int lane = 0; lane < lanes; ++lane) {
        parts[lane] = add({parts[lane], state.mean}, items[k + lane], 0).sum;
      }
    }
    for (int half = lanes / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane) parts[lane] += parts[lane + half];
    }
    return {state.sum + parts[0], state.mean};
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return {a.sum + b.sum, a.mean}; }
  SERRATE_FUNCTION void finish(State state, Index list, Range /*range*/) const {
    store_result(sums, list, state.sum);
  }
};

/// Out of line, since the folds are unrolled and this is long.
[[gnu::noinline]] SERRATE_FUNCTION double any_power(double base, Index exponent) {
  if (exponent < 0) return std::pow(base, static_cast<double>(exponent));
  double power = 1;
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) power *= base;
    base *= base;
  }
  return power;
}

/// The usual exponents, 0 to 7, need no loop: a factor of 1 for a clear bit changes nothing.
SERRATE_FUNCTION double power(double base, Index exponent) {
  if (!is_below(exponent, 8)) return any_power(base, exponent);
  const double square = base * base;
  return ((exponent & 1) != 0 ? base : 1) * ((exponent & 2) != 0 ? square : 1) *
         ((exponent & 4) != 0 ? square * square : 1);
}

struct AnyExponent {
  using Costly = void;
  Index exponent;

  SERRATE_FUNCTION double raise(double base) const { return power(base, exponent); }
};

#ifndef SERRATE_FOR_DEVICE
/// The host tells the usual exponents from the others once, so that their loops can use vectors.
struct UsualExponent {
  std::uint64_t masks[3];

  explicit UsualExponent(Index exponent) {
    for (int bit = 0; bit < 3; ++bit)
      masks[bit] = -static_cast<std::uint64_t>((exponent >> bit) & 1);
  }

  [[nodiscard]] double raise(double base) const {
    const double square = base * base;
    return factor(0, base) * factor(1, square) * factor(2, square * square);
  }

  [[nodiscard]] double factor(int bit, double value) const {
    constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
    return std::bit_cast<double>((std::bit_cast<std::uint64_t>(value) & masks[bit]) |
                                 (one & ~masks[bit]));
  }
};

struct RareExponent {
  using Costly = void;
  Index exponent;

  [[nodiscard]] double raise(double base) const { return any_power(base, exponent); }
};
#endif

template <class Stored, class Exponent>
struct SumOfPowers : Exponent {
  using State = double;
  Out<double> sums;
  ToDouble<Stored> to_double;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  SERRATE_FUNCTION State add(State sum, Stored item, Index /*position*/) const {
    return sum + this->raise(to_double(item));
  }
  [[nodiscard]] State add_if(State sum, Stored item, int /*rank*/, bool wanted) const {
    return blend(wanted, add(sum, item, 0), sum);
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range /*range*/) const {
    store_result(sums, list, sum);
  }
};

template <class Engine, class Item>
void sum_squares(Engine& engine, Out<double> sums, In<Item> items, OffsetLists lists,
                 Window<const double> means) {
  using Stored = StoredAs<Item>;
  segmented_reduce(engine, items.template as<Stored>(), lists,
                   SumOfSquares<Stored>{sums, means, ToDouble<Stored>::template of<Item>()});
}

}  // namespace

template <class Engine, ItemType Item>
void sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets,
                  Index lists) {
  sum_squares(engine, sums, items, lists_with_slots(offsets, lists, sums), {});
}
SERRATE_COMPILE(sumofsquares, SERRATE_ITEM_TYPES)

template <class Engine, ItemType Item>
void centered_sumofsquares(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets,
                           Index lists, In<double> means) {
  sum_squares(engine, sums, items, lists_with_slots(offsets, lists, sums), means.subspan(0, lists));
}
SERRATE_COMPILE(centered_sumofsquares, SERRATE_ITEM_TYPES)

template <class Engine, ItemType Item>
void sumofpowers(Engine& engine, Out<double> sums, In<Item> items, In<Index> offsets, Index lists,
                 Index exponent) {
  using Stored = StoredAs<Item>;
  const auto sum_with = [&]<class Exponent>(Exponent power) {
    segmented_reduce(
        engine, items.template as<Stored>(), lists_with_slots(offsets, lists, sums),
        SumOfPowers<Stored, Exponent>{power, sums, ToDouble<Stored>::template of<Item>()});
  };
#ifdef SERRATE_FOR_DEVICE
  sum_with(AnyExponent{exponent});
#else
  if (is_below(exponent, 8)) {
    sum_with(UsualExponent(exponent));
  } else {
    sum_with(RareExponent{exponent});
  }
#endif
}
SERRATE_COMPILE(sumofpowers, SERRATE_ITEM_TYPES)

}  // namespace serrate::detail::reducers
