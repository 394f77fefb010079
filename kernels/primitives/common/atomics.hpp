// Relaxed atomic operations on the items of an output, guarded as its stores are.
#pragma once

#include <type_traits>

#include <serrate/core/span.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/engine/relaxed.hpp>
#else
#include <atomic>
#endif

namespace serrate::detail {
namespace {  // NOLINT(cert-dcl59-cpp): the two engines define these differently

/// Adds to item `i` and returns what it held.
template <class T>
SERRATE_FUNCTION T atomic_add(const Out<T>& out, Index i, std::type_identity_t<T> value) {
  T* const item = out.address(i);
  if (item == nullptr) return T{};
#ifdef SERRATE_FOR_KOKKOS
  return Kokkos::atomic_fetch_add(item, value);
#else
  return std::atomic_ref<T>(*item).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Raises item `i` to `value` if it is lower.
template <class T>
SERRATE_FUNCTION void atomic_max(const Out<T>& out, Index i, std::type_identity_t<T> value) {
  T* const item = out.address(i);
  if (item == nullptr) return;
#ifdef SERRATE_FOR_KOKKOS
  Kokkos::atomic_max(item, value);
#else
  const std::atomic_ref<T> shared(*item);
  T seen = shared.load(std::memory_order_relaxed);
  while (seen < value && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

/// Stores to an item that other threads of the launch may store to as well; one of them wins.
template <class T>
SERRATE_FUNCTION void atomic_store(const Out<T>& out, Index i, std::type_identity_t<T> value) {
  T* const item = out.address(i);
  if (item == nullptr) return;
#ifdef SERRATE_FOR_KOKKOS
  relaxed_store(item, value);
#else
  std::atomic_ref<T>(*item).store(value, std::memory_order_relaxed);
#endif
}

}  // namespace
}  // namespace serrate::detail
