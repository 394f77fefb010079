// drop_repeated_strings(engine, bytes, offsets, kept_offsets, kept_count)
//     Drops, in place, each string that equals the one before it. `kept_count` gets the number of
//     the others' offsets. There must be an offset. Offsets that decrease or leave the bytes are a
//     fault.
#pragma once

#include <cstring>

#include <serrate/kernels/strings/repeats.hpp>

namespace serrate::detail {

/// The strings that differ from the one before them, as one that is invalid does.
inline Selection select_new_strings(HostEngine& engine, Neighbours strings) {
  const Window<const Byte> huge_differs = compare_huge_strings(engine, strings);
  const auto is_new = [=](Index string, Index start) -> bool {
    const Index size = strings.common_size(string);
    if (size > 8) {
      if (size > granule_bytes) return huge_differs[start / granule_bytes] != 0;
      return std::memcmp(strings.bytes.data() + start - size, strings.bytes.data() + start, size) !=
             0;
    }
    const Index count = greater(size, 0);
    const Index at = clamp(start, 0, strings.bytes.size());
    const std::uint64_t unlike =
        uint64_at(strings.bytes, at - count) ^ uint64_at(strings.bytes, at);
    return (int{size < 0} | int{first_bytes(unlike, count) != 0}) != 0;
  };
  return select(engine, over(strings.offsets.size() - 1, strings.offsets), is_new);
}

inline void drop_repeated_strings(HostEngine& engine, Out<Byte> bytes, Window<const Index> offsets,
                                  Out<Index> kept_offsets, Out<Index> kept_count) {
  const Selection kept = select_new_strings(engine, {as_source(bytes), offsets});
  const Index count = kept.total();
  const Window<Index> places = kept_offsets.subspan(0, count + 1);
  if (places.size() == 0) return;
  kept_count.store(0, count + 1);
  const Out<Index> sources = engine.scratch<Index>(count);
  const auto locate = [=](Index string, Index /*slot*/) {
    const Index size = wrapping_subtract(offsets[string + 1], offsets[string]);
    const bool is_inside =
        is_below(size, bytes.size() + 1) && is_below(offsets[string], bytes.size() - size + 1);
    if (!is_inside && size != 0) bytes.fault().raise();
    return together(offsets[string], is_inside ? size : 0);
  };
  for_each_kept(engine, kept, locate, sources, kept_offsets);

  const Index covered = distance(offsets[0], offsets[offsets.size() - 1]);
  const Out<Byte> copy = engine.scratch<Byte>(lesser(covered, bytes.size()));
  concatenate(engine, copy, places, bytes, as_source(sources));
  map(engine, over(places[count], copy), Itself{}, bytes);
}

}  // namespace serrate::detail
