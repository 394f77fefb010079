// The lists of a fused loop. A step is one item, tuple or pair of a cross product.
#pragma once

#include <serrate/arrays/detail/node.hpp>
#include <serrate/kernels/primitives/common/virtual_lists.hpp>
#include <serrate/kernels/tuples/counting.hpp>

namespace serrate::detail::arrays {

SERRATE_FUNCTION TupleCount count_cross(Index a, Index b) {
  const bool small = ((a | b) >> 31) == 0;
  if (!small && b != 0 && a > INT64_MAX / b) return too_many;
  return static_cast<TupleCount>(a * b);
}

/// The lists of a loop without their types, as virtual lists have them.
struct Shape {
  Offsets first;
  Offsets second;  ///< Null unless the loop is over a cross product.
  Index lists;
  Index items;
  Index width;  ///< Of the tuples; 1 for items and for a cross product.

  [[nodiscard]] SERRATE_FUNCTION Index items_before(Index list) const {
    return first[list] + (second.data == nullptr ? 0 : second[list]);
  }

  [[nodiscard]] SERRATE_FUNCTION Index stored_size(Index list) const { return first.size_of(list); }

  [[nodiscard]] SERRATE_FUNCTION TupleCount size_of(Index list) const {
    const Index size = first.size_of(list);
    if (second.data != nullptr) return count_cross(size, second.size_of(list));
    return width == 1 ? size : TupleKind{width, 1}.count(size);
  }
};

}  // namespace serrate::detail::arrays
