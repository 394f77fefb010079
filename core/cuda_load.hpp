// A span's guarded load on CUDA. Written as one pure operation, it never becomes a branch, and the
// compiler merges loads of the same item, such as those of a kernel's check and of its value.
#pragma once

#include <cstring>
#include <type_traits>

#include <serrate/core/types.hpp>

#define SERRATE_GUARDED_LOAD(width, constraint, bits)                                            \
  asm("{ .reg .pred p; setp.lt.u64 p, %2, %3; @p ld.global.nc." width                            \
      " %0, [%1];"                                                                               \
      " @!p st.global.u32 [%4], 1; }"                                                            \
      : "+" constraint(bits)                                                                     \
      : "l"(reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uint64_t>(i) * sizeof(T)), \
        "l"(i), "l"(size), "l"(fault))

namespace serrate::detail {

template <class T>
__device__ inline T guarded_load(const T* data, Index i, Index size, int* fault) {
  std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t> bits = 0;
  if constexpr (sizeof(T) == 8) {
    SERRATE_GUARDED_LOAD("u64", "l", bits);
  } else if constexpr (sizeof(T) == 4) {
    SERRATE_GUARDED_LOAD("u32", "r", bits);
  } else if constexpr (sizeof(T) == 2) {
    SERRATE_GUARDED_LOAD("u16", "r", bits);
  } else {
    SERRATE_GUARDED_LOAD("u8", "r", bits);
  }
  if constexpr (std::is_floating_point_v<T>) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
  } else {
    return static_cast<T>(bits);
  }
}

}  // namespace serrate::detail

#undef SERRATE_GUARDED_LOAD
