// Your own lambdas over the items, tuples or cross products of every list, without storing those.
//
// A lambda captures by value, runs on the array's space, in any order and perhaps more than once
// for a step, and does not throw. One whose parameter is narrower than its values does not compile.
#pragma once

#include <utility>

#include <serrate/arrays/loop.hpp>
#include <serrate/arrays/picks.hpp>

namespace serrate {
namespace detail::arrays {

inline Shape shape_of(const Node& lists, int width) {
  return {lists.offsets(), {}, lists.size, lists.content().size, width};
}

template <class T, class Space>
Stored<T> stored(const PickedLists<T, Space>& lists) {
  return {lists.starts.offsets(), Reader<T>(lists.content)};
}

template <bool adjoin, class T, class Space>
auto item_loop(const PickedLists<T, Space>& lists) {
  using Source = ItemSource<T, adjoin>;
  const Source source{shape_of(lists.offsets, 1), lists.starts.offsets(), Reader<T>(lists.content)};
  return Loop<Space, Source, Begin, T>(lists.workspace, lists.arrays(), {source, {}});
}

template <int width, class T, class Space, std::size_t... k, class Prepare>
auto tuple_loop(const PickedLists<T, Space>& lists, std::index_sequence<k...> /*members*/,
                const Prepare& prepare) {
  static_assert(width >= 2 && width <= 8, "a loop's tuples have 2 to 8 members");
  const auto held = [&] {
    if constexpr (std::is_same_v<Prepare, Unprepared>) {
      return prepare;
    } else {
      return hold<Space, T>(prepare);
    }
  }();
  using Source = TupleSource<width, T, std::remove_const_t<decltype(held)>>;
  const Source source{shape_of(lists.offsets, width), lists.starts.offsets(),
                      Reader<T>(lists.content), held};
  return Loop<Space, Source, Begin, Same<typename Source::Member, k>...>(
      lists.workspace, lists.arrays(), {source, {}});
}

template <class A, class B, class Space, class Other>
auto cross_loop(const PickedLists<A, Space>& a, const PickedLists<B, Other>& b) {
  require_one_space<Space, Other>();
  ArrayCall(Inside::runtime(a.workspace), "cross").require_same_size(a.offsets, b.offsets);
  Shape shape = shape_of(a.offsets, 1);
  shape.second = b.offsets.offsets();
  shape.items += b.offsets.content().size;
  const CrossSource<A, B> source{shape, stored(a), stored(b)};
  return Loop<Space, CrossSource<A, B>, Begin, A, B>(
      a.workspace, a.arrays(b.offsets, b.starts, b.content), {source, {}});
}

}  // namespace detail::arrays

// Each of these takes arrays of lists, or what `pick` gives.

/// A step for each item of every list.
template <class T, class Space>
auto each(const Array<T, Space>& lists) {
  using namespace detail::arrays;
  static_assert(IsList<T>, "each takes an array of lists: use transform or filter on any other");
  return item_loop<true>(loop_lists(lists));
}

template <class T, class Space>
auto each(const PickedLists<T, Space>& lists) {
  return detail::arrays::item_loop<false>(lists);
}

template <class T, class Space>
auto each(const JoinedLists<T, Space>& lists) {
  using namespace detail::arrays;
  const auto& [picked, picks] = lists;
  const ArrayCall call(Inside::runtime(picked.workspace), "each");
  const Node joined = flatten_inside(call, picks.around(picked.offsets));
  const JoinedSource<T> source{shape_of(joined, 1), picks.offsets(), picked.offsets.offsets(),
                               stored(picked)};
  return Loop<Space, JoinedSource<T>, Begin, T>(
      picked.workspace, {joined, picks, picked.offsets, picked.starts, picked.content},
      {source, {}});
}

/// A step for each of `combinations<width>`, with its members as values. With `prepare`, the
/// members are `prepare(item)`, which in a short list runs once for each item.
template <int width, detail::arrays::LoopLists Lists, class Prepare = detail::arrays::Unprepared>
auto tuples(const Lists& lists, const Prepare& prepare = {}) {
  using namespace detail::arrays;
  return tuple_loop<width>(loop_lists(lists), std::make_index_sequence<width>(), prepare);
}

template <detail::arrays::LoopLists Lists, class... Prepare>
auto pairs(const Lists& lists, const Prepare&... prepare) {
  return tuples<2>(lists, prepare...);
}

template <detail::arrays::LoopLists Lists, class... Prepare>
auto triples(const Lists& lists, const Prepare&... prepare) {
  return tuples<3>(lists, prepare...);
}

/// A step for each pair of `cartesian(a, b)`, with its members as values.
template <detail::arrays::LoopLists A, detail::arrays::LoopLists B>
auto cross(const A& a, const B& b) {
  using namespace detail::arrays;
  return cross_loop(loop_lists(a), loop_lists(b));
}

/// `function(item)` for each item of the array, be it a list, by one thread each.
template <class T, class Space, class Function>
auto transform(const Array<T, Space>& array, const Function& function) {
  using namespace detail::arrays;
  using Result = ResultOf<Function, T>;
  const Transforming<Begin, Held<Space, Function>> stage{{}, hold<Space, T>(function)};
  const ArrayCall call(Inside::runtime(array.workspace()), "transform");
  return Inside::make<Result>(
      array.workspace(), map_items<EngineOf<Space>, Result, T>(call, Inside::node(array), stage));
}

/// `function(a[i], b[i])` for each `i`.
template <class A, class B, class Space, class Other, class Function>
auto transform(const Array<A, Space>& a, const Array<B, Other>& b, const Function& function) {
  using namespace detail::arrays;
  require_one_space<Space, Other>();
  ArrayCall(Inside::runtime(a.workspace()), "transform")
      .require_same_size(Inside::node(a), Inside::node(b));
  return transform(zip<Tuple<A, B>>(a, b),
                   Spread<Held<Space, Function>>{hold<Space, A, B>(function)});
}

/// The items of the array, be they lists, for which `predicate(item)` is true.
template <class T, class Space, class Predicate>
Array<T, Space> filter(const Array<T, Space>& array, const Predicate& predicate) {
  return select(array, transform(array, predicate));
}

}  // namespace serrate
