// One host thread transposes a table of long rows in one pass. It keeps a list of the rows that
// reach a column, which then changes seldom. That is three times as fast as bitmaps.
#pragma once

#include <algorithm>
#include <utility>

#include <serrate/kernels/transposes/column_range.hpp>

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

  void append_positions(Appender<Index>& positions, Index column, Index width) const {
    if (count == 1) return positions.append(Progression{starts[0], 1}, column, width);
    for (const Index end = column + width; count > 0 && column < end; ++column) {
      positions.append([own = starts, column](Index k) { return wrapping_add(own[k], column); }, 0,
                       count);
    }
  }
};

inline void store_long_rows(Transposed out, In<Index> offsets, Lists<Index> groups, Index columns,
                            const ReachingRows& no_rows, Stores stores) {
  const Fault fault = out.positions.fault();
  const auto stream_to = [&](const auto& span) {
    return Appender<Index>::Target(outputs_of(Out<Index>(span.data(), span.size(), fault)),
                                   {0, none}, stores);
  };
  auto position_stream = stream_to(out.positions);
  auto head_stream = stream_to(out.heads);
  auto mark_stream = stream_to(out.marks);
  Appender positions(position_stream);
  Appender heads(head_stream);
  Appender marks(mark_stream);
  for (Index group = 0; group < groups.size(); ++group) {
    ReachingRows rows = no_rows;
    for (Index row = groups[group].start; row < groups[group].stop; ++row) {
      rows.offer(offsets[row], wrapping_subtract(offsets[row + 1], offsets[row]), 0);
    }
    for (Index column = 0; column < columns; rows.move_to(column)) {
      const Index width = lesser(rows.shortest, columns) - column;
      const Index room = out.positions.size() - positions.size();
      if (rows.count > 0 && width > room / rows.count) return fault.raise();
      heads.append(Progression{positions.size(), rows.count}, 0, width);
      marks.append(rows.count > 0 ? Progression{marks.size(), 1} : Progression{-1, 0}, 0, width);
      rows.append_positions(positions, column, width);
      column += width;
    }
  }
  heads.append(Progression{positions.size(), 0}, 0, 1);
}

/// False, and nothing stored, unless the work is one chunk, the rows are long, and the groups are
/// in order.
inline bool transpose_long_rows(HostEngine& engine, Transposed out, In<Index> offsets,
                                Lists<Index> groups, Index columns) {
  const Index work = out.positions.size() + out.heads.size();
  const bool are_long = out.positions.size() / host_short_mean >= offsets.size();
  if (groups.size() == 0 || !are_long || engine.chunks_for(work) > 1) return false;
  Index tallest = 0;
  for (Index group = 0; group < groups.size(); ++group) {
    const ListBounds rows = groups[group];
    if (!offsets.has(rows.start) || !offsets.has(rows.stop) || rows.is_reversed()) return false;
    tallest = greater(tallest, rows.size);
  }
  const ReachingRows no_rows{engine.scratch<Index>(tallest + fill_width).data(),
                             engine.scratch<Index>(tallest).data()};
  std::fill_n(no_rows.starts, tallest + fill_width, 0);
  const Stores stores = stores_for(engine, outputs_of(out.positions), none, Stores::staged);
  for_chunks(engine, "transpose", 1, [=](Index /*chunk*/) {
    store_long_rows(out, offsets, groups, columns, no_rows, stores);
  });
  return true;
}

}  // namespace serrate::detail
