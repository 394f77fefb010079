// Your own lambdas over the items, tuples or cross products of every list, without storing those.
//
// A lambda captures by value, runs on the array's space, in any order and perhaps more than once
// for a step, and does not throw. One whose parameter is narrower than its values does not compile.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <serrate/arrays/detail/running.hpp>
#include <serrate/arrays/reducers.hpp>

namespace serrate {

/// A loop over every list that has not run yet, made by `each`, `pairs`, `triples`, `tuples` or
/// `cross`. Each of its steps has `Values`, which lambdas take as their arguments. It keeps its
/// arrays alive. Its template arguments and constructor are not public: hold it as `auto`.
template <class Space, class Source, class Stage, class... Values>
class [[nodiscard]] Loop {
  using ArrayCall = detail::arrays::ArrayCall;
  using Engine = detail::arrays::EngineOf<Space>;
  using Inside = detail::arrays::Inside;
  using Node = detail::arrays::Node;
  using Steps = detail::arrays::Steps<Source, Stage>;

  template <class Function>
  using Held = detail::arrays::Held<Space, Function>;

  template <class Function>
  using ResultOf = detail::arrays::ResultOf<Function, Values...>;

  /// A step as one item: its value, or the `Tuple` of its values.
  using Item = ResultOf<detail::arrays::Bundle>;

 public:
  Loop(Workspace<Space> workspace, std::vector<Node> arrays, const Steps& steps)
      : workspace_(std::move(workspace)), arrays_(std::move(arrays)), steps_(steps) {}

  // Stages, which give another loop.

  /// Replaces the values of each step by `function(values...)`.
  template <class Function>
  auto transform(const Function& function) const {
    using Next = detail::arrays::Transforming<Stage, Held<Function>>;
    return Loop<Space, Source, Next, ResultOf<Function>>(
        workspace_, arrays_, {steps_.source, Next{steps_.stage, hold(function)}});
  }

  /// Keeps the steps for which `predicate(values...)` is true.
  template <class Predicate>
  auto filter(const Predicate& predicate) const {
    using Next = detail::arrays::Filtering<Stage, Held<Predicate>>;
    return Loop<Space, Source, Next, Values...>(
        workspace_, arrays_, {steps_.source, Next{steps_.stage, hold(predicate)}});
  }

  /// Gives every step of list `i` one more value: item `i` of `companions`.
  template <class T>
  auto with(const Array<T, Space>& companions) const {
    using Next = detail::arrays::Accompanying<Stage, T>;
    const Node& node = Inside::node(companions);
    call("with").require_same_size(arrays_[0], node);
    std::vector<Node> arrays = arrays_;
    arrays.push_back(node);
    return Loop<Space, Source, Next, Values..., T>(
        workspace_, arrays, {steps_.source, Next{steps_.stage, detail::arrays::Reader<T>(node)}});
  }

  // Reducers, which run the loop and give an array with an item for each list.

  [[nodiscard]] Array<Index, Space> count() const {
    return fold("count", detail::arrays::Counting{});
  }

  /// Of numbers. Integers and bools give 64-bit integers.
  [[nodiscard]] auto sum() const {
    static_assert(detail::arrays::Number<Item>, "sum takes numbers: transform the steps first");
    return fold("sum",
                detail::arrays::Combining<detail::arrays::Total<Item>, detail::arrays::Plus>{});
  }

  /// `combine` must be associative, and `identity` neutral. The steps keep their order. The result
  /// has the type of `identity`, or a wider one if the steps need it: 0 and floats give floats.
  template <class T, class Combine>
  [[nodiscard]] auto reduce(const T& identity, const Combine& combine) const {
    using namespace detail::arrays;
    static_assert(sizeof...(Values) == 1, "reduce takes one value: transform the steps first");
    using State = typename Accumulator<T, Item, Combine>::Type;
    static_assert(
        !NarrowsArguments<Casting<State>, Item>,
        "the identity of reduce, or what its function returns, is narrower than the items");
    return fold("reduce", Combining<State, Held<Combine>>{
                              checked<State>("reduce", "the identity", identity),
                              detail::arrays::hold<Space, State, State>(combine)});
  }

  template <class Predicate>
  [[nodiscard]] Array<bool, Space> any(const Predicate& predicate) const {
    return fold("any", detail::arrays::Searching<true, Held<Predicate>>{hold(predicate)});
  }

  template <class Predicate>
  [[nodiscard]] Array<bool, Space> all(const Predicate& predicate) const {
    return fold("all", detail::arrays::Searching<false, Held<Predicate>>{hold(predicate)});
  }

  /// The first step of the least `key(values...)`, or `result(values...)` for it; missing if there
  /// is no step whose key is not NaN. Without a key, the steps are numbers and their own keys.
  template <class Key = detail::arrays::Bundle, class Result = detail::arrays::Bundle>
  [[nodiscard]] auto min(const Key& key = {}, const Result& result = {}) const {
    return choose<true>("min", key, detail::arrays::KeepValues<Held<Result>>{hold(result)});
  }

  template <class Key = detail::arrays::Bundle, class Result = detail::arrays::Bundle>
  [[nodiscard]] auto max(const Key& key = {}, const Result& result = {}) const {
    return choose<false>("max", key, detail::arrays::KeepValues<Held<Result>>{hold(result)});
  }

