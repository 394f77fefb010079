#pragma once

#include <cstddef>

#include <serrate/core/macros.hpp>
#include <serrate/core/types.hpp>

namespace serrate {

/// What a field such as `float position[3]` is as an item of its own, on the host and the device.
template <class T, std::size_t count>
struct FixedArray {
  using value_type = T;

  T items[count];

  [[nodiscard]] SERRATE_FUNCTION static constexpr Index size() { return count; }
  [[nodiscard]] SERRATE_FUNCTION T* data() { return items; }
  SERRATE_FUNCTION T& operator[](Index i) { return items[i]; }
  SERRATE_FUNCTION const T& operator[](Index i) const { return items[i]; }
  bool operator==(const FixedArray&) const = default;
};

}  // namespace serrate
