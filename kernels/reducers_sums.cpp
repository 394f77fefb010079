#include <serrate/kernels/reducers_sums.hpp>

#include <serrate/kernels/common/reducing.hpp>

namespace serrate::detail::reducers {
namespace {

/// Flipping its sign bit raises a signed item by that bit's value, which the finish takes back.
template <class Bits>
struct IntegerSum {
  using State = std::uint64_t;
  IntegerResults sums;
  Bits sign;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  SERRATE_FUNCTION State add(State sum, Bits item, Index /*rank*/) const {
    return sum + static_cast<Bits>(item ^ sign);
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range range) const {
    sums.store(list, sum - sign * static_cast<State>(distance(range.begin, range.end)));
  }
};

template <class Real, class Stored>
struct FloatingSum {
  using State = Real;
  Out<Real> sums;
  ToDouble<Stored> to_double;

  SERRATE_FUNCTION State start(Index /*list*/) const { return 0; }
  SERRATE_FUNCTION State add(State sum, Stored item, Index /*rank*/) const {
    if constexpr (std::is_same_v<Real, Stored>) {
      return sum + item;
    } else {
      return sum + to_double(item);
    }
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range /*range*/) const {
    store_result(sums, list, sum);
  }
};

template <class Real>
struct ComplexSum {
  using State = Complex<Real>;
  Out<State> sums;

  SERRATE_FUNCTION State start(Index /*list*/) const { return {0, 0}; }
  SERRATE_FUNCTION State add(State sum, State item, Index /*rank*/) const {
    return combine(sum, item);
  }
  SERRATE_FUNCTION State combine(State a, State b) const { return {a.re + b.re, a.im + b.im}; }
  SERRATE_FUNCTION void finish(State sum, Index list, Range /*range*/) const {
    store_result(sums, list, sum);
  }
};

}  // namespace

template <class Engine, class Sum, class Item>
requires SumOf<Sum, Item>
void sum(Engine& engine, Out<Sum> sums, In<Item> items, In<Index> offsets, Index lists) {
  const Lists<Index> ranges = lists_with_slots(offsets, lists, sums);
  if constexpr (IntegerType<Sum>) {
    using Bits = BitsOf<Item>;
    segmented_reduce(engine, ranges, items.template as<Bits>(),
                     IntegerSum<Bits>{IntegerResults(sums), sign_bit<Item>});
  } else {
    using Stored = StoredAs<Item>;
    segmented_reduce(engine, ranges, items.template as<Stored>(),
                     FloatingSum<Sum, Stored>{sums, ToDouble<Stored>::template of<Item>()});
  }
}
SERRATE_COMPILE(sum, SERRATE_SUM_PAIRS)

template <class Engine, FloatType Real>
void sum_complex(Engine& engine, Out<Real> sums, In<Real> items, In<Index> offsets, Index lists) {
  const ComplexSum<Real> reducer{sums.template as<Complex<Real>>()};
  segmented_reduce(engine, lists_with_slots(offsets, lists, reducer.sums),
                   items.template as<Complex<Real>>(), reducer);
}
SERRATE_COMPILE(sum_complex, SERRATE_FLOAT_TYPES)

}  // namespace serrate::detail::reducers
