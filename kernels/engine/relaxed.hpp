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
SERRATE_FUNCTION T relaxed_load(T* address) {
#ifdef SERRATE_ON_DEVICE
  return *static_cast<volatile T*>(address);
#else
  return Kokkos::atomic_load(address);
#endif
}

template <class T>
SERRATE_FUNCTION void relaxed_store(T* address, std::type_identity_t<T> value) {
#ifdef SERRATE_ON_DEVICE
  *address = value;
#else
  Kokkos::atomic_store(address, value);
#endif
}

/// Returns what the word held. Kokkos' own would keep a thread's next from being issued, and the
/// compiler makes one atomic of a warp's worth of these.
template <class T>
SERRATE_FUNCTION T relaxed_add(T* address, std::type_identity_t<T> value) {
#ifdef __CUDA_ARCH__
  using Plain = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  return static_cast<T>(atomicAdd(reinterpret_cast<Plain*>(address), static_cast<Plain>(value)));
#else
  return Kokkos::atomic_fetch_add(address, value);
#endif
}

/// Stores to a team's memory, at a place that only an invalid input gives to several threads. A GPU
/// may then mix their words. `T` has whole words of 32 bits.
template <class T>
SERRATE_FUNCTION void relaxed_shared_store(T* address, const T& value) {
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
  *address = value;
#endif
}

}  // namespace serrate::detail
