// The host's form of what device/new_strings.hpp describes.
#pragma once

#include <serrate/kernels/primitives/string_repeats.hpp>

namespace serrate::detail {

inline Ranks rank_new_strings(HostEngine& engine, Neighbours strings) {
  const Window<const Byte> huge_differs = compare_huge_strings(engine, strings);
  const auto is_new = [=](Index string) -> bool {
    const Index size = strings.common_size(string);
    const Index start = strings.offsets[string];
    if (size > 8) {
      if (size > granule_bytes) return huge_differs[start / granule_bytes] != 0;
      return bytes_differ(strings.bytes, start - size, start, size);
    }
    const Index count = greater(size, 0);
    const Index at = clamp(start, 0, strings.bytes.size());
    const Octet unlike = octet_at(strings.bytes, at - count) ^ octet_at(strings.bytes, at);
    return (int{size < 0} | int{first_bytes(unlike, count) != 0}) != 0;
  };
  return rank(engine, strings.offsets.size() - 1, is_new);
}

}  // namespace serrate::detail
