// Checked forms of reduce, grid map and expand. As in `checked_scan`, the launch notes only where
// the first failure is, and `explain` then works out its details.
#pragma once

#include <serrate/kernels/primitives/derived.hpp>

namespace serrate::detail {

template <class Engine, class Operator, class Inspect, class Finish>
void checked_reduce(Engine& engine, Index count, Operator operation, Inspect inspect,
                    Finish finish) {
  const auto watch = engine.watch();
  reduce(engine, count, operation, Watched<decltype(watch), Inspect>{watch, inspect}, finish);
  explain(engine, watch, CheckOf<Inspect>{inspect});
}

/// Shows the outcome for a cell of a grid, or for an item of a list, to the engine's watch.
template <class Watch, class Checker>
struct WatchedVisit {
  Watch watch;
  Checker check;

  SERRATE_FUNCTION void operator()(Index cell, Index row, Index column) const {
    watch(cell, check(cell, row, column));
  }
  SERRATE_FUNCTION void operator()(Place item) const { watch(item.slot, check(item)); }
};

template <class Checker>
struct CheckOfCell {
  Index columns;
  Checker check;

  SERRATE_FUNCTION Check operator()(Index cell) const {
    return check(cell, cell / columns, cell % columns);
  }
};

template <class Engine, class Checker>
void checked_grid_map(Engine& engine, Index cells, Index columns, Checker check) {
  const auto watch = engine.watch();
  grid_map(engine, cells, columns, WatchedVisit<decltype(watch), Checker>{watch, check});
  explain(engine, watch, CheckOfCell<Checker>{columns, check});
}

template <class Offset, class Checker>
struct CheckOfSlot {
  In<Offset> offsets;
  Index lists;
  Checker check;

  SERRATE_FUNCTION Check operator()(Index slot) const {
    const Index position = wrapping_add(offsets[0], slot);
    const Index list = first_where(lists - 1, [&](Index k) { return offsets[k + 1] > position; });
    return check(Place{list, wrapping_subtract(position, offsets[list]), position, slot});
  }
};

template <class Engine, class Offset, class Checker>
void checked_expand(Engine& engine, In<Offset> offsets, Index lists, Index capacity,
                    Checker check) {
  const auto watch = engine.watch();
  expand(engine, offsets, lists, capacity, WatchedVisit<decltype(watch), Checker>{watch, check});
  explain(engine, watch,
          CheckOfSlot<Offset, Checker>{offsets, lists_within(lists, offsets), check});
}

}  // namespace serrate::detail
