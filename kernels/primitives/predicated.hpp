// Guarded accesses that happen only if a condition holds. A GPU predicates them. The host would
// mispredict a branch on random data, so it picks between the address and that of a dummy.
#pragma once

#include <type_traits>

#include <serrate/core/span.hpp>

namespace serrate::detail {

/// Whether an access that is `wanted` may happen. It is a fault if there is no position `i`.
template <class T>
SERRATE_FUNCTION bool admits_if(bool wanted, const In<T>& span, Index i) {
  const int missing = int{wanted} & int{!span.has(i)};
  if (missing != 0) span.fault().raise();
  return (int{wanted} ^ missing) != 0;
}

/// `in[i]` if `wanted`, and otherwise 0 without looking at the buffer.
template <class T>
SERRATE_FUNCTION T load_if(bool wanted, const In<T>& in, Index i) {
  const bool admitted = admits_if(wanted, in, i);
#ifdef SERRATE_ON_DEVICE
  return admitted ? load(in.data() + i) : T{};
#else
  static constexpr T zero{};
  const T* const sources[] = {&zero, in.data()};
  return sources[admitted][i & -Index{admitted}];
#endif
}

template <class T>
SERRATE_FUNCTION void store_if(bool wanted, const Out<T>& out, Index i,
                               std::type_identity_t<T> value) {
#ifdef SERRATE_ON_DEVICE
  out.store_when(wanted, i, value);
#else
  const bool admitted = admits_if(wanted, out, i);
  T dummy;
  T* const targets[] = {&dummy, out.data()};
  targets[admitted][i & -Index{admitted}] = value;
#endif
}

}  // namespace serrate::detail
