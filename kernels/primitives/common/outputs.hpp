// What a primitive's functor may return, and where that is stored.
#pragma once

#include <type_traits>

#include <serrate/core/span.hpp>
#include <serrate/core/status.hpp>

namespace serrate::detail {

/// A value for each output.
template <class... Values>
struct Together {};

template <class Value, class... Others>
struct Together<Value, Others...> {
  Value first;
  Together<Others...> others;
};

SERRATE_FUNCTION Together<> together() { return {}; }

template <class Value, class... Others>
SERRATE_FUNCTION Together<Value, Others...> together(Value first, Others... others) {
  return {first, together(others...)};
}

/// A value with the outcome of its check. Two functors would load every item twice.
template <class Value>
struct Checked {
  Value value;
  Check check;
};

template <class Value>
SERRATE_FUNCTION Checked<Value> checked(Value value, Check check) {
  return {value, check};
}

template <class Result>
inline constexpr bool is_checked = std::is_same_v<Result, Check>;
template <class Value>
inline constexpr bool is_checked<Checked<Value>> = true;

// Any result as its check and its values.

template <class Result>
SERRATE_FUNCTION Check check_of(const Result& /*result*/) {
  return pass;
}
template <class Value>
SERRATE_FUNCTION Check check_of(const Checked<Value>& result) {
  return result.check;
}
SERRATE_FUNCTION Check check_of(const Check& result) { return result; }

template <class Value>
SERRATE_FUNCTION Together<Value> values_of(const Value& result) {
  return together(result);
}
template <class... Values>
SERRATE_FUNCTION Together<Values...> values_of(const Together<Values...>& result) {
  return result;
}
template <class Value>
SERRATE_FUNCTION auto values_of(const Checked<Value>& result) {
  return values_of(result.value);
}
SERRATE_FUNCTION Together<> values_of(const Check& /*result*/) { return {}; }

/// Calls a functor, and gives `together()` if it returns nothing.
template <class Function, class... Arguments>
SERRATE_FUNCTION auto result_of(const Function& function, const Arguments&... arguments) {
  if constexpr (std::is_void_v<decltype(function(arguments...))>) {
    function(arguments...);
    return together();
  } else {
    return function(arguments...);
  }
}

/// Outputs that are stored to at the same slots. Values are converted as C++ does.
template <class... Items>
struct Outputs {
  static constexpr bool in_place = false;

  [[nodiscard]] SERRATE_FUNCTION static Index room() { return none; }
  SERRATE_FUNCTION static void store(Index /*slot*/, Together<> /*values*/,
                                     bool /*wanted*/ = true) {}
  SERRATE_FUNCTION static void store_unguarded(Index /*slot*/, Together<> /*values*/) {}
};

template <class Item, class... Others>
struct Outputs<Item, Others...> {
  Out<Item> first;
  Outputs<Others...> others;
  bool in_place;  ///< Whether the functor reads them too, so that they are in the cache.

  /// The slots that all of them have.
  [[nodiscard]] SERRATE_FUNCTION Index room() const { return lesser(first.size(), others.room()); }

  template <class Values>
  SERRATE_FUNCTION void store(Index slot, const Values& values, bool wanted = true) const {
    first.store_when(wanted, slot, values.first);
    others.store(slot, values.others, wanted);
  }

  /// Requires `slot < room()`.
  template <class Values>
  SERRATE_FUNCTION void store_unguarded(Index slot, const Values& values) const {
    first.data()[slot] = static_cast<Item>(values.first);
    others.store_unguarded(slot, values.others);
  }
};

inline Outputs<> outputs_of() { return {}; }

template <class Span, class... Others>
Outputs<typename Span::Item, typename Others::Item...> outputs_of(const Span& first,
                                                                  const Others&... others) {
  return {first, outputs_of(others...), std::is_same_v<Span, InOut<typename Span::Item>>};
}

/// A functor of a slot, such as the `emit` of a scan, whose results are stored there.
template <class Function, class Results>
struct Storing {
  Function function;
  Results outputs;

  template <class... Arguments>
  SERRATE_FUNCTION void operator()(Index slot, const Arguments&... arguments) const {
    outputs.store(slot, values_of(result_of(function, slot, arguments...)));
  }
};

}  // namespace serrate::detail
