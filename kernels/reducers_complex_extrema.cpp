#include <serrate/kernels/reducers_complex_extrema.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include <serrate/kernels/common/reducing.hpp>

namespace serrate::detail::reducers {
namespace {

// The least item is the greatest once both its parts are multiplied by -1.
constexpr int for_greatest = 1;
constexpr int for_least = -1;

template <class Real>
SERRATE_FUNCTION bool is_nan(Complex<Real> key) {
  return std::isnan(key.re) || std::isnan(key.im);
}

/// Whether `key` is greater than `best`, where a NaN is less than every number. If `best` is NaN,
/// its real part must be. The outcome is a coin toss, so it has no branch.
template <class Real>
SERRATE_FUNCTION bool beats(Complex<Real> key, Complex<Real> best) {
  const bool is_at_most = (key.re < best.re) | ((key.re == best.re) & (key.im <= best.im));
  return !is_at_most & !is_nan(key);
}

/// What the four kernels ask: which leader, and whether to store its position or the item itself.
template <class Real>
struct Search {
  static constexpr Real bottom = std::numeric_limits<Real>::quiet_NaN();

  In<Complex<Real>> items;
  Real sign;
  Out<Index> positions;
  Out<Complex<Real>> extrema{};
  Real identity = 0;
  bool identity_competes = false;

  /// Turns an item into a key that is greatest for the wanted item, and a key back into its item.
  [[nodiscard]] SERRATE_FUNCTION Complex<Real> key(Complex<Real> item) const {
    return {item.re * sign, item.im * sign};
  }

  /// If the list is empty or has nothing but NaN, `best` is NaN and `rank` at most 0.
  SERRATE_FUNCTION void store(Index list, Range range, Complex<Real> best, Index rank) const {
    const bool is_empty = range.begin >= range.end;
    if (positions.has(list)) {
      return positions.store(list, wrapping_add(range.begin, greater(rank, 0)) | -Index{is_empty});
    }
    const Complex<Real> initial = {identity, 0};
    if (identity_competes) {
      const bool wins = beats(best, key(initial)) && !std::isnan(identity);
      return extrema.store(list, wins ? key(best) : initial);
    }
    if (std::isnan(best.re) & !is_empty) return extrema.store(list, items[range.begin]);
    extrema.store(list, is_empty ? initial : key(best));
  }
};

/// The earliest greatest key so far, and its rank: -1 while every item has been NaN.
template <class Real>
struct LeaderOfLongList {
  struct State {
    Complex<Real> key;
    Index rank;
  };
  Search<Real> search;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {{Search<Real>::bottom, 0}, -1}; }
  SERRATE_FUNCTION State add(State leader, Complex<Real> item, Index rank) const {
    const Complex<Real> key = search.key(item);
    return beats(key, leader.key) ? State{key, rank} : leader;
  }
  [[nodiscard]] bool may_change(State leader, Complex<Real> item) const {
    return (leader.rank < 0) | (search.key(item).re >= leader.key.re);
  }
  SERRATE_FUNCTION State combine(State a, State b) const {
    const bool beaten = b.rank < a.rank ? !beats(a.key, b.key) : beats(b.key, a.key);
    return beaten ? b : a;
  }
  SERRATE_FUNCTION void finish(State leader, Index list, Range range) const {
    search.store(list, range, leader.key, leader.rank);
  }
};

/// Its state is three integers as wide as a part, so that the lanes of a vector line up.
template <class Real>
struct LeaderOfShortList {
  using Lane = std::make_signed_t<BitsOf<Real>>;
  struct State {
    Lane re;
    Lane im;
    Lane rank;
  };
  Search<Real> search;

  SERRATE_FUNCTION State start(Index /*list*/) const {
    return {bits_as<Lane>(Real{Search<Real>::bottom}), 0, 0};
  }
  SERRATE_FUNCTION State add_if(State leader, Complex<Real> item, int rank, bool wanted) const {
    const Complex<Real> key = search.key(item);
    const bool beaten = wanted & beats(key, key_of(leader));
    return {blend(beaten, bits_as<Lane>(key.re), leader.re),
            blend(beaten, bits_as<Lane>(key.im), leader.im),
            blend(beaten, static_cast<Lane>(rank), leader.rank)};
  }
  SERRATE_FUNCTION void finish(State leader, Index list, Range range) const {
    search.store(list, range, key_of(leader), leader.rank);
  }

  SERRATE_FUNCTION static Complex<Real> key_of(State leader) {
    return {bits_as<Real>(leader.re), bits_as<Real>(leader.im)};
  }
};

template <class Engine, class Real>
void find_leaders(Engine& engine, Lists<Index> lists, Search<Real> search) {
  segmented_reduce(engine, lists, search.items, LeaderOfShortList<Real>{search},
                   LeaderOfLongList<Real>{search});
}

template <class Engine, class Real>
void find_positions(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists, Real sign) {
  find_leaders(engine, lists_with_slots(offsets, lists, positions),
               Search<Real>{items.template as<Complex<Real>>(), sign, positions});
}

template <class Engine, class Real>
void find_extrema(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                  Real identity, Real sign) {
  const Out<Complex<Real>> pairs = extrema.template as<Complex<Real>>();
  const bool competes = identity * sign != -std::numeric_limits<Real>::infinity();
  find_leaders(
      engine, lists_with_slots(offsets, lists, pairs),
      Search<Real>{items.template as<Complex<Real>>(), sign, {}, pairs, identity, competes});
}

}  // namespace

template <class Engine, FloatType Real>
void argmax_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists) {
  find_positions(engine, positions, items, offsets, lists, Real{for_greatest});
}
SERRATE_COMPILE(argmax_complex, SERRATE_FLOAT_TYPES)

template <class Engine, FloatType Real>
void argmin_complex(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists) {
  find_positions(engine, positions, items, offsets, lists, Real{for_least});
}
SERRATE_COMPILE(argmin_complex, SERRATE_FLOAT_TYPES)

template <class Engine, FloatType Real>
void max_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity) {
  find_extrema(engine, extrema, items, offsets, lists, identity, Real{for_greatest});
}
SERRATE_COMPILE(max_complex, SERRATE_FLOAT_TYPES)

template <class Engine, FloatType Real>
void min_complex(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                 std::type_identity_t<Real> identity) {
  find_extrema(engine, extrema, items, offsets, lists, identity, Real{for_least});
}
SERRATE_COMPILE(min_complex, SERRATE_FLOAT_TYPES)

}  // namespace serrate::detail::reducers
