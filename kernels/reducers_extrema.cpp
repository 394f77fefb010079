#include <serrate/kernels/reducers_extrema.hpp>

#include <bit>
#include <cmath>
#include <limits>

#include <serrate/kernels/common/reducing.hpp>

namespace serrate::detail::reducers {
namespace {

enum class Wanted : std::uint8_t { greatest, least };

/// Integers are read as signed, which is how vector instructions compare them.
template <class Item>
using KeyOf = std::conditional_t<FloatType<Item>, Item, std::make_signed_t<BitsOf<Item>>>;

/// Turns an item into a key that is greatest for the wanted item, and a key back into its item.
template <class Key>
class Order {
 public:
  template <class Item>
  static Order of(Wanted wanted) {
    Order order;
    if constexpr (FloatType<Key>) {
      order.flip_ = wanted == Wanted::greatest ? 1 : -1;
      order.bottom_ = std::numeric_limits<Key>::quiet_NaN();
    } else {
      order.bottom_ = std::numeric_limits<Key>::lowest();
      order.flip_ = std::is_signed_v<Item> ? Key{0} : order.bottom_;
      if (wanted == Wanted::least) order.flip_ = static_cast<Key>(~order.flip_);
    }
    return order;
  }

  SERRATE_FUNCTION Key operator()(Key item) const {
    if constexpr (FloatType<Key>) {
      return item * flip_;
    } else {
      return static_cast<Key>(item ^ flip_);
    }
  }

  /// The key that every other beats.
  [[nodiscard]] SERRATE_FUNCTION Key bottom() const { return bottom_; }

 private:
  Key flip_ = 0;
  Key bottom_ = 0;
};

/// Whether `key` is greater than `best`, where a NaN is less than every number. It has no branch.
template <class Key>
SERRATE_FUNCTION bool beats(Key key, Key best) {
  if constexpr (FloatType<Key>) {
    return !(key <= best) & !std::isnan(key);
  } else {
    return key > best;
  }
}

/// The earliest greatest key so far, and its rank: -1 while no item has beaten the first key.
template <class Key>
struct Leader {
  Key key;
  Index rank;

  [[nodiscard]] SERRATE_FUNCTION Leader against(Leader other) const {
    const bool beaten = beats(other.key, key) || (other.key == key && other.rank < rank);
    return beaten ? other : *this;
  }
};

/// For integers, and for floats folded left to right.
template <class Key>
struct Extremum {
  using State = Key;
  Out<Key> extrema;
  Order<Key> order;
  Key identity_key;

  SERRATE_FUNCTION State start(Index /*list*/) const { return identity_key; }
  SERRATE_FUNCTION State add(State best, Key item, Index /*rank*/) const {
    return greater(best, order(item));
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return greater(a, b); }
  SERRATE_FUNCTION void finish(State best, Index list, Range /*range*/) const {
    store_result(extrema, list, order(best));
  }
};

/// For floats folded in any order, where only ranks tell which of two zeros came first.
template <class Key>
struct EarliestExtremum {
  using State = Leader<Key>;
  Extremum<Key> plain;

  SERRATE_FUNCTION State start(Index list) const { return {plain.start(list), -1}; }
  SERRATE_FUNCTION State add(State leader, Key item, Index rank) const {
    const Key key = plain.order(item);
    return key > leader.key ? State{key, rank} : leader;
  }
  [[nodiscard]] bool may_change(State leader, Key item) const {
    return plain.order(item) > leader.key;
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a.against(b); }
  SERRATE_FUNCTION void finish(State leader, Index list, Range range) const {
    plain.finish(leader.key, list, range);
  }
};

/// For long lists, where the leader seldom changes and a branch costs less than a mask.
template <class Key>
struct PositionInLongList {
  using State = Leader<Key>;

  Out<Index> positions;
  Order<Key> order;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {order.bottom(), -1}; }

