// The types of the tags and indices of unions.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/core/type_lists.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail {

/// A tag of a union array.
using ByteTag = std::int8_t;

/// Tags are wider only on the way to a union array, while 128 arrays or more are concatenated.
template <class T>
concept TagType = OneOf<T, ByteTag, Index>;

/// Byte tags go with every type of index, and wide tags with int64 alone.
template <class Tag, class... Offsets>
concept TagFor = (std::same_as<Tag, ByteTag> && (OffsetType<Offsets> && ...)) ||
                 (std::same_as<Tag, Index> && (std::same_as<Offsets, Index> && ...));

}  // namespace serrate::detail

// Used as the lists of core/type_lists.hpp are.
#define SERRATE_TAG_TYPES(X, ...) \
  X(__VA_ARGS__, std::int8_t) SERRATE_MORE(X(__VA_ARGS__, std::int64_t))

#define SERRATE_ANY_TAG_AND_INDEX(X, ...)           \
  SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::int8_t) \
  SERRATE_MORE(SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::int64_t))

#define SERRATE_TAG_AND_INDEX(X, ...)               \
  SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::int8_t) \
  SERRATE_MORE(X(__VA_ARGS__, std::int64_t, std::int64_t))

#define SERRATE_TAG_AND_TWO_INDICES(X, ...)         \
  SERRATE_OFFSET_PAIRS(X, __VA_ARGS__, std::int8_t) \
  SERRATE_MORE(X(__VA_ARGS__, std::int64_t, std::int64_t, std::int64_t))
