// The offsets of the sorts. `argsort` alone takes uint64 ones too.
#pragma once

#include <cstdint>

#include <serrate/core/arithmetic.hpp>
#include <serrate/core/type_lists.hpp>

namespace serrate::detail {

template <class T>
concept SortOffsetType = OffsetType<T> || std::same_as<T, std::uint64_t>;

/// The lesser of an offset and `length >= 0`.
template <SortOffsetType Offset>
SERRATE_FUNCTION constexpr Index capped(Offset offset, Index length) {
  using Wide = std::conditional_t<std::is_signed_v<Offset>, Index, std::uint64_t>;
  return static_cast<Index>(lesser<Wide>(offset, length));
}

}  // namespace serrate::detail

#define SERRATE_WITH_SORT_OFFSETS(X, ...) \
  SERRATE_OFFSET_TYPES(X, __VA_ARGS__) SERRATE_MORE(X(__VA_ARGS__, std::uint64_t))

#define SERRATE_ARGSORT_TYPES(X, ...) SERRATE_ITEM_TYPES(SERRATE_WITH_SORT_OFFSETS, X, __VA_ARGS__)
