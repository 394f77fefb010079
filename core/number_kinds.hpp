// Types of number that are known at run time, so that one kernel converts between all of them.
#pragma once

#include <cstdint>

#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail {

/// Returns `visit(T{})`. Kinds 0 to 3 are int8 to int64, 4 to 7 are uint8 to uint64, 8 is float and
/// 9 is double. Any other is uint8.
SERRATE_CALLS_ANYTHING
template <class Visit>
SERRATE_FUNCTION auto with_number_kind(Index kind, const Visit& visit) {
  // NOLINTBEGIN(bugprone-branch-clone): their types differ
  switch (kind) {
    case 0:
      return visit(std::int8_t{});
    case 1:
      return visit(std::int16_t{});
    case 2:
      return visit(std::int32_t{});
    case 3:
      return visit(std::int64_t{});
    case 5:
      return visit(std::uint16_t{});
    case 6:
      return visit(std::uint32_t{});
    case 7:
      return visit(std::uint64_t{});
    case 8:
      return visit(float{});
    case 9:
      return visit(double{});
    default:
      return visit(std::uint8_t{});
  }
  // NOLINTEND(bugprone-branch-clone)
}

SERRATE_FUNCTION Index bytes_of_number(Index kind) {
  return with_number_kind(kind, [](auto zero) { return Index{sizeof zero}; });
}

}  // namespace serrate::detail
