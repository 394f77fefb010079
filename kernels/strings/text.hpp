// Compares and copies strings many bytes at a time.
#pragma once

#include <cstring>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

/// How many of the `count` bytes from `a` and from `b` on agree before the first that do not.
SERRATE_FUNCTION Index common_prefix(Window<const Byte> bytes, Index a, Index b, Index count) {
  for (Index k = 0; k < count; k += 8) {
    const std::uint64_t differs = uint64_at(bytes, a + k) ^ uint64_at(bytes, b + k);
    if (differs != 0) return lesser(k + count_bits(~differs & (differs - 1)) / 8, count);
  }
  return count;
}

/// On the host, copies `count` bytes to the front of `room`; they are a fault if they leave
/// `bytes`. A short string is written at a fixed width, without a branch on its size, and the next
/// one overwrites the excess.
inline void copy_string(Window<Byte> room, In<Byte> bytes, Index from, Index count) {
  if (count <= host_short_bytes && room.size() >= host_short_bytes &&
      is_below(from, greater(bytes.size() - host_short_bytes, 0))) {
    std::memcpy(room.data(), bytes.data() + from, host_short_bytes);
  } else if (const Window<const Byte> source = bytes.subspan(from, count); source.size() > 0) {
    std::memcpy(room.data(), source.data(), count);
  }
}

/// Visits the bytes of strings that are laid end to end.
struct CopyStrings {
  Out<Byte> out;
  In<Byte> bytes;
  Window<const Index> sources;

  SERRATE_FUNCTION void operator()(Place byte) const {
    out.store(byte.slot, bytes[wrapping_add(sources[byte.list], byte.rank)]);
  }

  void visit_list(Index string, Range slots, Range owned) const {
    const Index begin = greater(slots.begin, owned.begin);
    copy_string({out.data() + begin, owned.end - begin}, bytes,
                wrapping_add(sources[string], begin - slots.begin),
                lesser(slots.end, owned.end) - begin);
  }
};

/// Copies each string `i` from `sources[i]` in `bytes` to `out`, where they then lie end to end.
/// `places` arrives with their sizes and a slot to spare, and leaves with their offsets. `out` is
/// not `bytes`.
template <class Engine>
static void concatenate(Engine& engine, Out<Byte> out, Window<Index> places, In<Byte> bytes,
                        Window<const Index> sources) {
  const Out<Index> offsets(places.data(), places.size(), out.fault());
  const auto place = SERRATE_LAMBDA(Index /*i*/, Index before) { return within(before, out); };
  scan(engine, over(sources.size(), places), Itself{}, Add{}, place, offsets);
  for_each_item(engine, items_of(offsets, sources.size(), out.size()),
                CopyStrings{out, bytes, sources});
}

}  // namespace serrate::detail
