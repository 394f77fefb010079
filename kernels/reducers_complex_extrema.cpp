#include <serrate/kernels/reducers_complex_extrema.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include <serrate/kernels/primitives/folding.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::reducers {
namespace {

// The least item is the greatest once both its parts are multiplied by -1.
constexpr int for_greatest = 1;
constexpr int for_least = -1;

/// What the four kernels ask: which leader, and whether to store its position or the item itself.
template <class Real>
struct Search {
  In<Complex<Real>> items;
  Real sign;
  Out<Index> positions;
  Out<Complex<Real>> extrema;
  Real identity;

  [[nodiscard]] SERRATE_FUNCTION Complex<Real> key(Complex<Real> item) const {
    return {item.re * sign, item.im * sign};
  }

  /// `position` is -1 for an empty list.
  SERRATE_FUNCTION void store(Index list, Index position) const {
    if (positions.has(list)) return positions.store(list, position);
    extrema.store(list, position < 0 ? Complex<Real>{identity, 0} : items[position]);
  }
};

/// With NaNs this comparison is not associative. Its outcome is a coin toss, so it has no branch.
template <class Real>
SERRATE_FUNCTION bool beats(Complex<Real> key, Complex<Real> best) {
  return (key.re > best.re) | ((key.re == best.re) & (key.im > best.im));
}

/// For short lists on a device.
template <class Real>
struct LeaderInOrder {
  struct State {
    Complex<Real> key;
    Index position;
  };
  Search<Real> search;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {{0, 0}, -1}; }
  SERRATE_FUNCTION State add(State leader, Complex<Real> item, Index position) const {
    const Complex<Real> key = search.key(item);
    const bool beaten = (leader.position < 0) | beats(key, leader.key);
    return beaten ? State{key, position} : leader;
  }
  SERRATE_FUNCTION void finish(State leader, Index list, Range /*range*/) const {
    search.store(list, leader.position);
  }
};

/// The same on the host. Its state is three integers as wide as a part, so that lanes line up.
template <class Real>
struct LeaderInLanes {
  using Word = std::make_signed_t<BitsOf<Real>>;
  struct State {
    Word re;
    Word im;
    Word rank;
  };
  Search<Real> search;

  [[nodiscard]] State start(Index /*list*/) const {
    const Complex<Real> key = search.key({search.identity, 0});
    return {std::bit_cast<Word>(key.re), std::bit_cast<Word>(key.im), -1};
  }
  [[nodiscard]] State add_if(State leader, Complex<Real> item, int rank, bool wanted) const {
    const Complex<Real> key = search.key(item);
    const bool beaten = wanted & ((rank == 0) | beats(key, key_of(leader)));
    return {blend(beaten, std::bit_cast<Word>(key.re), leader.re),
            blend(beaten, std::bit_cast<Word>(key.im), leader.im),
            blend(beaten, static_cast<Word>(rank), leader.rank)};
  }
  void finish(State leader, Index list, Range range) const {
    if (!search.positions.has(list)) return search.extrema.store(list, search.key(key_of(leader)));
    search.positions.store(
        list, blend(leader.rank < 0, Index{-1}, wrapping_add(range.begin, leader.rank)));
  }

  static Complex<Real> key_of(State leader) {
    return {std::bit_cast<Real>(leader.re), std::bit_cast<Real>(leader.im)};
  }
};

/// For long lists. Of the items with the greatest real part it keeps the first, which wins if its
/// imaginary part is NaN, and the earliest with the greatest imaginary part, which wins otherwise.
template <class Real>
struct LeaderInAnyOrder {
  struct State {
    Complex<Real> key;
    Index first;
    Index best;
  };
  static constexpr Real bottom = -std::numeric_limits<Real>::infinity();
  Search<Real> search;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {{bottom, bottom}, none, none}; }
  SERRATE_FUNCTION State add(State leaders, Complex<Real> item, Index position) const {
    const Complex<Real> key = search.key(item);
    if (!(key.re >= leaders.key.re)) return leaders;
    return combine(leaders, {{key.re, greater(bottom, key.im)}, position, position});
  }
  [[nodiscard]] bool may_change(State leaders, Complex<Real> item) const {
    return search.key(item).re >= leaders.key.re;
  }
  SERRATE_FUNCTION State combine(State a, State b) const {
    if (a.key.re != b.key.re) return a.key.re > b.key.re ? a : b;
    const bool beaten = b.key.im > a.key.im || (b.key.im == a.key.im && b.best < a.best);
    return {beaten ? b.key : a.key, lesser(a.first, b.first), beaten ? b.best : a.best};
  }
  SERRATE_FUNCTION void finish(State leaders, Index list, Range range) const {
    if (range.begin >= range.end) return search.store(list, -1);
    if (std::isnan(search.items[range.begin].re)) return search.store(list, range.begin);
    search.store(list, std::isnan(search.items[leaders.first].im) ? leaders.first : leaders.best);
  }
};

template <class Engine, class Real>
void find_leaders(Engine& engine, OffsetLists lists, Search<Real> search) {
  using OnShort = std::conditional_t<is_host<Engine>, LeaderInLanes<Real>, LeaderInOrder<Real>>;
  segmented_reduce(engine, search.items, lists, OnShort{search}, LeaderInAnyOrder<Real>{search});
}

template <class Engine, class Real>
void find_positions(Engine& engine, Out<Index> positions, In<Real> items, In<Index> offsets,
                    Index lists, Real sign) {
  find_leaders(engine, lists_with_slots(offsets, lists, positions),
               Search<Real>{items.template as<Complex<Real>>(), sign, positions, {}, 0});
}

template <class Engine, class Real>
void find_extrema(Engine& engine, Out<Real> extrema, In<Real> items, In<Index> offsets, Index lists,
                  Real identity, Real sign) {
  const Out<Complex<Real>> pairs = extrema.template as<Complex<Real>>();
  find_leaders(engine, lists_with_slots(offsets, lists, pairs),
               Search<Real>{items.template as<Complex<Real>>(), sign, {}, pairs, identity});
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
