// invert(engine, inverse, index, origin) -> bool
//     Stores the inverse of `index`, and says whether it was a permutation of the integers from
//     `origin[0]` on. There are from 1 to 2^32 - 1 items. Blocks.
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
  map(engine, over(size), Progression{0, 0}, numbers);
  map(engine, over(index), [=, least = *origin](Index i, Index position) {
    const Index place = wrapping_subtract(position, least);
    if (position >= least && is_below(place, size)) {
      atomic_store(numbers, place, static_cast<std::uint32_t>(i + 1));
    }
  });
  const auto widen = [=, found = numbers.data()](Index i) {
    inverse.store(i, Index{found[i]} - 1);
    return Index{found[i] == 0};
  };
  Index holes = 0;
  reduce(engine, over(size), widen, Add{}, [&](Index total) { holes = total; });
  return holes == 0;
}

}  // namespace serrate::detail
