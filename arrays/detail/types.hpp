// What is known of a type of item at compile time.
#pragma once

#include <bit>
#include <iterator>
#include <type_traits>

#include <serrate/arrays/detail/fields.hpp>
#include <serrate/arrays/detail/node.hpp>
#include <serrate/arrays/items.hpp>

namespace serrate::detail::arrays {

template <class T>
concept Leaf = std::is_arithmetic_v<T> && sizeof(T) <= 8;

template <class T>
concept Number = Leaf<T> && !std::is_same_v<T, char>;

template <class T>
concept Integer = Number<T> && std::is_integral_v<T> && !std::is_same_v<T, bool>;

/// Looks through a `List` or a `Maybe`.
template <class T>
struct Layer {
  static constexpr Kind kind = Kind::record;
};

template <class T>
struct Layer<List<T>> {
  static constexpr Kind kind = Kind::list;
  using Content = T;
  template <class Other>
  using Around = List<Other>;
};

template <class T>
concept IsList = Layer<T>::kind == Kind::list;

template <class T>
concept IsMaybe = Layer<T>::kind == Kind::maybe;

/// `Maybe<T>`, or `T` if that may be missing already.
template <class T>
using Optional = std::conditional_t<IsMaybe<T>, T, Maybe<T>>;

template <class T>
struct Layer<Maybe<T>> {
  static_assert(!IsMaybe<T>, "an array cannot hold a Maybe of a Maybe");
  static constexpr Kind kind = Kind::maybe;
  using Content = T;
  template <class Other>
  using Around = Optional<Other>;
};

template <class T>
concept Layered = IsList<T> || IsMaybe<T>;

template <class T>
using ContentOf = typename Layer<T>::Content;

/// The outermost layer of `T` around `Other`.
template <class T, class Other>
using Around = typename Layer<T>::template Around<Other>;

/// `Rule<U>::Type` in the layers of `T`, for the outermost `U` in it that has such a type.
template <template <class> class Rule, class T>
struct Rewrite {};

template <template <class> class Rule, class T>
concept Applies = requires {
  typename Rule<T>::Type;
};

template <template <class> class Rule, class T>
using Rewritten = typename Rewrite<Rule, T>::Type;

template <template <class> class Rule, class T>
requires Applies<Rule, T>
struct Rewrite<Rule, T> {
  using Type = typename Rule<T>::Type;
};

template <template <class> class Rule, class T>
requires(!Applies<Rule, T> && Layered<T> &&
         requires { typename Rewritten<Rule, ContentOf<T>>; }) struct Rewrite<Rule, T> {
  using Type = Around<T, Rewritten<Rule, ContentOf<T>>>;
};

template <class T>
struct Bare {
  using Type = T;
};

template <class T>
struct Bare<Maybe<T>> {
  using Type = T;
};

/// `T` without a `Maybe` around it.
template <class T>
using Present = typename Bare<T>::Type;

/// Becomes only a base class of `R`.
template <class R>
struct AnyBase {
  template <class Base>
  requires(std::is_base_of_v<Base, R> && !std::is_same_v<Base, R>) operator Base() const;
};

/// Whether an array can hold items of type `T`.
template <class T>
constexpr bool is_item() {
  if constexpr (Layered<T>) {
    return is_item<ContentOf<T>>();
  } else if constexpr (!Record<T>) {
    return Leaf<T>;
  } else if constexpr (field_count<T> == 0 ||
                       field_count<T> > (ArrayLike<T> ? most_array_items : most_fields) ||
                       requires { T{AnyBase<T>{}}; }) {
    return false;
  } else {
    return []<std::size_t... k>(std::index_sequence<k...>) {
      return (is_item<Field<T, k>>() && ...);
    }
    (FieldNumbers<T>());
  }
}

/// Whether every item of type `T` has the same size, so that a lambda may return it.
template <class T>
constexpr bool has_no_lists() {
  if constexpr (IsMaybe<T>) {
    return has_no_lists<ContentOf<T>>();
  } else if constexpr (Record<T>) {
    return []<std::size_t... k>(std::index_sequence<k...>) {
      return (has_no_lists<Field<T, k>>() && ...);
    }
    (FieldNumbers<T>());
  } else {
    return Leaf<T>;
  }
}

template <Leaf T>
constexpr Kind leaf_kind() {
  if (std::is_same_v<T, bool>) return Kind::boolean;
  if (std::is_same_v<T, char>) return Kind::character;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Kind::float32 : Kind::float64;
  const Kind narrowest = std::is_signed_v<T> ? Kind::int8 : Kind::uint8;
  return static_cast<Kind>(static_cast<int>(narrowest) + std::countr_zero(sizeof(T)));
}

template <class T>
Type type_of() {
  if constexpr (Leaf<T>) {
    return {leaf_kind<T>()};
  } else if constexpr (Layered<T>) {
    return {Layer<T>::kind, {type_of<ContentOf<T>>()}};
  } else {
    Type type = []<std::size_t... k>(std::index_sequence<k...>) {
      return Type{Kind::record, {type_of<Field<T, k>>()...}};
    }
    (FieldNumbers<T>());
    type.is_array = ArrayLike<T>;
    if constexpr (requires { T::field_names; }) {
      static_assert(std::size(T::field_names) == field_count<T>, "name every field");
      type.names.assign(std::begin(T::field_names), std::end(T::field_names));
    }
    return type;
  }
}

}  // namespace serrate::detail::arrays
