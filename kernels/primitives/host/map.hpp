// The host runs a functor on a tile of items with no early exit, so that the loop can use vectors.
// A tile in which a check fails is run again in order.
#pragma once

#include <algorithm>
#include <array>

#include <serrate/kernels/primitives/host/stream.hpp>

namespace serrate::detail {

/// The items of a tile: as many bytes as `host_tile` indices, of the widest of these types.
template <class... Items>
inline constexpr Index tile_of = divide_up(host_tile* Index{sizeof(Index)},
                                           std::max({std::size_t{1}, sizeof(Items)...}));

/// Gives `sink(k, result)` the results from `first` on, for at most `size` of them, and returns how
/// many.
template <class Values, class Sink>
Index evaluate_tile(const Values& values, Index first, Index size, const Sink& sink) {
  prefetch(values, first, size);
  SERRATE_INDEPENDENT
  for (Index k = 0; k < size; ++k) sink(k, values(first + k));
  return size;
}

/// A gather takes its items in a loop of four instructions, up to the first position outside them.
template <class T, class Position, GivesTargetItem Function, class Sink>
Index evaluate_tile(const Applied<Over<PositionsIn<T, Position>>, Function>& values, Index first,
                    Index size, const Sink& sink) {
  prefetch(values, first, size);
  const auto& [target, positions] = values.domain.first;
  Index k = 0;
  SERRATE_UNROLL_BY(8)
  for (; k < size; ++k) {
    const Index position = positions[first + k];
    if (!target.has(position)) [[unlikely]]
      break;
    sink(k, load(target.data() + position));
  }
  for (; k < size; ++k) sink(k, values(first + k));
  return size;
}

template <class Rows, class Function, class Sink>
Index evaluate_tile(const Applied<Grid<Rows>, Function>& values, Index first, Index size,
                    const Sink& sink) {
  const Rows& rows = values.domain.rows();
  const Index columns = values.domain.columns();
  const Index whole_rows = values.domain.row_of(size);
  Index row = values.domain.row_of(first);
  Index column = first - row * columns;
  prefetch(rows, row, whole_rows);
  const bool is_narrow = columns <= host_narrow_columns;
  if (is_narrow && column == 0 && whole_rows > 0) {
    for (; column < columns; ++column) {
      SERRATE_INDEPENDENT
      for (Index k = 0; k < whole_rows; ++k) {
        sink(k * columns + column, rows.call(values.function, row + k, row + k, column));
      }
    }
    return whole_rows * columns;
  }
  if (is_narrow) size = lesser(size, columns - column);
  for (Index at = 0; at < size; ++row, column = 0) {
    const Index run = lesser(columns - column, size - at);
    const auto take_row = [&](const auto&... items) {
      SERRATE_INDEPENDENT
      for (Index k = 0; k < run; ++k) {
        sink(at + k, result_of(values.function, row, column + k, items...));
      }
    };
    rows.call(take_row, row);
    at += run;
  }
  return size;
}

/// Stores the results from `begin` on, up to `end` or to the first failure, which it reports.
template <class Values, class Results>
void run_in_order(HostEngine::Reporter report, const Values& values, Index begin, Index end,
                  const Results& outputs) {
  for (Index i = begin; i < end; ++i) {
    const auto result = values(i);
    if (check_of(result).failed()) return report(i, check_of(result));
    outputs.store(i, values_of(result));
  }
}

template <class Watch, class Values, class Sink>
Index evaluate_tile(const Watched<Watch, Values>& watched, Index first, Index size,
                    const Sink& sink) {
  Index failures = 0;
  evaluate_tile(watched.values, first, size, [&](Index k, const auto& result) {
    sink(k, result.value);
    failures += Index{result.check.failed()};
  });
  for (Index i = first; failures != 0 && i < first + size; ++i) watched(i);
  return size;
}

/// A host's watch has reported its failure in full already.
template <class Values>
void explain(HostEngine& /*engine*/, HostEngine::Reporter /*watch*/, const Values& /*values*/) {}

template <class Values, class... Items>
void run_map(HostEngine& engine, Index count, const Values& values,
             const Outputs<Items...>& outputs) {
  constexpr bool has_checks = is_checked<ValueOf<Values>>;
  constexpr Index tile = tile_of<Items...>;
  const HostEngine::Reporter report = engine.reporter();
  const Stores stores =
      stores_for(engine, outputs, count, has_checks ? Stores::staged : Stores::direct);
  for_ranges(engine, "map", count, 1, [=](Index begin, Index end) {
    {
      Stream<tile, Items...> stream(outputs, {begin, end}, stores);
      while (begin < end) {
        const Tiles<Items...> tiles = stream.tiles();
        std::conditional_t<tile == host_tile, Index, Byte> failures = 0;
        const auto stage = [&](Index k, const auto& result) {
          tiles.store(k, values_of(result));
          failures |= check_of(result).failed();
        };
        const Index size = evaluate_tile(values, begin, lesser(tile, end - begin), stage);
        if (failures != 0) break;
        stream.put(size);
        begin += size;
      }
    }
    if constexpr (has_checks) run_in_order(report, values, begin, end, outputs);
  });
}

template <class Values>
void run_map(HostEngine& engine, Index count, const Values& values, Outputs<> outputs) {
  const HostEngine::Reporter report = engine.reporter();
  for_ranges(engine, "map", count, 1, [=](Index begin, Index end) {
    // The last items go in order, so that a small call stops at its failure, as awkward's do.
    while (end - begin >= host_tile) {
      // Summed apart, since GCC vectorises no sum of a value that comes of several branches.
      std::array<Index, host_tile> failed;
      const auto note = [&](Index k, const auto& result) { failed[k] = check_of(result).failed(); };
      const Index size = evaluate_tile(values, begin, host_tile, note);
      Index failures = 0;
      for (Index k = 0; is_checked<ValueOf<Values>> && k < size; ++k) failures += failed[k];
      if (failures != 0) break;
      begin += size;
    }
    run_in_order(report, values, begin, end, outputs);
  });
}

/// The C library stores one byte many times without reading the lines first.
template <class T>
requires(sizeof(T) == 1) void run_map(HostEngine& engine, Index count,
                                      const Applied<Over<Copies<T>>, Itself>& values,
                                      const Outputs<T>& outputs) {
  for_ranges(engine, "map", count, 1, [=](Index begin, Index end) {
    std::fill(outputs.first.data() + begin, outputs.first.data() + end, values(0));
  });
}

template <class Count, class Function>
void run_pieces(HostEngine& engine, const Pieces<Count>& pieces, const Function& function) {
  for_ranges(engine, "pieces", lesser(pieces.count(), pieces.most), 1, [=](Index begin, Index end) {
    function(Range{begin, end});
  });
}

}  // namespace serrate::detail
