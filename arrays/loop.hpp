// A loop that has not run yet: its stages, and the ends that run it.
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include <serrate/arrays/detail/histograms.hpp>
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

  /// Whether the loop can run over all items as one array, whatever their lists.
  static constexpr bool is_flat = detail::arrays::has_adjoining_items<Source> && !Stage::by_list;

 public:
  Loop(Workspace<Space> workspace, std::vector<Node> arrays, const Steps& steps)
      : workspace_(std::move(workspace)), arrays_(std::move(arrays)), steps_(steps) {}

  // Stages, which give another loop.

  /// Replaces the values of each step by `function(values...)`.
  template <class Function>
  auto transform(const Function& function) const {
    const auto held = hold(function);
    using Next = detail::arrays::Transforming<Stage, Held<Function>>;
    return Loop<Space, Source, Next, ResultOf<Function>>(workspace_, arrays_,
                                                         {steps_.source, Next{steps_.stage, held}});
  }

  /// Keeps the steps for which `predicate(values...)` is true.
  template <class Predicate>
  auto filter(const Predicate& predicate) const {
    using Next = detail::arrays::Filtering<Stage, Held<Predicate>>;
    return Loop<Space, Source, Next, Values...>(
        workspace_, arrays_, {steps_.source, Next{steps_.stage, hold_test(predicate)}});
  }

  /// Gives every step of list `i` one more value: item `i` of `companions`.
  template <class T, class Other>
  auto with(const Array<T, Other>& companions) const {
    detail::arrays::require_one_space<Space, Other>();
    using Next = detail::arrays::Accompanying<Stage, T>;
    const Node& node = Inside::node(companions);
    call("with").require_same_size(arrays_[0], node);
    std::vector<Node> arrays = arrays_;
    arrays.push_back(node);
    return Loop<Space, Source, Next, Values..., T>(
        workspace_, arrays, {steps_.source, Next{steps_.stage, detail::arrays::Reader<T>(node)}});
  }

  /// For `cross(x, y)`: the loop's end then works for each item of `x`, on its steps with the items
  /// of `y`, and its result has the lists of `x`.
  auto nested() const {
    static_assert(
        requires { typename Source::Nested; }, "only a loop from cross can be nested");
    using Nested = typename Source::Nested;
    return Loop<Space, Nested, Stage, Values...>(workspace_, arrays_,
                                                 {{steps_.source}, steps_.stage});
  }

  // Reducers, which run the loop and give an array with an item for each list.

  [[nodiscard]] auto count() const { return fold("count", detail::arrays::Counting{}); }

  /// Of numbers. Integers and bools give 64-bit integers.
  [[nodiscard]] auto sum() const {
    static_assert(detail::arrays::Number<Item>, "sum takes numbers: transform the steps first");
    return fold("sum", detail::arrays::Summing<Item>{});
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
  [[nodiscard]] auto any(const Predicate& predicate) const {
    return fold("any", detail::arrays::Searching<true, Held<Predicate>>{hold_test(predicate)});
  }

  template <class Predicate>
  [[nodiscard]] auto all(const Predicate& predicate) const {
    return fold("all", detail::arrays::Searching<false, Held<Predicate>>{hold_test(predicate)});
  }

  /// The first step of the least `key(values...)`, or `result(values...)` for it; missing if there
  /// is no step whose key is not NaN. Without a key, the steps are numbers and their own keys.
  template <class KeyOf = detail::arrays::Bundle, class Result = detail::arrays::Bundle>
  [[nodiscard]] auto min(const KeyOf& key = {}, const Result& result = {}) const {
    return choose<true>("min", key, detail::arrays::KeepValues<Held<Result>>{hold(result)});
  }

  template <class KeyOf = detail::arrays::Bundle, class Result = detail::arrays::Bundle>
  [[nodiscard]] auto max(const KeyOf& key = {}, const Result& result = {}) const {
    return choose<false>("max", key, detail::arrays::KeepValues<Held<Result>>{hold(result)});
  }

  /// As `min`, but gives the item's index in its list, or the `Tuple` of the members' indices.
  template <class KeyOf = detail::arrays::Bundle>
  [[nodiscard]] auto argmin(const KeyOf& key = {}) const {
    return choose<true>("argmin", key, detail::arrays::KeepPlaces{});
  }

  template <class KeyOf = detail::arrays::Bundle>
  [[nodiscard]] auto argmax(const KeyOf& key = {}) const {
    return choose<false>("argmax", key, detail::arrays::KeepPlaces{});
  }

  // These run the loop and give one histogram of all its steps.

  /// Counts `value(values...)`. Without that, the steps are numbers.
  template <class Value = detail::arrays::Bundle>
  [[nodiscard]] Array<Index, Space> histogram(const Bins& bins, const Value& value = {}) const {
    return Inside::make<Index>(
        workspace_, detail::arrays::count_in_bins<Engine>(call("histogram"), all_steps(), bins,
                                                          hold_number(value)));
  }

  /// Sums `weight(values...)`. This runs the loop twice.
  template <class Value, class Weight>
  [[nodiscard]] Array<double, Space> histogram(const Bins& bins, const Value& value,
                                               const Weight& weight) const {
    return Inside::make<double>(
        workspace_, detail::arrays::weigh_in_bins<Engine>(call("histogram"), all_steps(), bins,
                                                          hold_number(value), hold_number(weight)));
  }

  // These run the loop and store its steps.

  [[nodiscard]] auto lists() const {
    if constexpr (detail::arrays::is_nested<Source>) {
      const auto counts = count();
      return inside(counts, [&](const auto& own) { return from_counts(own, flatten()); });
    } else {
      return Inside::make<List<Item>>(workspace_, store(false));
    }
  }

  [[nodiscard]] auto flatten() const { return Inside::make<Item>(workspace_, store(true)); }

 private:
  template <class Function>
  static auto hold(const Function& function) {
    return detail::arrays::hold<Space, Values...>(function);
  }

  template <class Predicate>
  static auto hold_test(const Predicate& predicate) {
    static_assert(std::is_constructible_v<bool, ResultOf<Predicate>>,
                  "this function must return a bool");
    return hold(predicate);
  }

  template <class Function>
  static auto hold_number(const Function& function) {
    static_assert(detail::arrays::Number<ResultOf<Function>>,
                  "a key, a value or a weight must be a number: give a function that returns one");
    return hold(function);
  }

  [[nodiscard]] auto all_steps() const {
    if constexpr (is_flat) {
      using Flat = detail::arrays::FlatSteps<typename Source::Member, Stage>;
      return Flat(arrays_[0].content(), steps_.stage);
    } else {
      return steps_;
    }
  }

  [[nodiscard]] ArrayCall call(const char* operation) const {
    return {Inside::runtime(workspace_), operation};
  }

  template <class Fold>
  auto fold(const char* operation, const Fold& fold) const {
    using namespace detail::arrays;
    using Result = typename Fold::Result;
    if constexpr (is_nested<Source>) {
      const Node rows = run_fold<Engine>(call(operation), steps_, fold, arrays_[0].content().size);
      return Inside::make<List<Result>>(workspace_, arrays_[0].around(rows));
    } else {
      return Inside::make<Result>(workspace_, run_fold<Engine>(call(operation), steps_, fold));
    }
  }

  template <bool least, class KeyOf, class Keep>
  auto choose(const char* operation, const KeyOf& key, const Keep& keep) const {
    using namespace detail::arrays;
    const auto held = hold_number(key);
    return fold(operation,
                Choosing<least, Source::width, Held<KeyOf>, Keep, Values...>{held, keep});
  }

  [[nodiscard]] Node store(bool flat) const {
    const ArrayCall storing = call(flat ? "flatten" : "lists");
    if constexpr (is_flat) {
      return detail::arrays::store_items<Engine, Item, typename Source::Member>(storing, arrays_[0],
                                                                                steps_.stage, flat);
    } else {
      const Node lists = detail::arrays::store_steps<Engine, Item>(storing, steps_);
      return flat ? lists.content() : lists;
    }
  }

  Workspace<Space> workspace_;
  std::vector<Node> arrays_;  ///< The first has the loop's lists.
  Steps steps_;
};

}  // namespace serrate