  /// As `min`, but gives the item's index in its list, or the `Tuple` of the members' indices.
  template <class Key = detail::arrays::Bundle>
  [[nodiscard]] auto argmin(const Key& key = {}) const {
    return choose<true>("argmin", key, detail::arrays::KeepPlaces{});
  }

  template <class Key = detail::arrays::Bundle>
  [[nodiscard]] auto argmax(const Key& key = {}) const {
    return choose<false>("argmax", key, detail::arrays::KeepPlaces{});
  }

  // These run the loop and store its steps.

  [[nodiscard]] auto lists() const { return Inside::make<List<Item>>(workspace_, store(false)); }
  [[nodiscard]] auto flatten() const { return Inside::make<Item>(workspace_, store(true)); }

 private:
  template <class Function>
  static Held<Function> hold(const Function& function) {
    return detail::arrays::hold<Space, Values...>(function);
  }

  [[nodiscard]] ArrayCall call(const char* operation) const {
    return {Inside::runtime(workspace_), operation};
  }

  template <class Fold>
  Array<typename Fold::Result, Space> fold(const char* operation, const Fold& fold) const {
    return Inside::make<typename Fold::Result>(
        workspace_, detail::arrays::run_fold<Engine>(call(operation), steps_, fold));
  }

  template <bool least, class Key, class Keep>
  auto choose(const char* operation, const Key& key, const Keep& keep) const {
    using namespace detail::arrays;
    static_assert(Number<ResultOf<Key>>, "a key must be a number");
    return fold(operation,
                Choosing<least, Source::width, Held<Key>, Keep, Values...>{hold(key), keep});
  }

  [[nodiscard]] Node store(bool flat) const {
    const ArrayCall storing = call(flat ? "flatten" : "lists");
    if constexpr (Source::width == 1 && !Stage::by_list) {
      return detail::arrays::store_items<Engine, Item, typename Source::Member>(storing, arrays_[0],
                                                                                steps_.stage, flat);
    } else {
      const Node lists = detail::arrays::store_steps<Engine, Item>(storing, steps_);
      return flat ? lists.content() : lists;
    }
  }

  Workspace<Space> workspace_;
  std::vector<Node> arrays_;
  Steps steps_;
};

namespace detail::arrays {

inline Shape shape_of(const Node& lists, int width) {
  return {lists.offsets(), {}, lists.size, lists.content().size, width};
}

template <int width, class T, class Space, class Prepare, std::size_t... k>
auto tuple_loop(const Array<List<T>, Space>& lists, const Prepare& prepare,
                std::index_sequence<k...> /*members*/) {
  static_assert(width >= 2 && width <= 8, "a loop's tuples have 2 to 8 members");
  using Source = TupleSource<width, T, Prepare>;
  const Node& node = Inside::node(lists);
  const Source source{shape_of(node, width), Reader<T>(node.content()), prepare};
  return Loop<Space, Source, Begin, Same<typename Source::Member, k>...>(lists.workspace(), {node},
                                                                         {source, {}});
}

}  // namespace detail::arrays

/// A step for each item of every list.
template <class T, class Space>
auto each(const Array<List<T>, Space>& lists) {
  using namespace detail::arrays;
  const Node& node = Inside::node(lists);
  const ItemSource<T> source{shape_of(node, 1), Reader<T>(node.content())};
  return Loop<Space, ItemSource<T>, Begin, T>(lists.workspace(), {node}, {source, {}});
}

/// A step for each of `combinations<width>`, with its members as values.
template <int width, class T, class Space>
auto tuples(const Array<List<T>, Space>& lists) {
  using namespace detail::arrays;
  return tuple_loop<width>(lists, Unprepared{}, std::make_index_sequence<width>());
}

/// The members are `prepare(item)`, which in a short list runs once for each item.
template <int width, class T, class Space, class Prepare>
auto tuples(const Array<List<T>, Space>& lists, const Prepare& prepare) {
  using namespace detail::arrays;
  return tuple_loop<width>(lists, hold<Space, T>(prepare), std::make_index_sequence<width>());
}

template <class T, class Space, class... Prepare>
auto pairs(const Array<List<T>, Space>& lists, const Prepare&... prepare) {
  return tuples<2>(lists, prepare...);
}

template <class T, class Space, class... Prepare>
auto triples(const Array<List<T>, Space>& lists, const Prepare&... prepare) {
  return tuples<3>(lists, prepare...);
}

/// A step for each pair of `cartesian(a, b)`, with its members as values.
template <class A, class B, class Space>
auto cross(const Array<List<A>, Space>& a, const Array<List<B>, Space>& b) {
  using namespace detail::arrays;
  const Node& first = Inside::node(a);
  const Node& second = Inside::node(b);
  ArrayCall(Inside::runtime(a.workspace()), "cross").require_same_size(first, second);
  Shape shape = shape_of(first, 1);
  shape.second = second.offsets();
  shape.items += second.content().size;
  const CrossSource<A, B> source{shape, Reader<A>(first.content()), Reader<B>(second.content())};
  return Loop<Space, CrossSource<A, B>, Begin, A, B>(a.workspace(), {first, second}, {source, {}});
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
template <class A, class B, class Space, class Function>
auto transform(const Array<A, Space>& a, const Array<B, Space>& b, const Function& function) {
  using namespace detail::arrays;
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
