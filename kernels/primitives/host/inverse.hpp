// The host's form of what device/inverse.hpp describes.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

/// The scattered stores go to narrow scratch, of which the cache holds more.
inline bool invert(HostEngine& engine, Window<Index> inverse, Window<const Index> index,
                   const Index* origin) {
  const ScratchScope scope(engine);
  const Index size = index.size();
  const Out<std::uint32_t> numbers = engine.scratch<std::uint32_t>(size);
  tabulate(engine, numbers, size, [](Index /*i*/) { return 0; });
  map(engine, size, [=, least = *origin](Index i) {
    const Index place = wrapping_subtract(index[i], least);
    if (index[i] >= least && is_below(place, size)) {
      atomic_store(numbers, place, static_cast<std::uint32_t>(i + 1));
    }
  });
  const auto widen = [=, found = numbers.data()](Index i) {
    inverse.store(i, Index{found[i]} - 1);
    return Index{found[i] == 0};
  };
  Index holes = 0;
  reduce(engine, size, Add{}, widen, [&](Index total) { holes = total; });
  return holes == 0;
}

}  // namespace serrate::detail
