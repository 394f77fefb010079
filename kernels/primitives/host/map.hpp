#pragma once

#include <array>

#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/primitives/host/tiles.hpp>

namespace serrate::detail {

template <class Visit>
void map(HostEngine& engine, Index count, Visit visit) {
  for_ranges(engine, "map", count, 1,
             [=](Index begin, Index end) { for_prepared(visit, begin, end, visit); });
}

template <class Checker>
void checked_map(HostEngine& engine, Index count, Checker check) {
  const HostEngine::Reporter report = engine.reporter();
  for_ranges(engine, "checked_map", count, 1, [=](Index begin, Index end) {
    for (; end - begin >= host_tile; begin += host_tile) {
      prepare_tile(check, begin, host_tile);
      // Summed apart, since GCC vectorises no sum of a value that comes of several branches.
      std::array<Index, host_tile> failed;
      for (Index k = 0; k < host_tile; ++k) failed[k] = Index{Check(check(begin + k)).failed()};
      Index failures = 0;
      for (Index k = 0; k < host_tile; ++k) failures += failed[k];
      if (failures != 0) break;
    }
    // In order, so that a small call stops at its failure, as awkward's tests expect.
    report_first(report, begin, end, check);
  });
}

/// A host watch has reported its failure in full already.
template <class Checker>
void explain(HostEngine& /*engine*/, HostEngine::Reporter /*watch*/, const Checker& /*check*/) {}

template <class T, class Value>
void tabulate(HostEngine& engine, Out<T> out, Index count, Value value) {
  write_tiles(engine, out.subspan(0, within(count, out)),
              [=](Index first, Index size, T* items) { evaluate_tile(value, first, size, items); });
}

template <class Visit>
void grid_map(HostEngine& engine, Index cells, Index columns, Visit visit) {
  if (columns <= 0) return;
  for_ranges(engine, "grid_map", cells, 1, [=](Index begin, Index end) {
    Index row = begin / columns;
    for (Index row_begin = row * columns; row_begin < end; ++row) {
      const Index width = lesser(columns, end - row_begin);
      for (Index column = greater(begin - row_begin, 0); column < width; ++column) {
        visit(row_begin + column, row, column);
      }
      row_begin += width;
    }
  });
}

}  // namespace serrate::detail
