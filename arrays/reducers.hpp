// Reducing and sorting the innermost lists. Reducers skip missing values.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/arrays/operations.hpp>

namespace serrate {

enum class Order : std::uint8_t { ascending, descending };

namespace detail::arrays {

/// The type of a sum or a product.
template <class T>
using Total = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>, std::uint64_t, Index>>;

template <class T>
using MaybeIndex = Maybe<Index>;

template <class T>
using Count = Index;

template <class T>
using Answer = bool;

template <class T>
concept Reducible = Number<Present<T>>;

template <class T>
concept Sortable = Reducible<T> || std::is_same_v<Present<T>, String>;

/// The rule that turns a list of numbers into its `Result`.
template <template <class> class Result>
struct Reducing {
  template <class T>
  struct Rule {};

  template <Reducible T>
  struct Rule<List<T>> {
    using Type = Result<Present<T>>;
  };
};

/// The rule that turns a list of numbers or strings into a list of indices.
template <class T>
struct Ordering {};

template <Sortable T>
struct Ordering<List<T>> {
  using Type = List<Index>;
};

template <template <class> class Result, class T>
using Reduced = Rewritten<Reducing<Result>::template Rule, T>;

}  // namespace detail::arrays

/// Defines the three forms of a reducer:
///   name(lists)          a result for each innermost list
///   name(lists, axis)    for lists of numbers; on the outer axis, a result for each local index
///   name(numbers)        one result, on the host
// NOLINTBEGIN(bugprone-macro-parentheses): `Result` names a template
#define SERRATE_REDUCER(name, Result)                                                              \
  template <class T, class Space>                                                                  \
  Array<detail::arrays::Reduced<Result, T>, Space> name(const Array<T, Space>& lists) {            \
    using namespace detail::arrays;                                                                \
    return Inside::apply<Reduced<Result, T>>(#name, reduce_inner, lists, Reduction::name);         \
  }                                                                                                \
  template <detail::arrays::Reducible T, class Space>                                              \
  auto name(const Array<List<T>, Space>& lists, Axis axis) {                                       \
    using namespace detail::arrays;                                                                \
    const auto reduce = axis == Axis::outer ? reduce_outer : reduce_inner;                         \
    return Inside::apply<Result<Present<T>>>(#name, reduce, lists, Reduction::name);               \
  }                                                                                                \
  template <detail::arrays::Reducible T, class Space>                                              \
  detail::arrays::Value<Result<detail::arrays::Present<T>>> name(const Array<T, Space>& numbers) { \
    using namespace detail::arrays;                                                                \
    return Inside::apply<Result<Present<T>>>(#name, reduce_all, numbers, Reduction::name)          \
        .to_vector()[0];                                                                           \
  }
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
/// Integers and bools give 64-bit integers, which wrap.
SERRATE_REDUCER(sum, detail::arrays::Total)
SERRATE_REDUCER(prod, detail::arrays::Total)

/// Missing for an empty list.
SERRATE_REDUCER(min, Maybe)
SERRATE_REDUCER(max, Maybe)

/// The index of the first least or greatest item; missing for an empty list. NaNs are skipped, and a
/// list of nothing else gives its first.
SERRATE_REDUCER(argmin, detail::arrays::MaybeIndex)
SERRATE_REDUCER(argmax, detail::arrays::MaybeIndex)

SERRATE_REDUCER(count, detail::arrays::Count)
SERRATE_REDUCER(count_nonzero, detail::arrays::Count)

/// Whether any or all items are not zero.
SERRATE_REDUCER(any, detail::arrays::Answer)
SERRATE_REDUCER(all, detail::arrays::Answer)
// clang-format on
#undef SERRATE_REDUCER

/// Sorts the innermost lists of numbers or strings, stably. NaNs come first and missing values
/// last.
template <class T, class Space, class = detail::arrays::Rewritten<detail::arrays::Ordering, T>>
Array<T, Space> sort(const Array<T, Space>& lists, Order order = Order::ascending) {
  using detail::arrays::Inside;
  return Inside::apply<T>("sort", detail::arrays::sort, lists, order == Order::ascending, false);
}

/// The indices with which `take` would sort the lists.
template <class T, class Space>
Array<detail::arrays::Rewritten<detail::arrays::Ordering, T>, Space> argsort(
    const Array<T, Space>& lists, Order order = Order::ascending) {
  using namespace detail::arrays;
  return Inside::apply<Rewritten<Ordering, T>>("argsort", detail::arrays::sort, lists,
                                               order == Order::ascending, true);
}

}  // namespace serrate
