// Calls that would lose part of a number. With `Item` as `int` they compile, and with NARROW each
// must be refused. They share a file since each run of the compiler takes seconds.
#include <serrate/arrays.hpp>

namespace serrate::misuse {

#ifdef NARROW
using Item = float;
#else
using Item = int;
#endif

/// The compiler complains once for each type.
template <int number>
struct TakesInts {
  KOKKOS_FUNCTION int operator()(int a) const { return a; }
  KOKKOS_FUNCTION int operator()(int a, int b) const { return a + b; }
};

int fallback(Maybe<int> number) { return number.value_or(Item{3} / 2); }

void call(const Array<List<Item>>& lists, const Array<List<int>>& ints, const Array<Item>& items) {
  const auto lambda = KOKKOS_LAMBDA(int a) { return a; };
  (void)each(lists).transform(lambda);
  (void)each(lists).filter(TakesInts<1>{});
  (void)each(ints).with(items).transform(TakesInts<2>{});
  (void)each(lists).reduce(0, TakesInts<3>{});
  (void)each(lists).any(TakesInts<4>{});
  (void)cross(ints, lists).all(TakesInts<5>{});
  (void)each(lists).argmin(TakesInts<6>{});
  (void)each(lists).min(detail::arrays::Bundle{}, TakesInts<7>{});
  (void)each(lists).max(detail::arrays::Bundle{}, TakesInts<8>{});
  (void)pairs(lists, TakesInts<9>{});
  (void)transform(items, TakesInts<10>{});
  (void)transform(items, items, TakesInts<11>{});
}

}  // namespace serrate::misuse
