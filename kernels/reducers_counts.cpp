#include <serrate/kernels/reducers_counts.hpp>

#include <serrate/kernels/common/reducing.hpp>

namespace serrate::detail::reducers {
namespace {

/// Tests the bits of an item, or of both its parts, for zero.
template <class Bits>
struct IsNonZero {
  Bits significant;

  SERRATE_FUNCTION bool operator()(Bits item) const { return (item & significant) != 0; }
  SERRATE_FUNCTION bool operator()(Complex<Bits> item) const { return (*this)(item.re | item.im); }
};

template <class Item>
IsNonZero<BitsOf<Item>> is_non_zero() {
  return {static_cast<BitsOf<Item>>(FloatType<Item> ? ~sign_bit<Item> : ~BitsOf<Item>{0})};
}

template <class Bits>
struct CountNonZero {
  using State = std::uint64_t;
  IntegerResults counts;
  IsNonZero<Bits> non_zero;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  template <class Stored>
  SERRATE_FUNCTION State add(State count, Stored item, Index /*rank*/) const {
    return count + State{non_zero(item)};
  }
  SERRATE_FUNCTION State add_bytes(State count, std::uint64_t word, std::uint64_t wanted) const {
    return count + count_bits(nonzero_bytes(word) & wanted);
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State count, Index list, Range /*range*/) const {
    counts.store(list, count);
  }
};

/// Looks for an item that decides: for "any" one that is not zero, and for "all" one that is.
template <class Bits>
struct FindWitness {
  using State = Bits;  // 0 or 1, as wide as the item so that vector lanes line up.
  Out<bool> answers;
  IsNonZero<Bits> non_zero;
  State if_none;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  template <class Stored>
  SERRATE_FUNCTION State add(State found, Stored item, Index /*rank*/) const {
    return found | (State{non_zero(item)} ^ if_none);
  }
  SERRATE_FUNCTION State add_bytes(State found, std::uint64_t word, std::uint64_t wanted) const {
    return found | State{((nonzero_bytes(word) ^ -std::uint64_t{if_none}) & wanted) != 0};
  }
  template <class Stored>
  State add_batch(State found, const Stored* items) const {
    for (Index k = 0; k < host_batch_items; ++k) found = add(found, load(items + k), k);
    return found;
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a | b; }
  SERRATE_FUNCTION bool is_final(State found) const { return found != 0; }
  SERRATE_FUNCTION void finish(State found, Index list, Range /*range*/) const {
    store_result(answers, list, found != if_none);
  }
};

/// `items` holds the bits of `Item`s, or pairs of them.
template <class Item, class Engine, class Count, class Stored>
void count_non_zero(Engine& engine, Out<Count> counts, In<Stored> items, In<Index> offsets,
                    Index lists) {
  segmented_reduce(engine, lists_with_slots(offsets, lists, counts), items,
                   CountNonZero<BitsOf<Item>>{IntegerResults(counts), is_non_zero<Item>()});
}

template <class Item, class Engine, class Stored>
void find_witness(Engine& engine, Out<bool> answers, In<Stored> items, In<Index> offsets,
                  Index lists, bool if_none) {
  segmented_reduce(engine, lists_with_slots(offsets, lists, answers), items,
                   FindWitness<BitsOf<Item>>{answers, is_non_zero<Item>(), if_none});
}

template <class Item>
In<BitsOf<Item>> bits_of(In<Item> items) {
  return items.template as<BitsOf<Item>>();
}

template <class Real>
In<Complex<BitsOf<Real>>> bit_pairs_of(In<Real> items) {
  return items.template as<Complex<BitsOf<Real>>>();
}

}  // namespace

template <class Engine>
void count(Engine& engine, Out<Index> counts, In<Index> offsets, Index lists) {
  map(engine, over(Lists(offsets, lists)), SizeOfList{}, counts);
}
SERRATE_COMPILE(count, SERRATE_NO_TYPES)

template <class Engine, ItemType Item>
void countnonzero(Engine& engine, Out<Index> counts, In<Item> items, In<Index> offsets,
                  Index lists) {
  count_non_zero<Item>(engine, counts, bits_of(items), offsets, lists);
}
SERRATE_COMPILE(countnonzero, SERRATE_ITEM_TYPES)

template <class Engine, FloatType Real>
void countnonzero_complex(Engine& engine, Out<Index> counts, In<Real> items, In<Index> offsets,
                          Index lists) {
  count_non_zero<Real>(engine, counts, bit_pairs_of(items), offsets, lists);
}
SERRATE_COMPILE(countnonzero_complex, SERRATE_FLOAT_TYPES)

template <class Engine>
void sum_int64_bool(Engine& engine, Out<Index> counts, In<bool> items, In<Index> offsets,
                    Index lists) {
  count_non_zero<bool>(engine, counts, bits_of(items), offsets, lists);
}
SERRATE_COMPILE(sum_int64_bool, SERRATE_NO_TYPES)

template <class Engine>
void sum_int32_bool(Engine& engine, Out<std::int32_t> counts, In<bool> items, In<Index> offsets,
                    Index lists) {
  count_non_zero<bool>(engine, counts, bits_of(items), offsets, lists);
}
SERRATE_COMPILE(sum_int32_bool, SERRATE_NO_TYPES)

template <class Engine, ItemType Item>
void sum_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  find_witness<Item>(engine, answers, bits_of(items), offsets, lists, /*if_none=*/false);
}
SERRATE_COMPILE(sum_bool, SERRATE_ITEM_TYPES)

template <class Engine, FloatType Real>
void sum_bool_complex(Engine& engine, Out<bool> answers, In<Real> items, In<Index> offsets,
                      Index lists) {
  find_witness<Real>(engine, answers, bit_pairs_of(items), offsets, lists, /*if_none=*/false);
}
SERRATE_COMPILE(sum_bool_complex, SERRATE_FLOAT_TYPES)

template <class Engine, ItemType Item>
void prod_bool(Engine& engine, Out<bool> answers, In<Item> items, In<Index> offsets, Index lists) {
  find_witness<Item>(engine, answers, bits_of(items), offsets, lists, /*if_none=*/true);
}
SERRATE_COMPILE(prod_bool, SERRATE_ITEM_TYPES)

template <class Engine, FloatType Real>
void prod_bool_complex(Engine& engine, Out<bool> answers, In<Real> items, In<Index> offsets,
                       Index lists) {
  find_witness<Real>(engine, answers, bit_pairs_of(items), offsets, lists, /*if_none=*/true);
}
SERRATE_COMPILE(prod_bool_complex, SERRATE_FLOAT_TYPES)

}  // namespace serrate::detail::reducers
