// The running sum of the references that make offsets from sizes.
#pragma once

#include <cstdint>

#include <serrate/core/types.hpp>

namespace serrate::detail::reference {

/// The sum of two sizes. One of 2^63 or more is written -2^63, in the terms as in the result.
inline Index add_size(Index total, Index size) {
  return total < 0 || size < 0 || size > INT64_MAX - total ? INT64_MIN : total + size;
}

}  // namespace serrate::detail::reference
