// Takes a user's struct apart, so that each of its fields can be a column.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <serrate/arrays/fixed_array.hpp>
#include <serrate/arrays/tuple.hpp>

namespace serrate::detail::arrays {

inline constexpr std::size_t most_fields = 16;

/// Each item of a fixed-size array is a column, whose address every launch is given.
inline constexpr std::size_t most_array_items = 64;

/// An aggregate has as many fields as it takes empty braces, up to one too many. Any other
/// initialiser would go to a single item of an array.
template <class R>
constexpr std::size_t count_fields() {
#define SERRATE_TAKES(...)       \
  std::size_t {                  \
    requires { R{__VA_ARGS__}; } \
  }
#define SERRATE_FOUR \
  {}, {}, {}, {}
#define SERRATE_TAKES_AFTER(...)                                 \
  (SERRATE_TAKES(__VA_ARGS__) + SERRATE_TAKES(__VA_ARGS__, {}) + \
   SERRATE_TAKES(__VA_ARGS__, {}, {}) + SERRATE_TAKES(__VA_ARGS__, {}, {}, {}))
  return SERRATE_TAKES_AFTER({}) + SERRATE_TAKES_AFTER({}, SERRATE_FOUR) +
         SERRATE_TAKES_AFTER({}, SERRATE_FOUR, SERRATE_FOUR) +
         SERRATE_TAKES_AFTER({}, SERRATE_FOUR, SERRATE_FOUR, SERRATE_FOUR) +
         SERRATE_TAKES({}, SERRATE_FOUR, SERRATE_FOUR, SERRATE_FOUR, SERRATE_FOUR);
#undef SERRATE_TAKES_AFTER
#undef SERRATE_FOUR
#undef SERRATE_TAKES
}

/// `FixedArray`, `std::array` or `Kokkos::Array`: a record whose fields are its items.
template <class T>
concept ArrayLike = std::is_aggregate_v<T> && requires(T array) {
  { array.data() } -> std::same_as<typename T::value_type*>;
  requires sizeof(T) == T{}.size() * sizeof(typename T::value_type);
};

template <class Record>
inline constexpr std::size_t field_count = count_fields<Record>();

template <ArrayLike T>
inline constexpr std::size_t field_count<T> = sizeof(T) / sizeof(typename T::value_type);

template <class... Ts>
inline constexpr std::size_t field_count<Tuple<Ts...>> = sizeof...(Ts);

template <class T>
inline constexpr bool is_tuple = false;

template <class... Ts>
inline constexpr bool is_tuple<Tuple<Ts...>> = true;

template <class T>
concept Record = is_tuple<T> ||(std::is_class_v<T>&& std::is_aggregate_v<T>);

template <std::size_t count>
struct Unpack;

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define SERRATE_FIELDS(count, ...)                                           \
  template <>                                                                \
  struct Unpack<count> {                                                     \
    template <class R, class Visit>                                          \
    SERRATE_FUNCTION static auto into(const R& record, const Visit& visit) { \
      const auto& [__VA_ARGS__] = record;                                    \
      return visit(__VA_ARGS__);                                             \
    }                                                                        \
  };
// NOLINTEND(bugprone-macro-parentheses)
// clang-format off
SERRATE_FIELDS(1, a)
SERRATE_FIELDS(2, a, b)
SERRATE_FIELDS(3, a, b, c)
SERRATE_FIELDS(4, a, b, c, d)
SERRATE_FIELDS(5, a, b, c, d, e)
SERRATE_FIELDS(6, a, b, c, d, e, f)
SERRATE_FIELDS(7, a, b, c, d, e, f, g)
SERRATE_FIELDS(8, a, b, c, d, e, f, g, h)
SERRATE_FIELDS(9, a, b, c, d, e, f, g, h, i)
SERRATE_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
SERRATE_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
SERRATE_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
SERRATE_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
SERRATE_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
SERRATE_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
SERRATE_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
// clang-format on
#undef SERRATE_FIELDS

template <class Item, class Visit, std::size_t... k>
SERRATE_FUNCTION auto unpack_items(const void* items, const Visit& visit,
                                   std::index_sequence<k...> /*all*/) {
  return visit(static_cast<const Item*>(items)[k]...);
}

/// Returns `visit(fields...)`.
template <class R, class Visit>
SERRATE_FUNCTION auto unpack(const R& record, const Visit& visit) {
  if constexpr (ArrayLike<R>) {
    return unpack_items<typename R::value_type>(&record, visit,
                                                std::make_index_sequence<field_count<R>>());
  } else {
    return Unpack<field_count<R>>::into(record, visit);
  }
}

/// A field as an item: a built-in array, which cannot be passed around, becomes a `FixedArray`.
template <class Field>
struct Passed {
  using Type = Field;
};

template <class Field, std::size_t count>
struct Passed<Field[count]> {
  using Type = FixedArray<typename Passed<Field>::Type, count>;
};

template <class Field>
using AsItem = typename Passed<Field>::Type;

/// Copies a field to its item, or back.
template <class To, class From>
SERRATE_FUNCTION void assign(To& to, const From& from) {
  if constexpr (std::is_array_v<To> || std::is_array_v<From>) {
    constexpr auto count = static_cast<Index>(std::extent_v<To> + std::extent_v<From>);
    SERRATE_UNROLL
    for (Index k = 0; k < count; ++k) assign(to[k], from[k]);
  } else {
    to = from;
  }
}

template <class Field>
SERRATE_FUNCTION AsItem<Field> as_item(const Field& field) {
  if constexpr (std::is_array_v<Field>) {
    AsItem<Field> item;
    assign(item, field);
    return item;
  } else {
    return field;
  }
}

struct MakeTuple {
  template <class... Ts>
  SERRATE_FUNCTION Tuple<AsItem<Ts>...> operator()(const Ts&... fields) const {
    return {as_item(fields)...};
  }
};

struct FindArrays {
  template <class... Ts>
  SERRATE_FUNCTION std::bool_constant<(std::is_array_v<Ts> || ...)> operator()(
      const Ts&... /*fields*/) const {
    return {};
  }
};

/// The record with these fields.
template <class R, class... Items>
SERRATE_FUNCTION R make_record(const Items&... items) {
  if constexpr (decltype(unpack(std::declval<R>(), FindArrays{}))::value) {
    R record{};
    unpack(record, [&]<class... Ts>(const Ts&... fields) {
      (assign(const_cast<Ts&>(fields), items), ...);
    });
    return record;
  } else {
    return R{items...};
  }
}

/// The `Tuple` of a record's fields.
template <class R>
using Fields = decltype(unpack(std::declval<R>(), MakeTuple{}));

template <class R, std::size_t number>
using Field = std::tuple_element_t<number, Fields<R>>;

template <class R>
using FieldNumbers = std::make_index_sequence<field_count<R>>;

/// Finds which field lies at an address.
struct FieldAt {
  const void* address;

  template <class... Ts>
  SERRATE_FUNCTION std::size_t operator()(const Ts&... fields) const {
    std::size_t number = 0;
    (void)((static_cast<const void*>(&fields) != address && ++number != 0) && ...);
    return number;
  }
};

template <class R, class F>
std::size_t field_number(F R::*field) {
  const R record{};
  return unpack(record, FieldAt{&(record.*field)});
}

}  // namespace serrate::detail::arrays
