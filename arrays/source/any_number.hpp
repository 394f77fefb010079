// The C++ type of a leaf's items.
#pragma once

#include <serrate/arrays/detail/node.hpp>
#include <serrate/core/number_kinds.hpp>

namespace serrate::detail::arrays {

/// A leaf's kind as kernels number it. A bool or a character is its byte.
constexpr Index number_kind(Kind kind) { return static_cast<Index>(kind); }
static_assert(number_kind(Kind::int8) == 0 && number_kind(Kind::float64) == 9);

/// Returns `visit(T{})` for the type of a leaf.
template <class Visit>
auto with_number(Kind kind, const Visit& visit) {
  return with_number_kind(number_kind(kind), visit);
}

}  // namespace serrate::detail::arrays
