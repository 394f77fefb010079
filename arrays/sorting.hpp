// Sorting, and what follows from it. Each works on the innermost lists, or on a flat array as a
// whole.
#pragma once

#include <cstdint>

#include <serrate/arrays/operations.hpp>

namespace serrate {

enum class Order : std::uint8_t { ascending, descending };

/// Sorts numbers or strings, stably. NaNs come first and missing values last.
template <class T, class Space>
Array<T, Space> sort(const Array<T, Space>& array, Order order = Order::ascending) {
  using namespace detail::arrays;
  static_assert(Sortable<Innermost<T>>, "sort takes numbers or strings: use argsort of a field");
  return Inside::apply<T>("sort", detail::arrays::sort, array, order == Order::ascending, false);
}

/// The indices with which `take` would sort it.
template <class T, class Space>
auto argsort(const Array<T, Space>& array, Order order = Order::ascending) {
  using namespace detail::arrays;
  static_assert(Sortable<Innermost<T>>, "argsort takes numbers or strings: pick a field");
  return Inside::apply<WithInnermost<T, Index>>("argsort", detail::arrays::sort, array,
                                                order == Order::ascending, true);
}

/// The distinct numbers or strings, in ascending order. [[3, 1, 3], []] gives [[1, 3], []]. NaNs
/// count as one.
template <class T, class Space>
Array<T, Space> unique(const Array<T, Space>& array) {
  using namespace detail::arrays;
  static_assert(Key<Innermost<T>>, "unique takes numbers or strings, none of them missing");
  return Inside::apply<T>("unique", detail::arrays::unique, array);
}

/// The items with the `k` greatest keys, the greatest first; or with `Order::ascending` the least.
/// Earlier items win a tie, and those whose key is NaN are left out.
template <class T, class K, class Space, class Other>
Array<T, Space> top_k(const Array<T, Space>& items, const Array<K, Other>& keys, Index k,
                      Order order = Order::descending) {
  using namespace detail::arrays;
  constexpr int depth = depth_of<Innermost<K>, K>();
  static_assert(Number<Innermost<K>> && depth >= 0 && list_depth<T> >= depth,
                "top_k takes a number for each item, in the same lists, and none missing");
  return Inside::apply<T>("top_k", detail::arrays::top_k, items, keys, depth, k,
                          order == Order::ascending);
}

/// [[1, 5, 3], [4]] and 2 give [[5, 3], [4]].
template <class T, class Space>
Array<T, Space> top_k(const Array<T, Space>& numbers, Index k, Order order = Order::descending) {
  return top_k(numbers, numbers, k, order);
}

}  // namespace serrate
