// Maps that give a worker several neighbouring things at once, so that it finds its bearings only
// once: many on the host, and on a device so few that neighbouring threads share cache lines.
//
// piece_map(engine, bytes, visit(Range))
//     Cuts `[0, bytes)` into pieces. On a device they begin at multiples of 8.
// strip_map(engine, rows, columns, weight, visit(row, Range))
//     Cuts each row of a table into strips: of at most `host_strip_columns` on the host, and of
//     one column on a device. A cell is `weight` units of work.
#pragma once

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

#ifdef SERRATE_FOR_DEVICE

template <class Visit>
struct PieceWorker {
  Index bytes;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index piece) const {
    const Index begin = piece * device_piece_bytes;
    visit(Range{begin, lesser(begin + device_piece_bytes, bytes)});
  }
};

template <class Visit>
void piece_map(DeviceEngine& engine, Index bytes, Visit visit) {
  map(engine, divide_up(greater(bytes, 0), device_piece_bytes), PieceWorker<Visit>{bytes, visit});
}

template <class Visit>
struct StripWorker {
  Visit visit;

  SERRATE_FUNCTION void operator()(Index /*cell*/, Index row, Index column) const {
    visit(row, Range{column, column + 1});
  }
};

template <class Visit>
void strip_map(DeviceEngine& engine, Index rows, Index columns, Index /*weight*/, Visit visit) {
  grid_map(engine, rows * columns, columns, StripWorker<Visit>{visit});
}

#else

template <class Visit>
void piece_map(HostEngine& engine, Index bytes, Visit visit) {
  for_ranges(engine, "pieces", bytes, 1, [=](Index begin, Index end) { visit(Range{begin, end}); });
}

template <class Visit>
void strip_map(HostEngine& engine, Index rows, Index columns, Index weight, Visit visit) {
  for_ranges(engine, "strips", rows * columns, weight, [=](Index begin, Index end) {
    Index row = begin / columns;
    Index column = begin % columns;
    for (Index left = end - begin; left > 0;) {
      const Index width = lesser(lesser(left, columns - column), host_strip_columns);
      visit(row, Range{column, column + width});
      left -= width;
      column += width;
      if (column == columns) {
        column = 0;
        ++row;
      }
    }
  });
}

#endif

}  // namespace serrate::detail