  SERRATE_FUNCTION State add(State leader, Key item, Index rank) const {
    const Key key = order(item);
    if constexpr (FloatType<Key>) {
      // Apart, since this branch is predicted and leaves the other items one comparison.
      if (std::isnan(leader.key)) return std::isnan(key) ? leader : State{key, rank};
    }
    return key > leader.key ? State{key, rank} : leader;
  }

  [[nodiscard]] bool may_change(State leader, Key item) const {
    return beats(order(item), leader.key);
  }

  SERRATE_FUNCTION State combine(State a, State b) const { return a.against(b); }

  /// The first item also wins if none beats the bottom.
  SERRATE_FUNCTION void finish(State leader, Index list, Range range) const {
    store_result(positions, list, range.begin + greater(leader.rank, 0));
  }
};

/// Its state is two integers as wide as a key, so that the lanes of a vector line up.
template <class Key>
struct PositionInShortList {
  using Lane = std::make_signed_t<BitsOf<Key>>;

  struct State {
    Lane key;
    Lane rank;
  };

  Out<Index> positions;
  Order<Key> order;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {0, -1}; }

  /// The first item leads whatever it is.
  SERRATE_FUNCTION State add_if(State leader, Key item, int rank, bool wanted) const {
    const Key key = order(item);
    const bool beaten = wanted & ((rank == 0) | beats(key, bits_as<Key>(leader.key)));
    return {blend(beaten, bits_as<Lane>(key), leader.key),
            blend(beaten, static_cast<Lane>(rank), leader.rank)};
  }

  SERRATE_FUNCTION void finish(State leader, Index list, Range range) const {
    store_result(positions, list,
                 blend(leader.rank < 0, Index{-1}, wrapping_add(range.begin, leader.rank)));
  }
};

template <class Engine, class Item>
void find_extrema(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
                  Item identity, Wanted wanted) {
  using Key = KeyOf<Item>;
  const auto order = Order<Key>::template of<Item>(wanted);
  const Extremum<Key> plain{extrema.template as<Key>(), order, order(static_cast<Key>(identity))};
  const Lists<Index> ranges = lists_with_slots(offsets, lists, extrema);
  if constexpr (FloatType<Item>) {
    segmented_reduce(engine, ranges, items, plain, EarliestExtremum<Key>{plain});
  } else {
    segmented_reduce(engine, ranges, items.template as<Key>(), plain);
  }
}

template <class Engine, class Item>
void find_positions(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
                    Index lists, Wanted wanted) {
  using Key = KeyOf<Item>;
  const auto order = Order<Key>::template of<Item>(wanted);
  segmented_reduce(engine, lists_with_slots(offsets, lists, positions), items.template as<Key>(),
                   PositionInShortList<Key>{positions, order},
                   PositionInLongList<Key>{positions, order});
}

}  // namespace

template <class Engine, NumberType Item>
void max(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity) {
  find_extrema(engine, extrema, items, offsets, lists, identity, Wanted::greatest);
}
SERRATE_COMPILE(max, SERRATE_NUMBER_TYPES)

template <class Engine, NumberType Item>
void min(Engine& engine, Out<Item> extrema, In<Item> items, In<Index> offsets, Index lists,
         std::type_identity_t<Item> identity) {
  find_extrema(engine, extrema, items, offsets, lists, identity, Wanted::least);
}
SERRATE_COMPILE(min, SERRATE_NUMBER_TYPES)

template <class Engine, NumberType Item>
void argmax(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> /*starts*/, Index lists) {
  find_positions(engine, positions, items, offsets, lists, Wanted::greatest);
}
SERRATE_COMPILE(argmax, SERRATE_NUMBER_TYPES)

template <class Engine, NumberType Item>
void argmin(Engine& engine, Out<Index> positions, In<Item> items, In<Index> offsets,
            In<Index> /*starts*/, Index lists) {
  find_positions(engine, positions, items, offsets, lists, Wanted::least);
}
SERRATE_COMPILE(argmin, SERRATE_NUMBER_TYPES)

}  // namespace serrate::detail::reducers
