#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>

namespace serrate::detail {

template <class Value, class T, class Pick>
struct Gathering {
  Value value;
  In<T> source;
  Window<const Pick> picks;

  auto operator()(Index i) const { return value(i); }
};

template <class Engine, class Value, class T, class Pick>
auto gathering(Engine& /*engine*/, Value value, [[maybe_unused]] In<T> source,
               [[maybe_unused]] Window<const Pick> picks) {
  if constexpr (is_host<Engine>) {
    return Gathering<Value, T, Pick>{value, source, picks};
  } else {
    return value;
  }
}

/// Asks for the items of the next tile, if a sample of its picks is scattered. GCC drops a call
/// that only prefetches, unless it is inlined at once.
template <class Value, class T, class Pick>
[[gnu::always_inline]] inline void prepare_tile(const Gathering<Value, T, Pick>& gather,
                                                Index first, Index size) {
  constexpr Index samples = 8;
  const Index begin = first + size;
  if (size < samples || begin + size > gather.picks.size()) return;
  const auto pick = [&](Index k) {
    const Index at = gather.picks[begin + k];
    return at & -Index{gather.source.has(at)};
  };
  Index highest = 0;
  std::uint64_t below_lowest = UINT64_MAX;  // Missing picks count as 0, and so are left out.
  for (Index k = 0; k < samples; ++k) {
    const Index sample = pick(k * (size / samples));
    highest = greater(highest, sample);
    below_lowest = lesser(below_lowest, static_cast<std::uint64_t>(sample - 1));
  }
  const Index spread = highest - static_cast<Index>(below_lowest);
  if (spread * Index{sizeof(T)} < size * host_scattered_bytes) return;
  for (Index k = 0; k < size; ++k) __builtin_prefetch(gather.source.data() + pick(k));
}

}  // namespace serrate::detail
