// Takes a user's struct apart, so that each of its fields can be a column.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <serrate/arrays/tuple.hpp>

namespace serrate::detail::arrays {

inline constexpr std::size_t most_fields = 16;

struct AnyField {
  template <class T>
  SERRATE_FUNCTION operator T() const;
};

/// An aggregate has as many fields as it takes initialisers.
template <class Record, class... Initialisers>
constexpr std::size_t count_fields() {
  if constexpr (requires { Record{Initialisers{}..., AnyField{}}; }) {
    return count_fields<Record, Initialisers..., AnyField>();
  } else {
    return sizeof...(Initialisers);
  }
}

template <class Record>
inline constexpr std::size_t field_count = count_fields<Record>();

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

/// Returns `visit(fields...)`.
template <class R, class Visit>
SERRATE_FUNCTION auto unpack(const R& record, const Visit& visit) {
  static_assert(field_count<R> >= 1 && field_count<R> <= most_fields,
                "a struct in an array has 1 to 16 fields");
  return Unpack<field_count<R>>::into(record, visit);
}

struct MakeTuple {
  template <class... Ts>
  SERRATE_FUNCTION Tuple<Ts...> operator()(const Ts&... values) const {
    return {values...};
  }
};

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
    (void)((&fields != address && ++number != 0) && ...);
    return number;
  }
};

template <class R, class F>
std::size_t field_number(F R::*field) {
  const R record{};
  return unpack(record, FieldAt{&(record.*field)});
}

}  // namespace serrate::detail::arrays
