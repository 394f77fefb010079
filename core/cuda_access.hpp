// A span's guarded loads and stores on CUDA. The guard is a predicate and never a branch, which
// would keep a thread's next loads from being issued. Both are volatile: nvcc runs other assembly
// ahead of the condition that it stands under, and so would raise faults that never happened.
#pragma once

#include <cstring>
#include <type_traits>

#include <serrate/core/types.hpp>

/// Expands `ACCESS(width, constraint)` for the width of `T`.
#define SERRATE_BY_WIDTH(ACCESS)         \
  if constexpr (sizeof(T) == 8) {        \
    ACCESS("u64", "l");                  \
  } else if constexpr (sizeof(T) == 4) { \
    ACCESS("u32", "r");                  \
  } else if constexpr (sizeof(T) == 2) { \
    ACCESS("u16", "r");                  \
  } else {                               \
    ACCESS("u8", "r");                   \
  }

#define SERRATE_GUARDED_LOAD(width, constraint)                                \
  asm volatile("{ .reg .pred p; setp.lt.u64 p, %2, %3; @p ld.global.nc." width \
               " %0, [%1]; @!p st.global.u32 [%4], 1; }"                       \
               : "+" constraint(bits)                                          \
               : "l"(address_of(data, i)), "l"(i), "l"(size), "l"(fault))

#define SERRATE_GUARDED_STORE(width, constraint)                                   \
  asm volatile(                                                                    \
      "{ .reg .pred p, q; setp.ne.u32 q, %5, 0; setp.lt.and.u64 p|q, %2, %3, q;"   \
      " @p st.global." width " [%1], %0; @q st.global.u32 [%4], 1; }"              \
      :                                                                            \
      : constraint(bits), "l"(address_of(data, i)), "l"(i), "l"(size), "l"(fault), \
        "r"(unsigned{wanted})                                                      \
      : "memory")

namespace serrate::detail {

template <class T>
using RegisterFor = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

/// As an integer, since `i` may be anything.
template <class T>
__device__ inline std::uintptr_t address_of(const T* data, Index i) {
  return reinterpret_cast<std::uintptr_t>(data) + static_cast<std::uint64_t>(i) * sizeof(T);
}

template <class T>
__device__ inline T guarded_load(const T* data, Index i, Index size, int* fault) {
  RegisterFor<T> bits = 0;
  SERRATE_BY_WIDTH(SERRATE_GUARDED_LOAD)
  if constexpr (std::is_floating_point_v<T>) {
    T value;
    memcpy(&value, &bits, sizeof value);
    return value;
  } else {
    return static_cast<T>(bits);
  }
}

template <class T>
__device__ inline void guarded_store(bool wanted, T* data, Index i, Index size, int* fault,
                                     T value) {
  RegisterFor<T> bits = 0;
  if constexpr (std::is_floating_point_v<T>) {
    memcpy(&bits, &value, sizeof value);
  } else {
    bits = static_cast<RegisterFor<T>>(value);
  }
  SERRATE_BY_WIDTH(SERRATE_GUARDED_STORE)
}

}  // namespace serrate::detail

#undef SERRATE_BY_WIDTH
#undef SERRATE_GUARDED_LOAD
#undef SERRATE_GUARDED_STORE
