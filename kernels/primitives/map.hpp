// map(engine, domain, function, outputs...)
//
// Calls `function` for each element of a domain, and stores what it returns.
//
//   Domain                         The function gets
//   over(count)                    (i)
//   over(a, b, ...)                (i, a[i], b[i], ...); common/sources.hpp has the sources
//   Grid(over(...), columns)       (row, column, a[row], ...), for cell `row * columns + column`
//   Pieces(count, grain)           (Range), for pieces that together are `[0, count)`; no outputs
//
// With one output it returns a value, with several `together(values...)`, and with none nothing.
// `checked(values, check)`, or a `Check` alone, makes the map checked; a failing slot is not
// written.
//
//   // Starts [0, 5] and stops [2, 9] give last = [1, 8].
//   const auto last_of = SERRATE_LAMBDA(Index /*i*/, ListBounds list) { return list.stop - 1; };
//   map(engine, over(Lists(starts, stops, 2)), last_of, last);
//
// Cost: one pass, at the speed of memory if the function reads its inputs as sources. The host
// then prefetches them, and a GPU loads and stores bytes 16 at a time.
#pragma once

#include <serrate/kernels/primitives/common/sources.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/map.hpp>
#else
#include <serrate/kernels/primitives/host/map.hpp>
#endif

namespace serrate::detail {

template <class Engine, class Domain, class Function, class... Spans>
void map(Engine& engine, const Domain& domain, const Function& function, const Spans&... spans) {
  using Values = Applied<Domain, Function>;
  const auto outputs = outputs_of(spans...);
  // An error of the contract wins over a short output, so a checked map goes on beyond it.
  const Index room = within(domain.size(), spans...);
  const Index count = is_checked<ValueOf<Values>> ? domain.size() : room;
  if (count > 0) run_map(engine, count, Values{domain, function}, outputs);
}

template <class Engine, class Count, class Function>
void map(Engine& engine, const Pieces<Count>& pieces, const Function& function) {
  if (pieces.most > 0) run_pieces(engine, pieces, function);
}

template <class Action>
struct IgnoringIndex {
  Action action;

  SERRATE_FUNCTION auto operator()(Index /*i*/) const { return action(); }
};

/// Runs `action()` once, where the engine's memory is. It may return a `Check`.
template <class Engine, class Action>
void once(Engine& engine, const Action& action) {
  map(engine, over(1), IgnoringIndex<Action>{action});
}

}  // namespace serrate::detail
