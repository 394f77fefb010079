#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace serrate {

/// A position, a length or a count.
using Index = std::int64_t;

/// An omitted value: a missing bound of a range, or an error without identity or attempt.
inline constexpr Index none = INT64_MAX;

namespace detail {

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// The types of starts, stops, offsets and indices.
template <class T>
concept OffsetType = OneOf<T, Index, std::int32_t, std::uint32_t>;

template <class T>
concept FloatType = OneOf<T, float, double>;

template <class T>
concept IntegerType = OneOf<T, std::int8_t, std::int16_t, std::int32_t, std::int64_t, std::uint8_t,
                            std::uint16_t, std::uint32_t, std::uint64_t>;

template <class T>
concept NumberType = IntegerType<T> || FloatType<T>;

template <class T>
concept ItemType = NumberType<T> || std::same_as<T, bool>;

}  // namespace detail
}  // namespace serrate
