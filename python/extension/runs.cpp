#include "runs.hpp"

#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <new>
#include <tuple>
#include <utility>

#include <serrate/plans/passes/passes.hpp>
#include <serrate/plans/run/run.hpp>

#include "numpy_loops.hpp"

namespace serrate::detail::python {
namespace {

using Columns = std::vector<plans::ColumnPtr>;

/// The switches of the passes, and the most rows of a morsel or 0.
using Settings = std::tuple<double, bool, bool, bool, bool, Index>;

plans::Allocate allocator(const Space& space, nb::handle new_bytes) {
  return [&space, new_bytes](std::size_t bytes) {
    plans::Buffer buffer;
    with_gil([&] {
      try {
        const nb::object array = new_bytes(bytes);
        buffer = {kept_alive(array), static_cast<std::byte*>(space.array_of(array).value().data)};
      } catch (const nb::python_error& error) {
        if (error.matches(PyExc_MemoryError)) throw std::bad_alloc();
        throw;
      }
    });
    return buffer;
  };
}

plans::Progress run_to_the_end(std::optional<plans::Run>& run, const plans::Plan& plan,
                               const plans::Place& place) {
  for (;;) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    const WithoutGil released;
    if (!run) run.emplace(plan, place);
    if (const plans::Progress progress = run->advance(); progress != plans::Progress::under_way)
      return progress;
  }
}

/// Runs a plan again without its spare outputs if they are too many, and without speculative
/// arithmetic if that raises an exception, which the caller might not have met. Returns its steps.
std::size_t run_and_store(plans::Plan recorded, plans::Passes passes, const plans::Place& place,
                          nb::list& raised) {
  for (;;) {
    plans::Plan plan = recorded;
    plans::optimise(plan, passes);
    std::optional<plans::Run> run;
    if (run_to_the_end(run, plan, place) == plans::Progress::spares_too_costly) {
      plans::drop_spares(recorded);
      continue;
    }
    const std::vector<plans::Raised> all = run->raised();
    if (std::ranges::any_of(all, &plans::Raised::is_speculative)) {
      passes.hoist = false;
      continue;
    }
    for (const plans::Raised& one : all)
      raised.append(nb::make_tuple(one.function, one.exceptions));
    plans::store(plan, run->take_results());
    return plan.steps.size();
  }
}

}  // namespace

void bind_runs(Module& module, Space& space) {
  module.def("run_plans", [&space](Columns wanted, Columns placed, Columns checks, bool keeps,
                                   const Settings& settings, nb::handle new_bytes,
                                   std::size_t input_bytes) {
    const auto [narrow, compose, sink, hoist, compact, morsel_rows] = settings;
    const plans::Passes passes{narrow, compose, sink, hoist, compact};
    auto all =
        plans::make_plans({std::move(wanted), std::move(placed), std::move(checks), keeps}, passes);
    nb::list raised;
    nb::object failure = nb::none();
    std::size_t steps = 0;
    try {
      space.lend_place({allocator(space, new_bytes), input_bytes},
                       [&, rows = morsel_rows](plans::Place& place) {
                         if (rows > 0) place.limits.most_rows = rows;
                         for (plans::Plan& plan : all) {
                           steps += run_and_store(std::move(plan), passes, place, raised);
                         }
                       });
    } catch (const plans::Failure& failed) {
      if (failed.status.error == Error::out_of_memory) throw std::bad_alloc();
      failure = nb::cast(failed.status.ok() ? "a function has failed" : to_string(failed.status));
    }
    return nb::make_tuple(failure, raised, steps);
  });
}

}  // namespace serrate::detail::python
