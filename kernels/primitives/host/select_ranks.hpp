// The host's form of what device/select_ranks.hpp describes.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/host/appender.hpp>
#include <serrate/kernels/primitives/host/flags.hpp>
#include <serrate/kernels/primitives/list_parts.hpp>

namespace serrate::detail {

/// The run of `base` plus the place of each bit of a byte that is set.
struct SetPlaces {
  Index base;
  const SetBits* places;
};

inline void store_block(const SetPlaces& run, Index /*rank*/, Index* block) {
  SERRATE_INDEPENDENT
  SERRATE_UNROLL_BY(1)
  for (Index k = 0; k < fill_width; ++k) block[k] = wrapping_add(run.base, (*run.places)[k]);
}

inline void append_places(Appender& out, unsigned bits, Index base) {
  static_assert(fill_width == 8);
  out.append_block(SetPlaces{base, &set_bits_of_byte[bits]}, 0, count_bits(bits));
}

/// Appends the ranks of the selected positions of a list that begins at `start`.
inline void append_selected(Appender& ranks, Window<const Byte> mask, Range positions,
                            Index start) {
  if (!is_below(positions.begin, mask.size())) return;  // An empty list may lie anywhere.
  const auto append = [&](Octet octet, Index at) {
    append_places(ranks, nonzero_bytes(octet) * 0x0002040810204081 >> 56U,
                  wrapping_subtract(at, start));
  };
  Index at = positions.begin;
  for (; positions.end - at > 8; at += 8) append(octet_at(mask, at), at);
  append(first_bytes(octet_at(mask, at), positions.end - at), at);
}

/// Appends the kept positions of a range.
inline void append_kept(Appender& out, Ranks ranks, Range positions) {
  const Index end = lesser(positions.end, ranks.size());
  Index at = clamp(positions.begin, 0, ranks.size());
  const Window<const Byte> flags = ranks.bytes();
  do {
    const Octet bits = octet_at(flags, at >> 3) >> (at & 7);
    append_places(out, bits & ((1U << lesser(distance(at, end), 8)) - 1), at);
    at += 8;
  } while (at < end);
}

/// Counts in bytes, of which a vector register holds many.
inline Index count_nonzero(Window<const std::int8_t> bytes) {
  constexpr Index batch = 224;
  Index count = 0;
  for (Index first = 0; first < bytes.size(); first += batch) {
    Byte few = 0;
    for (Index k = first; k < lesser(first + batch, bytes.size()); ++k)
      few += bytes[k] != 0 ? 1 : 0;
    count += few;
  }
  return count;
}

/// False if the part's offsets are out of order.
inline bool select_part(Appender& ranks, Index first_slot, Out<Index> new_offsets,
                        Window<const Byte> mask, Window<const Index> offsets,
                        const ListPart& part) {
  Index at = part.items.begin;
  Index start = offsets[greater(part.heads.begin - 1, 0)];
  for (Index k = part.heads.begin; k < part.heads.end; ++k) {
    const Index stop = offsets[k];
    if (stop < greater(at, start) || stop > part.items.end) return false;
    append_selected(ranks, mask, {at, stop}, start);
    new_offsets.store(k, first_slot + ranks.size());
    at = start = stop;
  }
  append_selected(ranks, mask, {at, part.items.end}, start);
  return true;
}

template <class Checker>
void select_ranks(HostEngine& engine, Window<Index> ranks, Out<Index> new_offsets,
                  In<std::int8_t> mask, Window<const Index> offsets, Index expected,
                  Checker check) {
  const ListEntries lists(offsets, mask.size());
  const Index entries = lists.count();
  const Index shares = entries < 0 ? 0 : engine.shares_for(entries);
  const auto part_of = [=](Index share) {
    return lists.part(
        {share_begin(entries, shares, share), share_begin(entries, shares, share + 1)});
  };
  Index* const slots = engine.scratch<Index>(shares + 1).data();
  // The last share counts as it goes, so that a single one makes a single pass.
  for_shares(engine, "totals", shares - 1, [=](Index share) {
    const Range own = part_of(share).items;
    slots[share + 1] = count_nonzero(mask.subspan(own.begin, own.end - own.begin));
  });
  slots[0] = 0;
  for (Index share = 0; share + 1 < shares; ++share) slots[share + 1] += slots[share];

  int disordered = entries < 0 ? 1 : 0;
  const Fault disorder(&disordered);
  const bool bypass = should_bypass(engine, ranks.size(), sizeof(Index));
  for_shares(engine, "select", shares, [=](Index share) {
    const ListPart part = part_of(share);
    const Index first = lesser(slots[share], ranks.size());
    const bool is_last = share == shares - 1;
    const Index end = is_last ? ranks.size() : lesser(slots[share + 1], ranks.size());
    AppendedStream stream({ranks.data() + first, end - first}, bypass);
    Appender own(stream);
    if (!part.is_valid || !select_part(own, slots[share], new_offsets,
                                       bytes_of(mask.data(), mask.size()), offsets, part)) {
      disorder.raise();
    }
    if (is_last) slots[shares] = slots[share] + own.size();
  });
  if (disordered != 0) {
    mask.fault().raise();
    checked_map(engine, offsets.size() - 1, check);
  } else if (slots[shares] != expected) {
    engine.reporter()(0, check(offsets.size() - 1));
  }
}

}  // namespace serrate::detail
