// Whether ranges lie end to end within `size` items, as awkward's do, so that they are one range.
#pragma once

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

#ifdef SERRATE_FOR_KOKKOS
/// A GPU's answer would have to be waited for.
inline bool are_known_to_adjoin(KokkosEngine& /*engine*/, Lists<Index> /*ranges*/, Index /*size*/) {
  return false;
}
#else
inline bool are_known_to_adjoin(HostEngine& engine, Lists<Index> ranges, Index size) {
  if (ranges.size() == 0 || ranges[0].start < 0) return false;
  const auto is_apart = [=](Index i, ListBounds range) {
    const bool follows = i == 0 || range.start == ranges[i - 1].stop;
    return Index{!follows} | Index{range.is_reversed()} | Index{range.stop > size};
  };
  Index apart = 0;
  reduce(engine, over(ranges), is_apart, Add{}, [&](Index total) { apart = total; });
  return apart == 0;
}
#endif

}  // namespace serrate::detail
