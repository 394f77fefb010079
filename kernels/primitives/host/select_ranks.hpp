// The host's form of what device/select_ranks.hpp describes.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/list_parts.hpp>

namespace serrate::detail {

/// For each byte, the places of its set bits.
inline constexpr auto places_of_bits = [] {
  std::array<std::array<Byte, 8>, 256> places{};
  for (unsigned bits = 0; bits < places.size(); ++bits) {
    unsigned count = 0;
    for (Byte place = 0; place < 8; ++place) {
      if ((bits >> place & 1U) != 0) places[bits][count++] = place;
    }
  }
  return places;
}();

/// Appends `base` plus the place of each of eight bits that is set, as far as `out` reaches, and
/// returns the next slot. Later calls overwrite the excess, so this takes no branch on the bits.
inline Index append_places(Window<Index> out, Index slot, unsigned bits, Index base) {
  const std::array<Byte, 8> places = places_of_bits[bits];
  const Index count = count_bits(bits);
  if (slot + 8 <= out.size()) [[likely]] {
    for (Index k = 0; k < 8; ++k) out.store(slot + k, wrapping_add(base, places[k]));
  } else {
    for (Index k = 0; k < lesser(count, out.size() - slot); ++k) {
      out.store(slot + k, wrapping_add(base, places[k]));
    }
  }
  return slot + count;
}

/// Appends the ranks of the selected positions of a list that begins at `start`.
inline Index append_selected(Window<Index> ranks, Index slot, Window<const Byte> mask,
                             Range positions, Index start) {
  constexpr Octet low = 0x7f7f7f7f7f7f7f7f;
  if (!is_below(positions.begin, mask.size())) return slot;  // An empty list may lie anywhere.
  Index at = positions.begin;
  do {
    const Octet octet = first_bytes(octet_at(mask, at), lesser(positions.end - at, 8));
    const Octet set = (((octet & low) + low) | octet) & ~low;
    slot =
        append_places(ranks, slot, set * 0x0002040810204081 >> 56U, wrapping_subtract(at, start));
    at += 8;
  } while (at < positions.end);
  return slot;
}

/// Appends the kept positions of a range.
inline Index append_kept(Window<Index> out, Index slot, Ranks ranks, Range positions) {
  const Index end = lesser(positions.end, ranks.size());
  Index at = clamp(positions.begin, 0, ranks.size());
  do {
    const auto shift = static_cast<unsigned>(at % Ranks::word_bits);
    const std::uint64_t next = ranks.bits(lesser(at + 8, ranks.size()) / Ranks::word_bits);
    const std::uint64_t bits = ranks.bits(at / Ranks::word_bits) >> shift | next << 1U
                                                                                 << (63 - shift);
    slot = append_places(out, slot, bits & ((1U << lesser(distance(at, end), 8)) - 1), at);
    at += 8;
  } while (at < end);
  return slot;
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
inline bool select_part(Window<Index> ranks, Index slot, Out<Index> new_offsets,
                        Window<const Byte> mask, Window<const Index> offsets,
                        const ListPart& part) {
  Index at = part.items.begin;
  Index start = offsets[greater(part.heads.begin - 1, 0)];
  for (Index k = part.heads.begin; k < part.heads.end; ++k) {
    const Index stop = offsets[k];
    if (stop < greater(at, start) || stop > part.items.end) return false;
    slot = append_selected(ranks, slot, mask, {at, stop}, start);
    new_offsets.store(k, slot);
    at = start = stop;
  }
  append_selected(ranks, slot, mask, {at, part.items.end}, start);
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
  for_shares(engine, "totals", shares, [=](Index share) {
    const Range own = part_of(share).items;
    slots[share + 1] = count_nonzero(mask.subspan(own.begin, own.end - own.begin));
  });
  slots[0] = 0;
  for (Index share = 0; share < shares; ++share) slots[share + 1] += slots[share];

  int disordered = entries < 0 ? 1 : 0;
  const Fault disorder(&disordered);
  for_shares(engine, "select", shares, [=](Index share) {
    const ListPart part = part_of(share);
    const Window<Index> own(ranks.data(), lesser(slots[share + 1], ranks.size()));
    if (!part.is_valid || !select_part(own, slots[share], new_offsets,
                                       bytes_of(mask.data(), mask.size()), offsets, part)) {
      disorder.raise();
    }
  });
  if (disordered != 0) {
    mask.fault().raise();
    checked_map(engine, offsets.size() - 1, check);
  } else if (slots[shares] != expected) {
    engine.reporter()(0, check(offsets.size() - 1));
  }
}

}  // namespace serrate::detail
