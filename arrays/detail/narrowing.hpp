// Finds the conversions between numbers that would lose some of their values.
#pragma once

#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

#include <serrate/core/macros.hpp>

namespace serrate::detail::arrays {

template <class T>
concept Arithmetic = std::is_arithmetic_v<T>;

/// Whether `To` holds every `From`. As in NumPy's safe casts, a double counts as holding any
/// integer.
template <Arithmetic To, Arithmetic From>
constexpr bool holds_all() {
  using Wide = std::numeric_limits<To>;
  using Narrow = std::numeric_limits<From>;
  if (std::is_same_v<From, char> && sizeof(To) == 1) return !std::is_same_v<To, bool>;  // A byte.
  if (Narrow::is_integer && std::is_same_v<To, double>) return true;
  return Wide::digits >= Narrow::digits && (Wide::is_signed || !Narrow::is_signed) &&
         (Narrow::is_integer || !Wide::is_integer);
}

template <class From, class To>
concept Narrows = Arithmetic<From> && Arithmetic<To> && !holds_all<To, From>();

/// As `Narrows`, but for the rounding of one real type to another.
template <class From, class To>
concept Truncates = Narrows<From, To> && !(std::floating_point<From> && std::floating_point<To>);

/// Whether a value survives becoming a `To`. A real may be rounded to a real, but not to infinity.
template <Arithmetic To, Arithmetic From>
constexpr bool fits(From value) {
  using Limits = std::numeric_limits<To>;
  if constexpr (!Narrows<From, To>) {
    return true;
  } else if constexpr (!Truncates<From, To>) {
    const From size = value < 0 ? -value : value;
    return !(size > Limits::max() && size < std::numeric_limits<From>::infinity());
  } else if constexpr (std::floating_point<From>) {
    const From end = 2 * static_cast<From>(1ULL << (Limits::digits - 1));
    return value >= Limits::lowest() && value < end && static_cast<To>(value) == value;
  } else if constexpr (std::floating_point<To>) {
    const auto rounded = static_cast<To>(value);
    return fits<From>(rounded) && static_cast<From>(rounded) == value;
  } else {
    return std::cmp_equal(+static_cast<To>(value), +value);
  }
}

/// Stands for a `T`, and becomes only the numbers that are narrower.
template <class T>
struct Narrowed {
  template <class To>
  requires Narrows<T, To> SERRATE_FUNCTION operator To() const;
};

template <class... Ts>
struct Types {};

/// Whether `Function` has an overload for just these types.
template <class Function, class... Ts>
concept TakesExactly = requires {
  static_cast<std::invoke_result_t<const Function&, Ts...> (Function::*)(Ts...) const>(
      &Function::operator());
};

/// Whether one of `T` and `After` meets a narrower parameter. A signature cannot tell that of
/// overloads or of a partly generic lambda, so this tries calls. An argument in braces fits no
/// generic parameter, and so never compiles the body for a type that it was not written for.
template <class Function, class... Before, class T, class... After>
constexpr bool narrows_one(Types<Before...> /*seen*/, Types<T, After...> /*rest*/) {
  if constexpr (requires(const Function& function, const Before&... before, Narrowed<T> narrowed,
                         const After&... after) {
                  requires Arithmetic<T>;
                  function(before..., {}, after...);
                  function(before..., {narrowed}, after...);
                }) {
    return true;
  } else if constexpr (sizeof...(After) > 0) {
    return narrows_one<Function>(Types<Before..., T>{}, Types<After...>{});
  } else {
    return false;
  }
}

/// Whether `function(arguments...)` hands a number to a parameter that is narrower.
template <class Function, class... Arguments>
concept NarrowsArguments = narrows_one<Function>(Types<>{}, Types<Arguments...>{}) &&
                           !TakesExactly<Function, Arguments...> &&
                           !TakesExactly<Function, const Arguments&...>;

/// An argument that becomes a `T` if its type always fits, or if it is a constant that does.
template <class T>
struct Fitting {
  Fitting() = default;

  template <std::convertible_to<T> From>
  requires(!Truncates<From, T>) SERRATE_FUNCTION Fitting(const From& given) : value(given) {}

  template <Truncates<T> From>
  consteval Fitting(From constant) : value(static_cast<T>(constant)) {
    if (!fits<T>(constant)) this_value_does_not_fit_the_type_of_the_items();
  }

  /// Is not constexpr, so that the compiler's error has its name.
  static void this_value_does_not_fit_the_type_of_the_items() {}

  T value{};
};

}  // namespace serrate::detail::arrays
