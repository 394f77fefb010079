// Functors that say what they load, so that the host can ask for it early.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

template <class Value, class Input>
struct Reading {
  Value value;
  Input input;

  auto operator()(Index i, auto... rest) const { return value(i, rest...); }

  [[gnu::always_inline]] void prepare(Index first, Index size) const {
    prepare_tile(value, first, size);
    prepare_tile(input, first, size);
  }
};

template <class Engine, class Value, class Input, class... Others>
auto reading([[maybe_unused]] Engine& engine, Value value, [[maybe_unused]] Input input,
             [[maybe_unused]] Others... others) {
  if constexpr (!is_host<Engine>) {
    return value;
  } else if constexpr (sizeof...(Others) == 0) {
    return Reading<Value, Input>{value, input};
  } else {
    return reading(engine, Reading<Value, Input>{value, input}, others...);
  }
}

/// The items of `source` that `picks` name.
template <class T, class Pick>
struct Picked {
  In<T> source;
  Window<const Pick> picks;

  /// Asks for the items of the next tile: each if a sample of them is scattered, and else the
  /// memory that follows them.
  [[gnu::always_inline]] void prepare(Index first, Index size) const {
    constexpr Index samples = 8;
    const Index begin = first + size;
    if (size < samples || begin + size > picks.size()) return;
    read_ahead(picks.data() + first, size);
    const auto pick = [&](Index k) {
      const Index at = picks[begin + k];
      return at & -Index{source.has(at)};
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
      return read_ahead(source.data() + highest, spread + spread / 4);
    }
    if (shuns_bursts() && spread * Index{sizeof(T)} < size * cache_line_bytes) return;
    for (Index k = 0; k < size; ++k) ask_for(source.data() + pick(k));
  }
};

template <class Engine, class Value, class T, class Pick>
auto gathering(Engine& engine, Value value, In<T> source, Window<const Pick> picks) {
  return reading(engine, value, Picked<T, Pick>{source, picks});
}

}  // namespace serrate::detail
