#include <serrate/kernels/reducers_moments.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <serrate/kernels/common/reducing.hpp>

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
  SERRATE_FUNCTION State add(State state, Stored item, Index /*rank*/) const {
    const double deviation = to_double(item) - state.mean;
    return {state.sum + deviation * deviation, state.mean};
  }
  SERRATE_FUNCTION State add_if(State state, Stored item, int /*rank*/, bool wanted) const {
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
struct UsualExponent {
  Index exponent;

  [[nodiscard]] SERRATE_FUNCTION double raise(double base) const {
    const double square = base * base;
    return factor(1, base) * factor(2, square) * factor(4, square * square);
  }

  [[nodiscard]] SERRATE_FUNCTION double factor(Index bit, double value) const {
    return blend((exponent & bit) != 0, value, 1.0);
  }
};

struct RareExponent {
  using Costly = void;

  Index exponent;

  [[nodiscard]] SERRATE_FUNCTION double raise(double base) const {
    return any_power(base, exponent);
  }
};

template <class Stored, class Exponent>
struct SumOfPowers : Exponent {
  using State = double;
  Out<double> sums;
  ToDouble<Stored> to_double;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  SERRATE_FUNCTION State add(State sum, Stored item, Index /*rank*/) const {
    return sum + this->raise(to_double(item));
  }
  SERRATE_FUNCTION State add_if(State sum, Stored item, int /*rank*/, bool wanted) const {
    return blend(wanted, add(sum, item, 0), sum);
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range /*range*/) const {
    store_result(sums, list, sum);
  }
};

template <class Engine, class Item>
void sum_squares(Engine& engine, Out<double> sums, In<Item> items, Lists<Index> lists,
                 Window<const double> means) {
  using Stored = StoredAs<Item>;
  segmented_reduce(engine, lists, items.template as<Stored>(),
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
        engine, lists_with_slots(offsets, lists, sums), items.template as<Stored>(),
        SumOfPowers<Stored, Exponent>{power, sums, ToDouble<Stored>::template of<Item>()});
  };
  is_below(exponent, 8) ? sum_with(UsualExponent{exponent}) : sum_with(RareExponent{exponent});
}
SERRATE_COMPILE(sumofpowers, SERRATE_ITEM_TYPES)

}  // namespace serrate::detail::reducers
