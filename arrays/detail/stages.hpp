// What a fused loop does to each step. `stage(list, sink, members...)` calls `sink(values...)` at
// most once.
#pragma once

#include <type_traits>

#include <serrate/arrays/detail/access.hpp>
#include <serrate/arrays/workspace.hpp>

namespace serrate::detail::arrays {

/// Lets code for both the host and the device call a plain lambda, which nvcc would warn of.
template <class Function>
struct HostFunction {
  Function function;

  SERRATE_CALLS_ANYTHING
  template <class... Arguments>
  SERRATE_FUNCTION std::invoke_result_t<const Function&, const Arguments&...> operator()(
      const Arguments&... arguments) const {
    return function(arguments...);
  }
};

/// A user's function as a loop on `Space` holds it.
template <class Space, class Function>
using Held = std::conditional_t<is_host_space<Space>, HostFunction<Function>, Function>;

template <class Function, class... Arguments>
struct Invocation {
  static constexpr bool fits = std::is_invocable_v<const Function&, const Arguments&...>;
  static_assert(fits,
                "this function cannot be called with the values that it is given: it needs one "
                "parameter for each, of that value's type, taken by value or by const reference");
  using Type = std::decay_t<
      typename std::conditional_t<fits, std::invoke_result<const Function&, const Arguments&...>,
                                  std::type_identity<bool>>::type>;
  static_assert(!std::is_void_v<Type>, "this function must return a value");
};

template <class Function, class... Arguments>
using ResultOf = typename Invocation<Function, Arguments...>::Type;

/// A user's function, to be called with `Arguments`.
template <class Space, class... Arguments, class Function>
auto hold(const Function& function) {
  using Result [[maybe_unused]] = ResultOf<Function, Arguments...>;  // Refuses a misfit.
  static_assert(!NarrowsArguments<Function, Arguments...>,
                "a parameter of this function is narrower than the values that it is given: "
                "declare it with their type, and cast inside if you mean to");
  return Held<Space, Function>{function};
}

struct Begin {
  static constexpr bool drops = false;    ///< Whether some steps may not reach the sink.
  static constexpr bool by_list = false;  ///< Whether it needs to be told the list.

  template <class Sink, class... Members>
  SERRATE_FUNCTION void operator()(Index /*list*/, const Sink& sink,
                                   const Members&... members) const {
    sink(members...);
  }
};

template <class Before, class Function>
struct Transforming {
  static constexpr bool drops = Before::drops;
  static constexpr bool by_list = Before::by_list;

  Before before;
  Function function;

  template <class Sink, class... Members>
  SERRATE_FUNCTION void operator()(Index list, const Sink& sink, const Members&... members) const {
    before(
        list, [&](const auto&... values) { sink(function(values...)); }, members...);
  }
};

template <class Before, class Predicate>
struct Filtering {
  static constexpr bool drops = true;
  static constexpr bool by_list = Before::by_list;

  Before before;
  Predicate predicate;

  template <class Sink, class... Members>
  SERRATE_FUNCTION void operator()(Index list, const Sink& sink, const Members&... members) const {
    const auto test = [&](const auto&... values) {
      if (predicate(values...)) sink(values...);
    };
    before(list, test, members...);
  }
};

template <class Before, class T>
struct Accompanying {
  static constexpr bool drops = Before::drops;
  static constexpr bool by_list = true;

  Before before;
  Reader<T> companions;

  template <class Sink, class... Members>
  SERRATE_FUNCTION void operator()(Index list, const Sink& sink, const Members&... members) const {
    before(
        list, [&](const auto&... values) { sink(values..., companions[list]); }, members...);
  }
};

/// Splits stages into the filter that they begin with, if they do, and the rest.
template <class Stage>
struct Split {
  template <class Item>
  static bool admits(const Stage& /*stage*/, const Item& /*item*/) {
    return true;
  }

  static Stage rest(const Stage& stage) { return stage; }
};

template <template <class, class> class Stage, class Before, class Own>
struct Split<Stage<Before, Own>> {
  static constexpr bool leads = std::is_same_v<Stage<Before, Own>, Filtering<Begin, Own>>;

  template <class Item>
  static bool admits(const Stage<Before, Own>& stage, const Item& item) {
    if constexpr (leads) {
      return stage.predicate(item);
    } else {
      return Split<Before>::admits(stage.before, item);
    }
  }

  static auto rest(const Stage<Before, Own>& stage) {
    if constexpr (leads) {
      return Begin{};
    } else {
      const auto& [before, own] = stage;
      return Stage<decltype(Split<Before>::rest(before)), Own>{Split<Before>::rest(before), own};
    }
  }
};

/// Calls a function with the members of a pair.
template <class Function>
struct Spread {
  Function function;

  template <class A, class B>
  SERRATE_FUNCTION ResultOf<Function, A, B> operator()(const Tuple<A, B>& pair) const {
    return function(pair.template get<0>(), pair.template get<1>());
  }
};

/// Makes one item of a step's values.
struct Bundle {
  template <class... Values>
  SERRATE_FUNCTION auto operator()(const Values&... values) const {
    if constexpr (sizeof...(Values) == 1) {
      return (values, ...);
    } else {
      return Tuple<Values...>(values...);
    }
  }
};

}  // namespace serrate::detail::arrays
