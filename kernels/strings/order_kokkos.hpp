// What order.hpp needs of a Kokkos space, which takes every run in rounds. The host has
// prefix_keys.hpp and small_runs.hpp.
#pragma once

#include <serrate/kernels/strings/runs.hpp>

namespace serrate::detail {

using NextKey = WordKey;

[[maybe_unused]] static void take_next_keys(KokkosEngine& engine, Out<StringKey> keys,
                                            Strings strings, Runs runs) {
  const auto word = SERRATE_LAMBDA(Index member) {
    return WordKey::of(strings.all(), runs.rest(strings, member));
  };
  map(engine, over(keys.size()), word, keys);
}

inline Index compared_bytes(KokkosEngine& /*engine*/) { return gpu_compared_bytes; }
inline bool has_small_groups(KokkosEngine& /*engine*/, Index /*strings*/, Index /*groups*/) {
  return false;
}
inline void sort_small_runs(KokkosEngine& /*engine*/, const TiedStrings& /*strings*/) {}

}  // namespace serrate::detail
