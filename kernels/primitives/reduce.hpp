// reduce(engine, over(...), value, Operator, finish)
//
// Combines `value(i, items...)` for all `i`, and calls `finish(total)` once, also if there is no
// `i`. An output in place of `finish` gets the total in its first slot. The operator must commute;
// see common/operators.hpp. `value` runs once for each `i`, and may be checked.
//
//   // Starts [0, 5] and stops [2, 9] give total = [6].
//   const auto size = SERRATE_LAMBDA(Index /*i*/, ListBounds list) { return list.size; };
//   reduce(engine, over(Lists(starts, stops, 2)), size, Add{}, total);
//
// Cost: one pass over the sources. The total stays where the engine's memory is.
#pragma once

#include <serrate/kernels/primitives/common/operators.hpp>
#include <serrate/kernels/primitives/map.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/reduce.hpp>
#else
#include <serrate/kernels/primitives/host/scan.hpp>
#endif

namespace serrate::detail {

template <class T>
struct StoreTotal {
  Out<T> out;

  template <class State>
  SERRATE_FUNCTION void operator()(State total) const {
    out.store(0, total);
  }
};

template <class Engine, class Domain, class Value, class Operator, class Finish>
void reduce(Engine& engine, const Domain& domain, const Value& value, Operator /*operation*/,
            const Finish& finish) {
  const ScratchScope scope(engine);
  with_checks(engine, Applied<Domain, Value>{domain, value}, [&](const auto& values) {
    run_reduce<Operator>(engine, domain.size(), values, finish);
  });
}

template <class Engine, class Domain, class Value, class Operator, class T>
void reduce(Engine& engine, const Domain& domain, const Value& value, Operator operation,
            const Out<T>& total) {
  reduce(engine, domain, value, operation, StoreTotal<T>{total});
}

}  // namespace serrate::detail
