// Tells the host of its loads beforehand, since it does not look far enough ahead by itself. GCC
// drops a call that only prefetches, unless it is inlined at once.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/common/sources.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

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

/// For a loop that is about to take `size` elements of a source from `first` on.
template <class Source>
[[gnu::always_inline]] inline void prefetch(const Source& /*source*/, Index /*first*/,
                                            Index /*size*/) {}

template <class T>
[[gnu::always_inline]] inline void prefetch(const Window<T>& items, Index first, Index size) {
  if (is_below(first, items.size())) read_tile_ahead(items.data() + first, size);
}

template <class Offset>
[[gnu::always_inline]] inline void prefetch(const Lists<Offset>& lists, Index first, Index size) {
  read_tile_ahead(lists.starts() + first, size);
  if (lists.stops() != lists.starts() + 1) read_tile_ahead(lists.stops() + first, size);
}

/// Asks for the targets of the next tile: each if a sample of them is scattered, and else the
/// memory that follows them, in one stretch or in several, as after a concatenation.
template <class T, class Position>
[[gnu::always_inline]] inline void prefetch(const PositionsIn<T, Position>& source, Index first,
                                            Index size) {
  constexpr Index samples = 8;
  const Index begin = first + size;
  const bool is_cached = source.target.size() * Index{sizeof(T)} <= host_cached_bytes;
  if (is_cached || size < 2 * samples || begin + size > source.size()) return;
  read_ahead(source.positions.data() + first, size);
  const auto pick = [&](Index k) {
    const Index at = source[begin + k];
    return at & -Index{source.target.has(at)};
  };
  Index highest = 0;
  std::uint64_t below_lowest = UINT64_MAX;  // Missing picks count as 0, and so are left out.
  for (Index k = 0; k < samples; ++k) {
    const Index sample = pick(k * (size / samples));
    highest = greater(highest, sample);
    below_lowest = lesser(below_lowest, static_cast<std::uint64_t>(sample - 1));
  }
  const Index spread = highest - static_cast<Index>(below_lowest);
  if (spread * Index{sizeof(T)} < size * host_scattered_bytes) {
    return read_ahead(source.target.data() + highest, spread + spread / 4);
  }
  Index consecutive = 0;
  for (Index k = 0; k < samples; ++k) {
    consecutive += Index{pick(k * (size / samples) + 1) == pick(k * (size / samples)) + 1};
  }
  if (2 * consecutive > samples) {
    for (Index k = 0; k < size; k += size / samples) {
      read_ahead(source.target.data() + pick(k), size / samples);
    }
    return;
  }
  if (shuns_bursts() && spread * Index{sizeof(T)} < size * cache_line_bytes) return;
  for (Index k = 0; k < size; ++k) ask_for(source.target.data() + pick(k));
}

template <class Source, class... Others>
[[gnu::always_inline]] inline void prefetch(const Over<Source, Others...>& sources, Index first,
                                            Index size) {
  prefetch(sources.first, first, size);
  prefetch(sources.others, first, size);
}

template <class Domain, class Function>
[[gnu::always_inline]] inline void prefetch(const Applied<Domain, Function>& values, Index first,
                                            Index size) {
  prefetch(values.domain, first, size);
}

}  // namespace serrate::detail
