#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <serrate/core/macros.hpp>

namespace serrate {
namespace detail::arrays {

template <std::size_t number, class T>
struct Member {
  T value;
};

template <std::size_t number, class T>
SERRATE_FUNCTION const T& member(const Member<number, T>& base) {
  return base.value;
}

template <class Numbers, class... Ts>
struct Members;

template <std::size_t... numbers, class... Ts>
struct Members<std::index_sequence<numbers...>, Ts...> : Member<numbers, Ts>... {
  Members() = default;
  SERRATE_FUNCTION explicit Members(const Ts&... values) : Member<numbers, Ts>{values}... {}
};

}  // namespace detail::arrays

/// A record without names, for the host and the device. Take it apart with `auto [a, b] = tuple`.
template <class... Ts>
class Tuple {
 public:
  Tuple() = default;
  SERRATE_FUNCTION Tuple(const Ts&... values) : members_(values...) {}

  template <std::size_t number>
  [[nodiscard]] SERRATE_FUNCTION auto get() const {
    return detail::arrays::member<number>(members_);
  }

 private:
  detail::arrays::Members<std::index_sequence_for<Ts...>, Ts...> members_;
};

namespace detail::arrays {

template <class T, std::size_t /*number*/>
using Same = T;

template <class T, std::size_t... numbers>
Tuple<Same<T, numbers>...> repeat(std::index_sequence<numbers...>);

/// A `Tuple` of `count` members of one type.
template <class T, int count>
using Repeated = decltype(repeat<T>(std::make_index_sequence<count>()));

}  // namespace detail::arrays
}  // namespace serrate

template <class... Ts>
struct std::tuple_size<serrate::Tuple<Ts...>> : std::tuple_size<std::tuple<Ts...>> {};

template <std::size_t number, class... Ts>
struct std::tuple_element<number, serrate::Tuple<Ts...>>
    : std::tuple_element<number, std::tuple<Ts...>> {};
