// The maps have one form: plain Kokkos is at the memory limit.
#pragma once

#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/device/launch.hpp>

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
void map(DeviceEngine& engine, Index count, Visit visit) {
  if (count <= 0) return;
  const Tiling tiling(engine, count);
  launch_workers(engine, "map", tiling.workers(), MapWorker<Visit>{tiling, visit});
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
  const Tiling tiling(engine, count);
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

/// Finds a cell's row without a division. The estimate is within one of it below 2^52 cells.
template <class Visit>
struct GridCell {
  Index columns;
  double reciprocal;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index cell) const {
    const auto estimate = static_cast<Index>(static_cast<double>(cell) * reciprocal);
    const Index rest = cell - estimate * columns;
    const Index step = rest < 0 ? -1 : (rest >= columns ? 1 : 0);
    const Index column = rest < 0 ? rest + columns : (rest >= columns ? rest - columns : rest);
    visit(cell, estimate + step, column);
  }
};

template <class Visit>
void grid_map(DeviceEngine& engine, Index cells, Index columns, Visit visit) {
  if (columns <= 0) return;
  map(engine, cells, GridCell<Visit>{columns, 1.0 / static_cast<double>(columns), visit});
}

}  // namespace serrate::detail
