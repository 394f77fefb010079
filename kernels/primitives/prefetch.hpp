#pragma once

#include <serrate/core/span.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>

namespace serrate::detail {

/// For step `i` of a loop that gathers `source[picks[i]]`. The host asks for the item of a later
/// step, since it does not look far enough ahead by itself; a device does nothing. GCC drops a call
/// that only prefetches, unless it is inlined at once.
template <class T, class Pick>
[[gnu::always_inline]] SERRATE_FUNCTION void prefetch_gather([[maybe_unused]] const In<T>& source,
                                                             [[maybe_unused]] const Pick& picks,
                                                             [[maybe_unused]] Index i) {
#ifndef SERRATE_ON_DEVICE
  if (i + host_prefetch_distance >= picks.size()) return;
  const Index pick = picks.data()[i + host_prefetch_distance];
  __builtin_prefetch(source.data() + (pick & -Index{source.has(pick)}));
#endif
}

}  // namespace serrate::detail
