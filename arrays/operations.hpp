// Whole operations. Each waits for its work, returns a new array in the workspace of its first
// argument, and throws `ArrayError` for bad data. An operation on lists acts on the outermost ones,
// awkward's `axis=1`; `inside` takes it deeper.
#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <serrate/arrays/array.hpp>

namespace serrate {

/// Of an array of lists: across the lists, awkward's `axis=0`, or within each.
enum class Axis : std::uint8_t { outer, inner };

/// Whether `pad_none` also cuts the longer lists.
enum class Clip : std::uint8_t { no, yes };

/// Whether an item may be in one of its `combinations` more than once.
enum class Replacement : std::uint8_t { no, yes };

namespace detail::arrays {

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

template <class T>
inline constexpr bool is_array = false;

template <class T, class Space>
inline constexpr bool is_array<Array<T, Space>> = true;

/// An operand of `where`: an array of `T`, or one `Item` for all places.
template <class T, class Item, class Space, class Operand>
Alternative alternative(const Workspace<Space>& workspace, const Operand& operand) {
  if constexpr (is_array<Operand>) {
    static_assert(std::is_same_v<typename Operand::Item, T>, "where takes arrays of one type");
    require_one_space<Space, std::decay_t<decltype(operand.workspace().instance())>>();
    return {Inside::node(operand), false};
  } else {
    const std::vector<Value<Item>> one(1, checked<Value<Item>>("where", "the value", operand));
    return {Inside::node(Array<Item, Space>(one, workspace)), true};
  }
}

}  // namespace detail::arrays

// Building

/// 0, 1, 2 and so on: `iota(3)`, or `iota<int>(3, workspace)`.
template <class T = Index, class Space = Kokkos::DefaultExecutionSpace>
Array<T, Space> iota(Index size, const Workspace<Space>& workspace = {}) {
  using namespace detail::arrays;
  static_assert(Number<T> && !std::is_same_v<T, bool>, "iota gives numbers");
  const ArrayCall call(Inside::runtime(workspace), "iota");
  if (size < 0) call.refuse("the size must not be negative");
  if (size > 0) checked<T>("iota", "the last number", size - 1);
  return Inside::make<T>(workspace, convert(call, progression(call, size, 0, 1), leaf_kind<T>()));
}

/// Lists that share `content`, and the offsets too if those start at 0.
/// Offsets [0, 2, 2, 3] and [1, 2, 3] give [[1, 2], [], [3]].
template <class Offset, class T, class Space, class Other>
Array<List<T>, Space> from_offsets(const Array<Offset, Space>& offsets,
                                   const Array<T, Other>& content) {
  using namespace detail::arrays;
  static_assert(Integer<Offset>, "offsets are a flat array of integers");
  return Inside::apply<List<T>>("from_offsets", detail::arrays::from_offsets, offsets, content);
}

/// Counts [2, 0, 1] and [1, 2, 3] give [[1, 2], [], [3]]. The counts must add up to the content.
template <class Count, class T, class Space, class Other>
Array<List<T>, Space> from_counts(const Array<Count, Space>& counts,
                                  const Array<T, Other>& content) {
  using namespace detail::arrays;
  static_assert(Integer<Count>, "counts are a flat array of integers");
  return Inside::apply<List<T>>("from_counts", detail::arrays::from_counts, counts, content);
}

/// Records that share an array for each field: `zip<Point>(x, y)`. If the arrays hold lists of the
/// fields, those must have the same lengths, and the result holds lists of records.
template <class Record, class First, class... Rest, class Space, class... Others>
auto zip(const Array<First, Space>& first, const Array<Rest, Others>&... rest) {
  using namespace detail::arrays;
  require_one_space<Space, Others...>();
  using Item [[maybe_unused]] = typename Array<Record, Space>::Item;  // Refuses a wrong field.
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

/// The items, be they lists, whose `mask` is true. With lists of flags, those of every list.
template <class T, class Space, class Flag = bool, class Other = Space>
Array<T, Space> select(const Array<T, Space>& array, const Array<Flag, Other>& mask) {
  using namespace detail::arrays;
  static_assert(std::is_same_v<Flag, bool> || (std::is_same_v<Flag, List<bool>> && IsList<T>),
                "a mask is an array of bools, or for lists one of lists of bools");
  return Inside::apply<T>("select", detail::arrays::select, array, mask);
}

/// The items, be they lists, at `index`; a negative one counts from the end. With lists of indices,
/// those of every list: [[7, 8], [9]] and [[-1, 0], []] give [[8, 7], []].
template <class T, class Space, class I = Index, class Other = Space>
Array<T, Space> take(const Array<T, Space>& array, const Array<I, Other>& index) {
  using namespace detail::arrays;
  static_assert(Integer<typename Unnested<I, IsList<T> ? 1 : 0>::Type>,
                "an index is an array of integers, or for lists one of lists of integers");
  return Inside::apply<T>("take", detail::arrays::take, array, index);
}

/// One item of every list, missing where its `index` is, as in `at(jets, argmax(pt))`.
template <class T, class Space, class I = Maybe<Index>, class Other = Space>
auto at(const Array<List<T>, Space>& lists, const Array<I, Other>& index) {
  using namespace detail::arrays;
  static_assert(Integer<Present<I>>, "at takes an integer, or an array with one for each list");
  return Inside::apply<std::conditional_t<IsMaybe<I>, Optional<T>, T>>("at", at_each, lists, index);
}

/// The items of `a` where `condition` is true, and else those of `b`. The condition may be in
/// lists, and then those of `a` and `b` are as long. One of the two may be a value.
template <class Flag, class Space, class A, class B>
auto where(const Array<Flag, Space>& condition, const A& a, const B& b) {
  using namespace detail::arrays;
  constexpr int depth = depth_of<bool, Flag>();
  static_assert(depth >= 0 && (is_array<A> || is_array<B>),
                "where takes an array of bools, and then two arrays, or an array and a value");
  using T = typename std::conditional_t<is_array<A>, A, B>::Item;
  static_assert(list_depth<T> >= depth, "where takes arrays with the lists of the condition");
  using Item = typename Unnested<T, depth>::Type;
  return Inside::apply<T>("where", detail::arrays::where, condition,
                          alternative<T, Item>(condition.workspace(), a),
                          alternative<T, Item>(condition.workspace(), b));
}

// Missing values

/// The same items, missing where `present` is false.
template <class T, class Space, class Other = Space>
auto mask(const Array<T, Space>& array, const Array<bool, Other>& present) {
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

/// The items of all the arrays, one after another, in the workspace of the first.
template <class T, class Space>
Array<T, Space> concatenate(const std::vector<Array<T, Space>>& arrays) {
  using namespace detail::arrays;
  if (arrays.empty()) return {};
  std::vector<Node> nodes;
  nodes.reserve(arrays.size());
  for (const Array<T, Space>& array : arrays) nodes.push_back(Inside::node(array));
  const ArrayCall call(Inside::runtime(arrays[0].workspace()), "concatenate");
  return Inside::make<T>(arrays[0].workspace(), append(call, nodes));
}

/// The items of `a` and then those of `b`.
template <class T, class Space, class U = T, class Other = Space>
Array<T, Space> concatenate(const Array<T, Space>& a, const Array<U, Other>& b) {
  using namespace detail::arrays;
  static_assert(std::is_same_v<T, U>, "concatenate takes arrays of one type");
  const auto both = [](const ArrayCall& call, const Node& first, const Node& second) {
    return append(call, {first, second});
  };
  return Inside::apply<T>("concatenate", both, a, b);
}

/// On the inner axis, [[1], [2]] and [[3], []] give [[1, 3], [2]].
template <class T, class Space, class U = T, class Other = Space>
Array<List<T>, Space> concatenate(const Array<List<T>, Space>& a, const Array<List<U>, Other>& b,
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
template <class A, class B, class Space, class Other>
Array<List<Tuple<A, B>>, Space> cartesian(const Array<List<A>, Space>& a,
                                          const Array<List<B>, Other>& b) {
  using detail::arrays::Inside;
  return Inside::apply<List<Tuple<A, B>>>("cartesian", detail::arrays::cartesian, a, b);
}

/// Each value once for each item of its list. [1, 2, 3] and [[7, 8], [], [9]] give
/// [[1, 1], [], [3]].
template <class T, class Item, class Space, class Other>
Array<List<T>, Space> broadcast(const Array<T, Space>& values,
                                const Array<List<Item>, Other>& lists) {
  using detail::arrays::Inside;
  return Inside::apply<List<T>>("broadcast", detail::arrays::broadcast, values, lists);
}

}  // namespace serrate
