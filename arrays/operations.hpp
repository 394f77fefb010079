// Whole operations. Each waits for its work, returns a new array in the workspace of its first
// argument, and throws `ArrayError` for bad data. An operation on lists acts on the outermost ones,
// awkward's `axis=1`; `inside` takes it deeper.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/arrays/array.hpp>

namespace serrate {

/// Of an array of lists: across the lists, awkward's `axis=0`, or within each.
enum class Axis : std::uint8_t { outer, inner };

/// Whether `pad_none` also cuts the longer lists.
enum class Clip : std::uint8_t { no, yes };

/// Whether an item may be in one of its `combinations` more than once.
enum class Replacement : std::uint8_t { no, yes };

namespace detail::arrays {

template <class T>
concept Offset = OneOf<T, std::int32_t, std::int64_t>;

/// How many layers of lists lie around `Field` in `T`; negative if that is not what `T` is.
template <class Field, class T>
constexpr int depth_of() {
  if constexpr (std::is_same_v<T, Field>) {
    return 0;
  } else if constexpr (IsList<T>) {
    return depth_of<Field, ContentOf<T>>() < 0 ? -1 : depth_of<Field, ContentOf<T>>() + 1;
  } else {
    return -1;
  }
}

template <class T, int depth>
struct Nested {
  using Type = List<typename Nested<T, depth - 1>::Type>;
};

template <class T>
struct Nested<T, 0> {
  using Type = T;
};

/// `T` without the `Maybe`s among its layers.
template <class T>
struct Dropped {
  using Type = T;
};

template <class T>
struct Dropped<Maybe<T>> : Dropped<T> {};

template <class T>
struct Dropped<List<T>> {
  using Type = List<typename Dropped<T>::Type>;
};

/// The innermost `Maybe` among the layers of `T`: its content, its depth, and `T` without it.
template <class T>
struct Filled {};

template <class T>
concept Fillable = requires {
  typename Filled<T>::Type;
};

template <class T>
requires(!Fillable<T>) struct Filled<Maybe<T>> {
  using Type = T;
  using Item = T;
  static constexpr int depth = 0;
};

template <Layered T>
requires Fillable<ContentOf<T>>
struct Filled<T> {
  using Type = Around<T, typename Filled<ContentOf<T>>::Type>;
  using Item = typename Filled<ContentOf<T>>::Item;
  static constexpr int depth = Filled<ContentOf<T>>::depth + 1;
};

/// An argument as a `To`. Throws if it is a number that does not fit.
template <class To, class From>
To checked(const char* operation, const char* argument, const From& value) {
  if constexpr (Narrows<From, To>) {
    if (!fits<To>(value)) {
      throw ArrayError(operation, argument + (" does not fit " + to_string(type_of<To>())));
    }
  }
  return static_cast<To>(value);
}

}  // namespace detail::arrays

// Building

/// Lists that share `content`, and the offsets too if those start at 0.
/// Offsets [0, 2, 2, 3] and [1, 2, 3] give [[1, 2], [], [3]].
template <detail::arrays::Offset Offset, class T, class Space>
Array<List<T>, Space> from_offsets(const Array<Offset, Space>& offsets,
                                   const Array<T, Space>& content) {
  using namespace detail::arrays;
  return Inside::apply<List<T>>("from_offsets", detail::arrays::from_offsets, offsets, content);
}

/// Counts [2, 0, 1] and [1, 2, 3] give [[1, 2], [], [3]]. The counts must add up to the content.
template <detail::arrays::Offset Count, class T, class Space>
Array<List<T>, Space> from_counts(const Array<Count, Space>& counts,
                                  const Array<T, Space>& content) {
  using namespace detail::arrays;
  return Inside::apply<List<T>>("from_counts", detail::arrays::from_counts, counts, content);
}

/// Records that share an array for each field: `zip<Point>(x, y)`. If the arrays hold lists of the
/// fields, those must have the same lengths, and the result holds lists of records.
template <class Record, class First, class... Rest, class Space>
auto zip(const Array<First, Space>& first, const Array<Rest, Space>&... rest) {
  using namespace detail::arrays;
  constexpr int depth = depth_of<Field<Record, 0>, First>();
  using Given = Tuple<First, Rest...>;
  static_assert(
      []<class... Fs>(Tuple<Fs...>*) {
        return std::is_same_v<Given, Tuple<typename Nested<Fs, (depth < 0 ? 0 : depth)>::Type...>>;
      }(static_cast<Fields<Record>*>(nullptr)),
      "zip takes an array for each field, of the field's type, all in equally deep lists");
  const ArrayCall call(Inside::runtime(first.workspace()), "zip");
  return Inside::make<typename Nested<Record, (depth < 0 ? 0 : depth)>::Type>(
      first.workspace(),
      detail::arrays::zip(call, {Inside::node(first), Inside::node(rest)...}, depth));
}

// Structure

/// Where each list starts in `flatten(lists)`, and then where the last stops.
template <class T, class Space>
Array<Index, Space> offsets(const Array<List<T>, Space>& lists) {
  return detail::arrays::Inside::apply<Index>("offsets", detail::arrays::wide_offsets, lists);
}

/// [[7, 8], [], [9]] gives [2, 0, 1].
template <class T, class Space>
Array<Index, Space> num(const Array<List<T>, Space>& lists) {
  return detail::arrays::Inside::apply<Index>("num", detail::arrays::num, lists);
}

/// [[7, 8], [], [9]] gives [7, 8, 9], without a copy.
template <class T, class Space>
Array<T, Space> flatten(const Array<List<T>, Space>& lists) {
  using detail::arrays::Inside;
  return Inside::make<T>(lists.workspace(), Inside::node(lists).content());
}

/// [[[7], [8]], [], [[9]]] gives [[7, 8], [], [9]].
template <class T, class Space>
Array<List<T>, Space> flatten_inside(const Array<List<List<T>>, Space>& lists) {
  using detail::arrays::Inside;
  return Inside::apply<List<T>>("flatten_inside", detail::arrays::flatten_inside, lists);
}

/// [[7, 8], [], [9]] gives [[0, 1], [], [0]].
template <class T, class Space>
Array<List<Index>, Space> local_index(const Array<List<T>, Space>& lists) {
  using detail::arrays::Inside;
  return Inside::apply<List<Index>>("local_index", detail::arrays::local_index, lists);
}

/// Applies `operation`, which takes and returns arrays of one size, to the items of all lists or to
/// the values that are present: `inside(documents, [](auto words) { return num(words); })`.
template <detail::arrays::Layered T, class Space, class Operation>
auto inside(const Array<T, Space>& array, const Operation& operation) {
  using namespace detail::arrays;
  const auto opened = Inside::apply<ContentOf<T>>("inside", open_layer, array);
  const auto result = operation(opened);
  using Result = typename decltype(result)::Item;
  static_assert(std::is_same_v<decltype(result), const Array<Result, Space>>,
                "the operation must return an array on the same space");
  return Inside::apply<Around<T, Result>>("inside", close_layer, array, opened, result);
}

// Selecting

/// Item `index` of every list; a negative one counts from the end. [[7, 8], [9]] and -1 give [8,
/// 9].
template <class T, class Space>
Array<T, Space> at(const Array<List<T>, Space>& lists, Index index) {
  return detail::arrays::Inside::apply<T>("at", detail::arrays::at, lists, index);
}

/// Python's `start:stop:step` of every list; `none` is an omitted bound.
template <class T, class Space>
Array<List<T>, Space> slice(const Array<List<T>, Space>& lists, Index start, Index stop = none,
                            Index step = 1) {
  using detail::arrays::Inside;
  return Inside::apply<List<T>>("slice", detail::arrays::slice, lists, start, stop, step);
}

/// The items, be they lists, whose `mask` is true.
template <class T, class Space>
Array<T, Space> select(const Array<T, Space>& array, const Array<bool, Space>& mask) {
  return detail::arrays::Inside::apply<T>("select", detail::arrays::select, array, mask);
}

/// The items of every list whose `mask` is true.
template <class T, class Space>
Array<List<T>, Space> select(const Array<List<T>, Space>& lists,
                             const Array<List<bool>, Space>& mask) {
  return detail::arrays::Inside::apply<List<T>>("select", detail::arrays::select, lists, mask);
}

/// The items, be they lists, at `index`; a negative one counts from the end.
template <class T, class Space>
Array<T, Space> take(const Array<T, Space>& array, const Array<Index, Space>& index) {
  return detail::arrays::Inside::apply<T>("take", detail::arrays::take, array, index);
}

/// The items of every list at its list of `index`. [[7, 8], [9]] and [[-1, 0], []] give
/// [[8, 7], []].
template <class T, class Space>
Array<List<T>, Space> take(const Array<List<T>, Space>& lists,
                           const Array<List<Index>, Space>& index) {
  return detail::arrays::Inside::apply<List<T>>("take", detail::arrays::take, lists, index);
}

/// One item of every list, missing where its `index` is, as in `at(jets, argmax(pt))`.
template <class T, class Space>
auto at(const Array<List<T>, Space>& lists, const Array<Maybe<Index>, Space>& index) {
  using namespace detail::arrays;
  return Inside::apply<Optional<T>>("at", at_each, lists, index);
}

// Missing values

/// The same items, missing where `present` is false.
template <class T, class Space>
auto mask(const Array<T, Space>& array, const Array<bool, Space>& present) {
  using namespace detail::arrays;
  return Inside::apply<Optional<T>>("mask", detail::arrays::mask, array, present);
}

template <class T, class Space>
Array<bool, Space> is_none(const Array<Maybe<T>, Space>& array) {
  return detail::arrays::Inside::apply<bool>("is_none", detail::arrays::is_none, array);
}

/// Lists of at least `size` items. [[7, 8, 9], [6]] and 2 give [[7, 8, 9], [6, None]].
template <class T, class Space>
auto pad_none(const Array<List<T>, Space>& lists, Index size, Clip clip = Clip::no) {
  using namespace detail::arrays;
  return Inside::apply<List<Optional<T>>>("pad_none", detail::arrays::pad_none, lists, size,
                                          clip == Clip::yes);
}

/// Replaces the missing values of the innermost `Maybe`.
template <detail::arrays::Fillable T, class Space>
auto fill_none(const Array<T, Space>& array,
               const detail::arrays::Value<typename detail::arrays::Filled<T>::Item>& value) {
  using namespace detail::arrays;
  using One = Array<typename Filled<T>::Item, Space>;
  const One one(std::vector<typename One::Value>(1, value), array.workspace());
  return Inside::apply<typename Filled<T>::Type>("fill_none", detail::arrays::fill_none, array, one,
                                                 Filled<T>::depth);
}

/// Refuses a number that does not fit the items, such as 0.5 or -1 for unsigned integers.
template <detail::arrays::Fillable T, class Space,
          detail::arrays::Narrows<typename detail::arrays::Filled<T>::Item> Wider>
auto fill_none(const Array<T, Space>& array, const Wider& value) {
  using namespace detail::arrays;
  return fill_none(array, checked<typename Filled<T>::Item>("fill_none", "the value", value));
}

/// Drops missing values and missing lists, at every depth. [[7, None], None] gives [[7]].
template <class T, class Space>
auto drop_none(const Array<T, Space>& array) {
  using namespace detail::arrays;
  return Inside::apply<typename Dropped<T>::Type>("drop_none", detail::arrays::drop_none, array);
}

// Combining

/// The items of `a` and then those of `b`.
template <class T, class Space>
Array<T, Space> concatenate(const Array<T, Space>& a, const Array<T, Space>& b) {
  using namespace detail::arrays;
  const ArrayCall call(Inside::runtime(a.workspace()), "concatenate");
  return Inside::make<T>(a.workspace(), append(call, {Inside::node(a), Inside::node(b)}));
}

/// On the inner axis, [[1], [2]] and [[3], []] give [[1, 3], [2]].
template <class T, class Space>
Array<List<T>, Space> concatenate(const Array<List<T>, Space>& a, const Array<List<T>, Space>& b,
                                  Axis axis) {
  using namespace detail::arrays;
  if (axis == Axis::outer) return concatenate(a, b);
  return Inside::apply<List<T>>("concatenate", concatenate_lists, a, b);
}

/// The tuples of `width` items of every list, in lexicographic order of their positions.
template <int width, class T, class Space>
auto combinations(const Array<List<T>, Space>& lists, Replacement replacement = Replacement::no) {
  using namespace detail::arrays;
  static_assert(width >= 1 && width <= most_fields, "a tuple has 1 to 16 members");
  return Inside::apply<List<Repeated<T, width>>>("combinations", detail::arrays::combinations,
                                                 lists, width, replacement == Replacement::yes);
}

/// Each item of a list of `a` with each item of the same list of `b`.
template <class A, class B, class Space>
Array<List<Tuple<A, B>>, Space> cartesian(const Array<List<A>, Space>& a,
                                          const Array<List<B>, Space>& b) {
  using detail::arrays::Inside;
  return Inside::apply<List<Tuple<A, B>>>("cartesian", detail::arrays::cartesian, a, b);
}

/// Each value once for each item of its list. [1, 2, 3] and [[7, 8], [], [9]] give
/// [[1, 1], [], [3]].
template <class T, class Other, class Space>
Array<List<T>, Space> broadcast(const Array<T, Space>& values,
                                const Array<List<Other>, Space>& lists) {
  using detail::arrays::Inside;
  return Inside::apply<List<T>>("broadcast", detail::arrays::broadcast, values, lists);
}

}  // namespace serrate
