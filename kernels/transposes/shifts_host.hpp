// count_lacking(engine, lacking, skipped, offsets, group_offsets, groups)
//     As `count_lacking_in_bitmaps`.
// gather_transposed(engine, out, items, positions)
//     `out[i] = items[positions[i]]`, for the positions of a transposed table.
#pragma once

#include <algorithm>
#include <array>

#include <serrate/kernels/transposes/table.hpp>

namespace serrate::detail {

/// One thread goes down the rows, which needs no bitmaps. The first few columns count the rows that
/// have them, in registers and without a branch. The others count down from the group's rows, so
/// that those of the last group end as they should.
inline void count_lacking_serially(Window<Index> lacking, Out<Index> skipped, In<Index> offsets,
                                   Window<const Index> groups) {
  constexpr Index few = 6;
  std::array<Index, few> first{};
  Index* const left = lacking.data();
  Index reached = few;  // No row of the group has had a column from this one on.
  Index rows = 0;
  for (Index group = 0; group + 1 < groups.size(); ++group) {
    first = {};
    reached = few;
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
      for (Index k = few - 1; k >= 0; --k) {
        out.store(lesser(k, out.size() - 1), row - first[k]);
        first[k] += Index{k < out.size()};
      }
      if (out.size() <= few) continue;
      const Index known = lesser(reached, out.size());
      for (Index k = few; k < known; ++k) out.store(k, row - rows + left[k]--);
      std::fill(out.data() + known, out.data() + out.size(), row);
      std::fill(left + known, left + out.size(), rows - 1);
      reached = greater(reached, out.size());
    }
  }
  reached = lesser(reached, lacking.size());
  for (Index k = 0; k < lesser(reached, few); ++k) left[k] = rows - first[k];
  std::fill(left + reached, left + lacking.size(), rows);
}

inline void count_lacking(HostEngine& engine, Window<Index> lacking, Out<Index> skipped,
                          In<Index> offsets, In<Index> group_offsets, Index groups) {
  if (engine.chunks_for(offsets.size() + skipped.size()) > 1) {
    return count_lacking_in_bitmaps(engine, lacking, skipped, offsets, group_offsets, groups);
  }
  for_chunks(engine, "lacking", 1, [=](Index /*chunk*/) {
    count_lacking_serially(lacking, skipped, offsets, group_offsets.subspan(0, groups + 1));
  });
}

inline void gather_transposed(HostEngine& engine, Out<Index> out, In<Index> items,
                              Window<const Index> positions) {
  const auto item = [=](Index /*i*/, Index position) { return items[position]; };
  map(engine, over(positions_in(items, positions)), item, out);
}

}  // namespace serrate::detail
