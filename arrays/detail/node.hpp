// Arrays without their C++ types, so that whole operations are compiled once, in the library.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <serrate/core/span.hpp>

namespace serrate::detail::arrays {

enum class Kind : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  boolean,
  character,
  list,
  maybe,
  record,
};

constexpr bool is_leaf(Kind kind) { return kind < Kind::list; }
constexpr bool is_real(Kind kind) { return kind == Kind::float32 || kind == Kind::float64; }

/// The kind of a sum or a product.
constexpr Kind total_kind(Kind item) {
  if (is_real(item)) return item;
  return item >= Kind::uint8 && item <= Kind::uint64 ? Kind::uint64 : Kind::int64;
}

/// The bytes of a leaf's item.
std::size_t item_bytes(Kind kind);

/// A type of item, known at run time.
struct Type {
  Kind kind;
  std::vector<Type> children = {};
  std::vector<std::string> names = {};  ///< Of a record's fields, if they have any.
  bool is_array = false;  ///< Whether a record's fields are the items of a fixed-size array.

  [[nodiscard]] bool is_string() const {
    return kind == Kind::list && children[0].kind == Kind::character;
  }
};

/// As awkward writes it: "var * {pt: float32, charge: ?int32}".
std::string to_string(const Type& type);

/// Offsets of either width. A branch for each load costs less than compiling every loop twice.
struct Offsets {
  const void* data = nullptr;
  bool narrow = false;

  SERRATE_FUNCTION Index operator[](Index i) const {
    return narrow ? load(static_cast<const std::int32_t*>(data) + i)
                  : load(static_cast<const Index*>(data) + i);
  }

  [[nodiscard]] SERRATE_FUNCTION Index size_of(Index list) const {
    return (*this)[list + 1] - (*this)[list];
  }
};

/// An array, which never changes once it is filled.
///
/// | Kind   | `data`                                           | `children`                    |
/// | a leaf | The items                                        |                               |
/// | list   | `size + 1` offsets, from 0 to the content's size | The content                   |
/// | maybe  | A byte for each item: whether it is present      | `size` items, not of this kind |
/// | record |                                                  | `size` items for each field   |
struct Node {
  Kind kind = Kind::int64;
  Index size = 0;
  std::shared_ptr<const void> data = nullptr;
  std::vector<Node> children = {};
  bool narrow = false;  ///< Whether a list's offsets have 32 bits.

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(const_cast<void*>(data.get()));
  }

  [[nodiscard]] const Node& content() const { return children[0]; }

  /// Of lists, or of a leaf of 32- or 64-bit integers.
  [[nodiscard]] Offsets offsets() const { return {data.get(), narrow || kind == Kind::int32}; }

  /// A list's offsets, or the presence of a maybe, as a leaf.
  [[nodiscard]] Node own_leaf() const {
    if (kind == Kind::list) return {narrow ? Kind::int32 : Kind::int64, size + 1, data};
    return {Kind::boolean, size, data};
  }

  /// The same lists, or the same presence, around another content of the same size.
  [[nodiscard]] Node around(Node other) const {
    return {kind, size, data, {std::move(other)}, narrow};
  }
};

/// Lists from offsets that are known to be right.
inline Node list_node(const Node& offsets, Node content) {
  return {Kind::list,
          offsets.size - 1,
          offsets.data,
          {std::move(content)},
          offsets.kind == Kind::int32};
}

inline Node maybe_node(const Node& present, Node content) {
  return {Kind::maybe, present.size, present.data, {std::move(content)}};
}

}  // namespace serrate::detail::arrays
