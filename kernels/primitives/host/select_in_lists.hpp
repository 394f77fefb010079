// The host selects within lists without a branch on the length of a short one.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/host/select.hpp>

namespace serrate::detail {

/// The items from the first offset to the last; none and a fault if they leave the span.
template <class Span>
auto covered_items(const Span& items, Window<const Index> offsets) {
  return items.subspan(offsets[0], distance(offsets[0], offsets[offsets.size() - 1]));
}

/// Appends each kept position of a range, less `origin`.
inline void append_kept(Appender<Index>& out, const Selection& kept, Range range, Index origin) {
  static_assert(fill_width == 8);
  Index at = range.begin;
  do {
    const std::uint64_t flags = uint64_at(kept.bytes(), at >> 3) >> (at & 7);
    const unsigned own = flags & ((1U << lesser(range.end - at, 8)) - 1);
    const auto rank = [&, base = at - origin](Index k) { return base + set_bits_of_byte[own][k]; };
    out.append_block(rank, 0, count_bits(own));
    at += 8;
  } while (at < range.end);
}

template <class Keep>
void run_select_ranks(HostEngine& engine, Window<const Index> offsets, In<std::int8_t> bytes,
                      const Keep& keep, Index expected, Window<Index> ranks,
                      Out<Index> kept_offsets) {
  const Window<const std::int8_t> covered = covered_items(bytes, offsets);
  const SelectionScratch scratch(engine, covered.size());
  const auto flag = [=](Index /*i*/, std::int8_t byte) { return keep(byte); };
  pack_flags(engine, scratch,
             Applied<decltype(over(covered)), decltype(flag)>{over(covered), flag});
  const Selection kept = count_flags(engine, scratch);

  const Window<const ListPart> parts = cut_into_chunks(engine, MergePath(offsets, covered.size()));
  int disordered = parts.size() == 0 ? 1 : 0;
  const auto outputs = outputs_of(Out<Index>(ranks.data(), ranks.size(), engine.fault()));
  const Stores stores = stores_for(engine, outputs, ranks.size(), Stores::direct);
  for_chunks(engine, "select", parts.size(), [=, disorder = Fault(&disordered)](Index chunk) {
    const ListPart part = parts[chunk];
    const Index origin = offsets[0];
    const Index first_slot = kept.before(part.slots.begin);
    Appender<Index>::Target stream(outputs, {first_slot, kept.before(part.slots.end)}, stores);
    Appender own(stream);
    Index at = part.slots.begin;
    Index start = wrapping_subtract(offsets[greater(part.heads.begin - 1, 0)], origin);
    if (!is_below(start, at + 1)) return disorder.raise();
    for (Index list = part.heads.begin; list < part.heads.end; ++list) {
      const Index stop = wrapping_subtract(offsets[list], origin);
      if (stop < at || stop > part.slots.end) return disorder.raise();
      append_kept(own, kept, {at, stop}, start);
      kept_offsets.store(list, first_slot + own.size());
      at = start = stop;
    }
    append_kept(own, kept, {at, part.slots.end}, start);
  });

  if (disordered != 0) {
    bytes.fault().raise();
    run_map(engine, offsets.size() - 1, Applied<Over<>, RankedListCheck>{{}, {offsets}}, {});
  } else if (kept.total() != expected) {
    engine.fail(Error::carry_length_differs);
  }
}

/// Selects from a part of at most `host_in_place_entries` entries to `to`, which may be where the
/// items are or before. `items` begin at the first offset, and `kept` of them were kept before.
/// Returns how many it kept, or -1 if the offsets are out of order.
template <class T, class Keep>
Index select_part(Window<const Index> offsets, const ListPart& part, const T* items,
                  const Keep& keep, T* to, Index kept, Out<Index> kept_offsets) {
  const Index size = part.slots.end - part.slots.begin;
  const Index base = offsets[0] + part.slots.begin;
  const auto cell_of = [&](Index list) { return wrapping_subtract(offsets[list], base); };
  std::array<Byte, host_in_place_entries + 1> is_head;
  std::memset(is_head.data(), 0, size + 1);
  is_head[0] = part.heads.begin > 0 && cell_of(part.heads.begin - 1) == 0;
  for (Index list = part.heads.begin; list < part.heads.end; ++list) {
    const bool decreases = offsets[list] < offsets[greater(list - 1, 0)];
    if (decreases || !is_below(cell_of(list), size + 1)) return -1;
    is_head[cell_of(list)] = 1;
  }

  std::array<T, host_in_place_entries> own;
  std::array<std::uint16_t, host_in_place_entries + 1> before;
  T previous = size > 0 && part.slots.begin > 0 ? load(items + part.slots.begin - 1) : T{};
  unsigned count = 0;
  for (Index cell = 0; cell < size; ++cell) {
    const T item = load(items + part.slots.begin + cell);
    before[cell] = count;
    own[count] = item;
    count += is_head[cell] | unsigned{keep(item, previous)};
    previous = item;
  }
  before[size] = count;

  for (Index list = part.heads.begin; list < part.heads.end; ++list) {
    kept_offsets.store(list, kept + before[cell_of(list)]);
  }
  if (count > 0) std::memcpy(to + kept, own.data(), count * sizeof(T));
  return count;
}

/// Several chunks select into a copy, or one would overwrite what another has yet to read.
template <class T, class Keep>
void run_select_in_place(HostEngine& engine, Window<const Index> offsets, Out<T> items,
                         const Keep& keep, Out<Index> kept_offsets) {
  const Window<T> covered = covered_items(items, offsets);
  const MergePath path(offsets, covered.size());
  const Window<const ListPart> parts = cut_into_chunks(engine, path);
  if (parts.size() == 0) return items.fault().raise();
  T* const copy = parts.size() == 1 ? items.data() : engine.scratch<T>(covered.size()).data();
  Index* const counts = engine.scratch<Index>(parts.size()).data();
  for_chunks(engine, "select", parts.size(), [=](Index chunk) {
    const ListPart whole = parts[chunk];
    const Index last = whole.heads.end + whole.slots.end;
    Index heads = whole.heads.begin;
    counts[chunk] = 0;
    for (Index at = heads + whole.slots.begin; at < last; at += host_in_place_entries) {
      const Index end = lesser(at + host_in_place_entries, last);
      const ListPart part =
          path.part({at, end}, {heads, path.heads_among(end, heads, heads + end - at)});
      const bool is_inside =
          part.is_valid && part.slots.end <= whole.slots.end && part.heads.end <= whole.heads.end;
      const Index count = is_inside
                              ? select_part(offsets, part, covered.data(), keep,
                                            copy + whole.slots.begin, counts[chunk], kept_offsets)
                              : -1;
      if (count < 0) return items.fault().raise();
      counts[chunk] += count;
      heads = part.heads.end;
    }
  });

  for_chunks(engine, "join", parts.size() == 1 ? 0 : parts.size(), [=](Index chunk) {
    Index before = 0;
    for (Index earlier = 0; earlier < chunk; ++earlier) before += counts[earlier];
    const ListPart own = parts[chunk];
    const Window<T> to = items.subspan(before, counts[chunk]);
    if (to.size() > 0) std::memcpy(to.data(), copy + own.slots.begin, to.size() * sizeof(T));
    for (Index list = own.heads.begin; list < own.heads.end; ++list) {
      kept_offsets.store(list, wrapping_add(kept_offsets[list], before));
    }
  });
}

}  // namespace serrate::detail
