// The types of the reducers' items and results.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/core/type_lists.hpp>
#include <serrate/core/types.hpp>

namespace serrate::detail {

/// How a buffer of (re, im) pairs is read. It is aligned as its parts are.
template <class Part>
struct Complex {
  Part re;
  Part im;
};

/// An integer of 32 or 64 bits that holds every `Item`, and is signed if that is.
template <class Result, class Item>
concept WiderInteger = IntegerType<Result> && IntegerType<Item> &&
    (sizeof(Result) >= sizeof(std::int32_t) && sizeof(Result) >= sizeof(Item) &&
     std::is_signed_v<Result> == std::is_signed_v<Item>);

template <class Result, class Item>
concept ProductOf = WiderInteger<Result, Item> ||(FloatType<Item>&& std::same_as<Result, Item>);

template <class Result, class Item>
concept SumOf = ProductOf<Result, Item> ||(NumberType<Item>&& std::same_as<Result, double>);

}  // namespace serrate::detail

// Pairs of a result type and an item type, used as the lists of core/type_lists.hpp are.
// clang-format off
#define SERRATE_PRODUCT_PAIRS(X, ...)                      \
  X(__VA_ARGS__, float, float)                             \
  SERRATE_MORE(                                            \
    X(__VA_ARGS__, double, double)                         \
    SERRATE_SIGNED_TYPES(X, __VA_ARGS__, std::int64_t)     \
    SERRATE_UNSIGNED_TYPES(X, __VA_ARGS__, std::uint64_t)  \
    X(__VA_ARGS__, std::int32_t, std::int32_t)             \
    X(__VA_ARGS__, std::int32_t, std::int16_t)             \
    X(__VA_ARGS__, std::int32_t, std::int8_t)              \
    X(__VA_ARGS__, std::uint32_t, std::uint32_t)           \
    X(__VA_ARGS__, std::uint32_t, std::uint16_t)           \
    X(__VA_ARGS__, std::uint32_t, std::uint8_t))

#define SERRATE_SUM_PAIRS(X, ...)                  \
  SERRATE_PRODUCT_PAIRS(X, __VA_ARGS__)            \
  SERRATE_MORE(                                    \
    X(__VA_ARGS__, double, float)                  \
    SERRATE_SIGNED_TYPES(X, __VA_ARGS__, double)   \
    SERRATE_UNSIGNED_TYPES(X, __VA_ARGS__, double))
// clang-format on
