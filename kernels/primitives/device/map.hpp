// The maps have one form: plain Kokkos is at the memory limit.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/checked.hpp>
#include <serrate/kernels/primitives/device/launch.hpp>
#include <serrate/kernels/primitives/storing.hpp>

namespace serrate::detail {

template <class Visit>
struct MapWorker {
  Tiling tiling;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Tiling::Part part = tiling.part(worker);
    for_lane_items(part.lane, part.size, [&](int k) { visit(part.first + k); });
  }
};

template <class Visit>
void map(DeviceEngine& engine, Index count, Visit visit, int most_items = thread_items) {
  if (count <= 0) return;
  const Tiling tiling(engine, count, most_items);
  launch_workers(engine, "map", tiling.workers(), MapWorker<Visit>{tiling, visit});
}

template <class Span, int width, class Value>
void map(DeviceEngine& engine, Index count, Storing<Span, width, Value> visit) {
  map(engine, count, visit, wide_thread_items);
}

/// Notes only where it first failed, and checks that item again for the details.
template <class Checker>
struct CheckWorker {
  Tiling tiling;
  DeviceReporter report;
  Checker check;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Tiling::Part part = tiling.part(worker);
    int failed = INT32_MAX;
    for_lane_items(part.lane, part.size, [&](int k) {
      const Check outcome = check(part.first + k);
      failed = lesser(failed, outcome.failed() ? k : INT32_MAX);
    });
    if (failed != INT32_MAX) report(part.first + failed, check(part.first + failed));
  }
};

template <class Checker>
void checked_map(DeviceEngine& engine, Index count, Checker check) {
  if (count <= 0) return;
  const Tiling tiling(engine, count, wide_thread_items);
  launch_workers(engine, "checked_map", tiling.workers(),
                 CheckWorker<Checker>{tiling, engine.reporter(), check});
}

template <class Checker>
struct ExplainWorker {
  DeviceWatch watch;
  DeviceReporter report;
  Index workers;
  Checker check;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Index last = watch.suspect();
    SERRATE_NO_UNROLL
    for (Index i = worker; i <= last; i += workers) {
      const Check outcome = check(i);
      if (outcome.failed()) return report(i, outcome);
    }
  }
};

/// If `watch` has seen a failure, checks again to report the first. The launch is small, since it
/// nearly always has nothing to do.
template <class Checker>
void explain(DeviceEngine& engine, DeviceWatch watch, const Checker& check) {
  const Index workers = divide_up(engine.concurrency(), 16);
  launch_workers(engine, "explain", workers,
                 ExplainWorker<Checker>{watch, engine.reporter(), workers, check});
}

template <class T, class Value>
struct TabulateWorker {
  Tiling tiling;
  T* out;
  Value value;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Tiling::Part part = tiling.part(worker);
    const Index first = part.first + part.lane;
    if (part.size == tile_items) {
      T values[thread_items];
      SERRATE_UNROLL
      for (Index k = 0; k < thread_items; ++k) {
        values[k] = static_cast<T>(value(first + k * team_threads));
      }
      SERRATE_UNROLL
      for (Index k = 0; k < thread_items; ++k) out[first + k * team_threads] = values[k];
      return;
    }
    SERRATE_NO_UNROLL
    for (Index i = first; i < part.first + part.size; i += team_threads) {
      out[i] = static_cast<T>(value(i));
    }
  }
};

template <class T, class Value>
void tabulate(DeviceEngine& engine, Out<T> out, Index count, Value value) {
  count = within(count, out);
  if (count == 0) return;
  const Tiling tiling(engine, count);
  launch_workers(engine, "tabulate", tiling.workers(),
                 TabulateWorker<T, Value>{tiling, out.data(), value});
}

/// Finds a cell's row by Granlund and Montgomery's multiplication, which is exact below 2^63.
template <class Visit>
class GridCell {
  using Wide = __uint128_t;

 public:
  GridCell(Index columns, const Visit& visit)
      : columns_(columns),
        shift_(std::bit_width(static_cast<std::uint64_t>(columns - 1))),
        factor_(static_cast<std::uint64_t>(((Wide{1} << (63 + shift_)) - 1) / columns + 1)),
        visit_(visit) {}

  SERRATE_FUNCTION void operator()(Index cell) const {
    const Wide product = Wide{2 * static_cast<std::uint64_t>(cell)} * factor_;
    const auto row = static_cast<Index>(static_cast<std::uint64_t>(product >> 64U) >> shift_);
    visit_(cell, row, cell - row * columns_);
  }

 private:
  Index columns_;
  std::uint64_t shift_;
  std::uint64_t factor_;
  Visit visit_;
};

template <class Visit>
void grid_map(DeviceEngine& engine, Index cells, Index columns, Visit visit) {
  if (columns > 0) map(engine, cells, GridCell<Visit>(columns, visit));
}

template <class Checker>
void checked_grid_map(DeviceEngine& engine, Index cells, Index columns, Checker check) {
  if (columns <= 0) return;
  const DeviceWatch watch = engine.watch();
  const WatchedVisit<DeviceWatch, Checker> visit{watch, check};
  map(engine, cells, GridCell(columns, visit), wide_thread_items);
  explain(engine, watch, CheckOfCell<Checker>{columns, check});
}

}  // namespace serrate::detail
