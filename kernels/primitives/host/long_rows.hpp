// Transposes a ragged table in one share and one pass. It keeps a list of the rows that reach a
// column, which changes seldom if they are long; bands suit short rows better.
#pragma once

#include <algorithm>
#include <utility>

#include <serrate/kernels/primitives/band.hpp>
#include <serrate/kernels/primitives/bounds.hpp>
#include <serrate/kernels/primitives/host/appender.hpp>

namespace serrate::detail {

/// The rows of a group that have a column.
struct ReachingRows {
  Index* starts;  ///< With `fill_width` to spare.
  Index* sizes;
  Index count = 0;
  Index shortest = none;

  /// Adds a row if it is longer than `column`.
  void offer(Index start, Index size, Index column) {
    starts[count] = start;
    sizes[count] = size;
    count += Index{size > column};
    shortest = size > column ? lesser(shortest, size) : shortest;
  }

  void move_to(Index column) {
    const ReachingRows before = std::exchange(*this, {starts, sizes});
    for (Index k = 0; k < before.count; ++k) offer(starts[k], sizes[k], column);
  }

  void append_positions(Appender& positions, Range columns) const {
    if (count == 1)
      return positions.append(Progression{starts[0], 1}, columns.begin,
                              columns.end - columns.begin);
    for (Index column = columns.begin; count > 0 && column < columns.end; ++column) {
      positions.append([own = starts, column](Index k) { return wrapping_add(own[k], column); }, 0,
                       count);
    }
  }
};

/// False, and nothing stored, unless one share takes the work, the rows are long, and the groups
/// are in order.
inline bool transpose_long_rows(HostEngine& engine, Transposed out, In<Index> offsets,
                                Bounds<Index> groups, Index columns) {
  const Index capacity = out.positions.size();
  if (groups.count() == 0 || capacity / host_short_mean < offsets.size() ||
      engine.shares_for(capacity + out.heads.size()) > 1) {
    return false;
  }
  Index tallest = 0;
  for (Index group = 0; group < groups.count(); ++group) {
    if (!offsets.has(groups.start(group)) || !offsets.has(groups.stop(group)) ||
        groups.size(group) < 0)
      return false;
    tallest = greater(tallest, groups.size(group));
  }
  const Out<Index> starts = engine.scratch<Index>(tallest + fill_width);
  Index* const sizes = engine.scratch<Index>(tallest).data();
  std::fill_n(starts.data(), starts.size(), 0);
  const bool bypass = should_bypass(engine, capacity + out.heads.size(), sizeof(Index));
  for_shares(engine, "transpose", 1, [=](Index /*share*/) {
    AppendedStream position_stream({out.positions.data(), capacity}, bypass);
    AppendedStream head_stream(out.heads, bypass);
    AppendedStream mark_stream(out.marks, bypass);
    Appender positions(position_stream);
    Appender heads(head_stream);
    Appender marks(mark_stream);
    for (Index group = 0; group < groups.count(); ++group) {
      ReachingRows rows{starts.data(), sizes};
      for (Index row = groups.start(group); row < groups.stop(group); ++row) {
        rows.offer(offsets[row], wrapping_subtract(offsets[row + 1], offsets[row]), 0);
      }
      for (Index column = 0; column < columns; rows.move_to(column)) {
        const Index width = lesser(rows.shortest, columns) - column;
        if (width > (capacity - positions.size()) / greater(rows.count, 1) && rows.count > 0) {
          return out.positions.fault().raise();
        }
        heads.append(Progression{positions.size(), rows.count}, 0, width);
        marks.append(rows.count > 0 ? Progression{marks.size(), 1} : Progression{-1, 0}, 0, width);
        rows.append_positions(positions, {column, column + width});
        column += width;
      }
    }
    heads.append(Progression{positions.size(), 0}, 0, 1);
  });
  return true;
}

}  // namespace serrate::detail
