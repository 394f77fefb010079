// Loads and stores of a word that other threads of the launch store too. On a GPU, Kokkos 4.5 makes
// its atomic load and store from a loop of compare-and-swap, whose time is quadratic in the number
// of threads that meet there.
#pragma once

#include <Kokkos_Atomic.hpp>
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

}  // namespace serrate::detail
