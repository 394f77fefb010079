// Items as ordinary C++ values, on their way into and out of an array.
#pragma once

#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <serrate/arrays/detail/access.hpp>
#include <serrate/arrays/detail/runtime.hpp>

namespace serrate::detail::arrays {

template <class T>
struct Host;

/// An item that owns its parts.
template <class T>
using Value = typename Host<T>::Type;

/// Gathers values in host memory, column by column.
struct Builder {
  explicit Builder(const Type& type);

  /// Appends to the own buffer, as one more item.
  template <class T>
  void push(T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    ++size;
  }

  [[nodiscard]] Node upload(const ArrayCall& call) const;

  Kind kind;
  Index size = 0;
  std::string bytes;
  std::vector<Builder> children;
};

template <Leaf T>
struct Host<T> {
  using Type = T;
  static void append(Builder& builder, T value) { builder.push(value); }
  static T copy(T item) { return item; }
};

template <class T>
struct Host<List<T>> {
  using Type = std::conditional_t<std::is_same_v<T, char>, std::string, std::vector<Value<T>>>;

  static void append(Builder& builder, const Type& values) {
    for (const auto& value : values) Host<T>::append(builder.children[0], value);
    builder.push(builder.children[0].size);
  }

  static Type copy(const List<T>& list) {
    Type values;
    values.reserve(list.size());
    for (const T& item : list) values.push_back(Host<T>::copy(item));
    return values;
  }
};

template <class T>
struct Host<Maybe<T>> {
  using Type = std::optional<Value<T>>;

  static void append(Builder& builder, const Type& value) {
    Host<T>::append(builder.children[0], value ? *value : Value<T>{});
    builder.push(value.has_value());
  }

  static Type copy(const Maybe<T>& item) { return item ? Type(Host<T>::copy(*item)) : Type(); }
};

/// A struct of numbers is its own value. Any other record is a `std::tuple`.
template <class R, class Numbers = FieldNumbers<R>>
struct HostRecord;

template <class R, std::size_t... k>
struct HostRecord<R, std::index_sequence<k...>> {
  static constexpr bool plain =
      !is_tuple<R> && (std::is_same_v<Field<R, k>, Value<Field<R, k>>> && ...);
  using Type = std::conditional_t<plain, R, std::tuple<Value<Field<R, k>>...>>;

  static void append(Builder& builder, const Type& value) {
    if constexpr (plain) {
      const Fields<R> fields = unpack(value, MakeTuple{});
      (Host<Field<R, k>>::append(builder.children[k], fields.template get<k>()), ...);
    } else {
      (Host<Field<R, k>>::append(builder.children[k], std::get<k>(value)), ...);
    }
    ++builder.size;
  }

  static Type copy(const R& item) {
    if constexpr (plain) {
      return item;
    } else {
      const Fields<R> fields = unpack(item, MakeTuple{});
      return Type{Host<Field<R, k>>::copy(fields.template get<k>())...};
    }
  }
};

template <class T>
struct Host : HostRecord<T> {};

template <class T, class Values>
Node build(const ArrayCall& call, const Values& values) {
  Builder builder(type_of<T>());
  for (const auto& value : values) Host<T>::append(builder, value);
  return builder.upload(call);
}

}  // namespace serrate::detail::arrays
