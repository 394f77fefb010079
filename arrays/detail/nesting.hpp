// The types of results, from those of arguments.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/arrays/detail/types.hpp>

namespace serrate::detail::arrays {

/// The type of a sum or a product.
template <class T>
using Total = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>, std::uint64_t, Index>>;

template <class T>
concept Key = Number<T> || std::is_same_v<T, String>;

template <class T>
concept Sortable = Key<Present<T>>;

/// Looks through lists, and what may be missing, down to something sortable or a record.
template <class T>
struct Core {
  using Type = T;
  template <class Other>
  using Replaced = Other;
};

template <Layered T>
requires(!Sortable<T>) struct Core<T> {
  using Type = typename Core<ContentOf<T>>::Type;
  template <class Other>
  using Replaced = Around<T, typename Core<ContentOf<T>>::template Replaced<Other>>;
};

template <class T>
using Innermost = typename Core<T>::Type;

template <class T, class Other>
using WithInnermost = typename Core<T>::template Replaced<Other>;

/// How many layers of lists `T` begins with.
template <class T>
inline constexpr int list_depth = 0;

template <class T>
inline constexpr int list_depth<List<T>> = list_depth<T> + 1;

/// `T` without so many of those, or without as many as it has.
template <class T, int depth>
struct Unnested {
  using Type = T;
};

template <class T, int depth>
requires(depth > 0) struct Unnested<List<T>, depth> : Unnested<T, depth - 1> {
};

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

}  // namespace serrate::detail::arrays
