// scan(engine, over(...), value, Operator, emit, outputs...)
//
// Calls `emit(i, before)` with the combination of the values before `i`, for every `i` up to and
// including the count, so that the last call has the total. What `emit` returns is stored at slot
// `i` of the outputs, as in a map. One output in place of `emit` gets `before` itself. The operator
// need not commute; see common/operators.hpp.
//
// `value(i, items...)` may run more than once, but never after `emit` for the same `i`, so a scan
// may overwrite its input. It may be checked; then `emit` runs for failing items too, and `value`
// may run again after it.
//
//   // Starts [0, 5] and stops [2, 9] give offsets = [0, 2, 6].
//   const auto size = SERRATE_LAMBDA(Index /*i*/, ListBounds list) { return list.size; };
//   scan(engine, over(Lists(starts, stops, 2)), size, Add{}, offsets);
//
// Cost: one pass on CUDA and on one host thread. Elsewhere the sources are read twice.
#pragma once

#include <serrate/kernels/primitives/common/operators.hpp>
#include <serrate/kernels/primitives/map.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/scan.hpp>
#else
#include <serrate/kernels/primitives/host/scan.hpp>
#endif

namespace serrate::detail {

struct TotalBefore {
  template <class State>
  SERRATE_FUNCTION State operator()(Index /*i*/, State before) const {
    return before;
  }
};

template <class Engine, class Domain, class Value, class Operator, class Emit, class... Spans>
void scan(Engine& engine, const Domain& domain, const Value& value, Operator /*operation*/,
          const Emit& emit, const Spans&... spans) {
  const ScratchScope scope(engine);
  with_checks(engine, Applied<Domain, Value>{domain, value}, [&](const auto& values) {
    run_scan<Operator>(engine, domain.size(), values, emit, outputs_of(spans...));
  });
}

template <class Engine, class Domain, class Value, class Operator, class T>
void scan(Engine& engine, const Domain& domain, const Value& value, Operator operation,
          const Out<T>& totals) {
  scan(engine, domain, value, operation, TotalBefore{}, totals);
}

/// The offsets, in scratch and from 0, of lists of these sizes.
template <class Engine, class Domain, class Size>
In<Index> running_offsets(Engine& engine, const Domain& domain, const Size& size) {
  const Out<Index> offsets = engine.template scratch<Index>(domain.size() + 1);
  scan(engine, domain, size, Add{}, offsets);
  return offsets;
}

}  // namespace serrate::detail
