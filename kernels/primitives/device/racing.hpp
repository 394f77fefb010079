// Loads and stores of a word that other threads of the launch store too. On a GPU, Kokkos 4.5 makes
// its atomic load and store from a loop of compare-and-swap, whose time is quadratic in the number
// of threads that meet there.
#pragma once

#include <Kokkos_Atomic.hpp>
#include <cstring>
#include <type_traits>

#include <serrate/core/macros.hpp>

namespace serrate::detail {

template <class T>
SERRATE_FUNCTION T racing_load(T* address) {
#ifdef SERRATE_ON_DEVICE
  return *static_cast<volatile T*>(address);
#else
  return Kokkos::atomic_load(address);
#endif
}

template <class T>
SERRATE_FUNCTION void racing_store(T* address, std::type_identity_t<T> value) {
#ifdef SERRATE_ON_DEVICE
  *address = value;
#else
  Kokkos::atomic_store(address, value);
#endif
}

/// Stores to a team's memory, at a place that only an invalid input gives to several lanes. A GPU
/// may then mix their words. `T` has whole words of 32 bits.
template <class T>
SERRATE_FUNCTION void contested_store(T* address, const T& value) {
#ifdef __CUDA_ARCH__
  using Piece = std::conditional_t<alignof(T) % 8 == 0, unsigned long long, unsigned>;
  static_assert(sizeof(T) % sizeof(Piece) == 0);
  Piece pieces[sizeof(T) / sizeof(Piece)];
  std::memcpy(pieces, &value, sizeof(T));
  SERRATE_UNROLL
  for (std::size_t k = 0; k < sizeof(T) / sizeof(Piece); ++k) {
    atomicExch(reinterpret_cast<Piece*>(address) + k, pieces[k]);
  }
#else
  racing_store(address, value);
#endif
}

}  // namespace serrate::detail
