// The types for which kernels are compiled. `LIST(X, kernel)` expands to `X(kernel, types...)` for
// each specialisation; it drives both the instantiation of a kernel and its catalog entry.
#pragma once

#include <cstdint>

/// Wraps all specialisations but the first, which SERRATE_ONE_TYPE drops to compile quickly.
#ifdef SERRATE_ONE_TYPE
#define SERRATE_MORE(...)
#else
#define SERRATE_MORE(...) __VA_ARGS__
#endif

#define SERRATE_NO_TYPES(X, ...) X(__VA_ARGS__)

#define SERRATE_OFFSET_TYPES(X, ...) \
  X(__VA_ARGS__, std::int64_t)       \
  SERRATE_MORE(X(__VA_ARGS__, std::int32_t) X(__VA_ARGS__, std::uint32_t))

#define SERRATE_SIGNED_OFFSET_TYPES(X, ...) \
  X(__VA_ARGS__, std::int64_t) SERRATE_MORE(X(__VA_ARGS__, std::int32_t))

#define SERRATE_OFFSET_PAIRS(X, ...)                              \
  SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::int64_t)              \
  SERRATE_MORE(SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::int32_t) \
                   SERRATE_OFFSET_TYPES(X, __VA_ARGS__, std::uint32_t))

#define SERRATE_SIGNED_OFFSET_PAIRS(X, ...)                 \
  SERRATE_SIGNED_OFFSET_TYPES(X, __VA_ARGS__, std::int64_t) \
  SERRATE_MORE(SERRATE_SIGNED_OFFSET_TYPES(X, __VA_ARGS__, std::int32_t))

/// The signed pairs, and uint32 with itself.
#define SERRATE_COMPARED_OFFSETS(X, ...)      \
  SERRATE_SIGNED_OFFSET_PAIRS(X, __VA_ARGS__) \
  SERRATE_MORE(X(__VA_ARGS__, std::uint32_t, std::uint32_t))

#define SERRATE_INDEX_AND_BYTE(X, ...) \
  X(__VA_ARGS__, std::int64_t) SERRATE_MORE(X(__VA_ARGS__, std::int8_t))

#define SERRATE_FLOAT_TYPES(X, ...) X(__VA_ARGS__, float) SERRATE_MORE(X(__VA_ARGS__, double))

#define SERRATE_SIGNED_TYPES(X, ...)                                     \
  X(__VA_ARGS__, std::int64_t)                                           \
  SERRATE_MORE(X(__VA_ARGS__, std::int32_t) X(__VA_ARGS__, std::int16_t) \
                   X(__VA_ARGS__, std::int8_t))

#define SERRATE_UNSIGNED_TYPES(X, ...)                                     \
  X(__VA_ARGS__, std::uint64_t)                                            \
  SERRATE_MORE(X(__VA_ARGS__, std::uint32_t) X(__VA_ARGS__, std::uint16_t) \
                   X(__VA_ARGS__, std::uint8_t))

#define SERRATE_NUMBER_TYPES(X, ...)  \
  SERRATE_FLOAT_TYPES(X, __VA_ARGS__) \
  SERRATE_MORE(SERRATE_SIGNED_TYPES(X, __VA_ARGS__) SERRATE_UNSIGNED_TYPES(X, __VA_ARGS__))

#define SERRATE_BOOL_TYPE(X, ...) X(__VA_ARGS__, bool)

#define SERRATE_ITEM_TYPES(X, ...) \
  SERRATE_NUMBER_TYPES(X, __VA_ARGS__) SERRATE_MORE(X(__VA_ARGS__, bool))
