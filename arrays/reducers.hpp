// Reducing the innermost lists. Reducers skip missing values.
#pragma once

#include <serrate/arrays/operations.hpp>

namespace serrate {

namespace detail::arrays {

template <class T>
using MaybeIndex = Maybe<Index>;

template <class T>
using Count = Index;

template <class T>
using Answer = bool;

template <class T>
concept Reducible = Number<Present<T>>;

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
  requires(!detail::arrays::Reducible<T>) auto name(const Array<T, Space>& lists) {                \
    using namespace detail::arrays;                                                                \
    static_assert(Reducible<Innermost<T>>, #name " takes numbers: pick a field, or use a loop");   \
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

/// The running sums of the innermost lists, or of a flat array. [[1, 2], [3]] gives [[1, 3], [3]].
template <class T, class Space>
auto cumsum(const Array<T, Space>& array) {
  using namespace detail::arrays;
  static_assert(Number<Innermost<T>>, "cumsum takes numbers, none of them missing");
  return Inside::apply<WithInnermost<T, Total<Innermost<T>>>>("cumsum", detail::arrays::cumsum,
                                                              array);
}

}  // namespace serrate
