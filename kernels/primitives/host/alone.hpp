// Forms for a call that has one share. They make one pass where several shares need a scan, and
// take no branch on the length of a short list.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/host/early_gather.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

/// A list of up to this many slots is filled by as many stores, the last of them repeated.
inline constexpr Index repeated_stores = 6;

/// Numbers the slots of lists that start at their cursors, tags them, and moves the cursors.
/// Returns how many slots those are.
template <class Tag, class Bits>
Index fill_nested_alone(HostEngine& engine, Out<Tag> tags, Out<Bits> index, Window<Index> cursors,
                        Tag tag, Window<const Index> counts) {
  Index slots = 0;
  for_shares(engine, "fill", 1, [=, &slots](Index /*share*/) {
    Index number = 0;
    for (Index list = 0; list < counts.size(); ++list) {
      const Index start = cursors[list];
      const Index count = counts[list];
      cursors.store(list, wrapping_add(start, count));
      const Window<Tag> own_tags = tags.subspan(start, count);
      const Window<Bits> own_index = index.subspan(start, count);
      if (own_tags.size() == 0 || own_index.size() == 0) continue;
      const auto store = [&](Index rank) {
        own_tags.store(rank, tag);
        own_index.store(rank, static_cast<Bits>(number + rank));
      };
      if (count <= repeated_stores) {
        for (Index k = 0; k < repeated_stores; ++k) store(lesser(k, count - 1));
      } else {
        std::fill_n(own_tags.data(), count, tag);
        std::iota(own_index.data(), own_index.data() + count, static_cast<Bits>(number));
      }
      number += count;
    }
    slots = number;
  });
  return slots;
}

/// Stores for each item of a ragged table how many earlier rows of its group lack its column, and
/// to `lacking` how many rows of the last group lack each column. On the way it gathers the
/// first counts that `picks` name into `shifts`, and returns how many.
inline Index count_lacking_alone(HostEngine& engine, Window<Index> lacking, Out<Index> skipped,
                                 In<Index> offsets, Window<const Index> groups,
                                 Window<Index> shifts, Window<const Index> picks) {
  Index gathered = 0;
  for_shares(engine, "lacking", 1, [=, &engine, &gathered](Index /*share*/) {
    EarlyGather gather(engine, shifts, {skipped.data(), skipped.size()}, picks);
    // The first few columns count the rows that have them, in registers. The others count down
    // from the group's rows, so that those of the last group end as they should.
    std::array<Index, repeated_stores> first{};
    Index* const left = lacking.data();
    Index reached = repeated_stores;  // No row of the group has had a column from this one on.
    Index rows = 0;
    for (Index group = 0; group + 1 < groups.size(); ++group) {
      first = {};
      reached = repeated_stores;
      if (groups[group + 1] < groups[group]) return offsets.fault().raise();
      rows = lesser(distance(groups[group], groups[group + 1]), none - 1);
      const Window<const Index> own = offsets.subspan(groups[group], rows > 0 ? rows + 1 : 0);
      for (Index row = 0; row + 1 < own.size(); ++row) {
        if (own[row + 1] < own[row]) return offsets.fault().raise();
        const Window<Index> out =
            skipped.subspan(own[row], lesser(distance(own[row], own[row + 1]), lacking.size()));
        if (out.size() == 0) continue;
        read_ahead(own.data() + row, 1);
        read_ahead(out.data(), lesser(out.size(), host_tile));
        for (Index k = repeated_stores - 1; k >= 0; --k) {
          out.store(lesser(k, out.size() - 1), row - first[k]);
          first[k] += Index{k < out.size()};
        }
        if (out.size() <= repeated_stores) continue;
        const Index known = lesser(reached, out.size());
        for (Index k = repeated_stores; k < known; ++k) out.store(k, row - rows + left[k]--);
        std::fill(out.data() + known, out.data() + out.size(), row);
        std::fill(left + known, left + out.size(), rows - 1);
        reached = greater(reached, out.size());
      }
      if (own.size() > 0) gather.follow(own[own.size() - 1]);
    }
    gathered = gather.done();
    reached = lesser(reached, lacking.size());
    for (Index k = 0; k < lesser(reached, repeated_stores); ++k) left[k] = rows - first[k];
    std::fill(left + reached, left + lacking.size(), rows);
  });
  return gathered;
}

/// Drops each string that equals the one before it, as `keep_strings` does. They move through a
/// copy, so that a short one can be written as an octet, and whether or not it is kept.
inline void drop_repeated_strings_alone(HostEngine& engine, Out<Byte> bytes,
                                        Window<const Index> offsets, Out<Index> kept_offsets,
                                        Out<Index> kept_count) {
  const Index origin = offsets[0];
  const Window<const Byte> text =
      In<Byte>(bytes).subspan(origin, distance(origin, offsets[offsets.size() - 1]));
  Byte* const copy = engine.scratch<Byte>(text.size() + 8).data();
  for_shares(engine, "strings", 1, [=](Index /*share*/) {
    Index kept = 0;
    Index end = 0;
    Index start = 0;
    Index earlier_size = -1;
    Octet earlier_octet = 0;
    kept_offsets.store(0, 0);
    for (Index string = 1; string < offsets.size(); ++string) {
      const Index size = wrapping_subtract(offsets[string], offsets[string - 1]);
      if (!is_below(size, text.size() - start + 1)) return bytes.fault().raise();
      const Octet octet = first_bytes(octet_at(text, start), lesser(size, 8));
      Index is_new = Index{size != earlier_size} | Index{octet != earlier_octet};
      store_as(copy + end, octet);
      if (size > 8) {
        const Byte* const own = text.data() + start;
        if (is_new == 0) is_new = Index{std::memcmp(own - size, own, size) != 0};
        if (is_new != 0) std::memcpy(copy + end, own, size);
      }
      kept += is_new;
      end += size & -is_new;
      kept_offsets.store(kept, end);
      start += size;
      earlier_size = size;
      earlier_octet = octet;
    }
    kept_count.store(0, kept + 1);
    if (end > 0) std::memcpy(bytes.data(), copy, end);
  });
}

}  // namespace serrate::detail
