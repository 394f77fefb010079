// Typed pointers into the buffers of a node, for kernels. They own nothing.
#pragma once

#include <serrate/arrays/detail/types.hpp>

namespace serrate::detail::arrays {

/// One `Access<Field>` for each field of a record.
template <template <class> class Access, class R, class Numbers = FieldNumbers<R>>
struct Columns;

template <template <class> class Access, class R, std::size_t... k>
struct Columns<Access, R, std::index_sequence<k...>> {
  Columns() = default;
  explicit Columns(const Node& node) : columns{Access<Field<R, k>>(node.children[k])...} {}

  /// The compiler drops the loads of the fields that a kernel does not use.
  SERRATE_FUNCTION R operator[](Index i) const { return make_record<R>(member<k>(columns)[i]...); }

  SERRATE_FUNCTION void store(Index i, const R& record) const {
    const Fields<R> fields = unpack(record, MakeTuple{});
    (member<k>(columns).store(i, fields.template get<k>()), ...);
  }

  Members<std::index_sequence<k...>, Access<Field<R, k>>...> columns;
};

template <class T>
struct Reader : Columns<arrays::Reader, T> {
  Reader() = default;
  explicit Reader(const Node& node) : Columns<arrays::Reader, T>(node) {}
};

template <Leaf T>
struct Reader<T> {
  Reader() = default;
  explicit Reader(const Node& node) : items(node.as<const T>()) {}
  SERRATE_FUNCTION T operator[](Index i) const { return load(items + i); }

  const T* items = nullptr;
};

template <class T>
struct Reader<List<T>> {
  Reader() = default;
  explicit Reader(const Node& node) : offsets(node.offsets()), content(node.content()) {}
  SERRATE_FUNCTION List<T> operator[](Index i) const {
    return {content, offsets[i], offsets[i + 1]};
  }

  Offsets offsets;
  Reader<T> content;
};

template <class T>
struct Reader<Maybe<T>> {
  Reader() = default;
  explicit Reader(const Node& node) : present(node), content(node.content()) {}
  SERRATE_FUNCTION Maybe<T> operator[](Index i) const {
    return present[i] ? Maybe<T>(content[i]) : Maybe<T>();
  }

  Reader<bool> present;
  Reader<T> content;
};

/// Stores the items of a new array of `T`.
template <class T>
struct Writer : Columns<arrays::Writer, T> {
  explicit Writer(const Node& node) : Columns<arrays::Writer, T>(node) {}
};

template <Leaf T>
struct Writer<T> {
  explicit Writer(const Node& node) : items(node.as<T>()) {}
  SERRATE_FUNCTION void store(Index i, T value) const { items[i] = value; }

  T* items;
};

template <class T>
struct Writer<Maybe<T>> {
  explicit Writer(const Node& node) : present(node), content(node.content()) {}
  SERRATE_FUNCTION void store(Index i, const Maybe<T>& value) const {
    present.store(i, value.has_value());
    content.store(i, *value);
  }

  Writer<bool> present;
  Writer<T> content;
};

}  // namespace serrate::detail::arrays
