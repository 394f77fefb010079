// What the host is told of its loads beforehand, since it does not look far enough ahead by itself.
// A device needs none of it. GCC drops a call that only prefetches, unless it is inlined at once.
#pragma once

#include <cstdint>

#include <serrate/core/span.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>

namespace serrate::detail {

/// Into the second-level cache, which can wait for more lines at once than the first.
[[gnu::always_inline]] inline void ask_for(const void* item) { __builtin_prefetch(item, 0, 2); }

/// For a loop that reads memory in order and is about to read the `count` items from `items` on.
template <class T>
[[gnu::always_inline]] inline void read_ahead(const T* items, Index count) {
  // As a number, since it may lie beyond the buffer.
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(items) + host_read_ahead_bytes;
  for (Index k = 0; k < count * Index{sizeof(T)}; k += cache_line_bytes) {
    ask_for(reinterpret_cast<const void*>(ahead + k));  // NOLINT(performance-no-int-to-ptr)
  }
}

/// Whether the processor follows a stream better by itself than after a whole tile of requests. An
/// AMD EPYC reads starts and stops up to 1.8 times as fast without them.
[[gnu::always_inline]] inline bool shuns_bursts() {
#if defined(__x86_64__) && !defined(__CUDACC__)
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

/// As `read_ahead`, where `count` may be a whole tile.
template <class T>
[[gnu::always_inline]] inline void read_tile_ahead(const T* items, Index count) {
  if (count < host_tile || !shuns_bursts()) read_ahead(items, count);
}

/// A functor or a span with `prepare(first, size)` is told of each tile of a launch beforehand.
template <class Value>
[[gnu::always_inline]] inline void prepare_tile(const Value& value, Index first, Index size) {
  if constexpr (requires { value.prepare(first, size); }) value.prepare(first, size);
}

/// A window or a span.
template <class Items>
requires requires(Items items) { items.data(); }
[[gnu::always_inline]] inline void prepare_tile(const Items& items, Index first, Index size) {
  if (is_below(first, items.size())) read_tile_ahead(items.data() + first, size);
}

/// For step `i` of a loop that gathers `source[picks[i]]`: asks for the item of a later step.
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
