// From the graph to plans, and from their results back into the graph.
#pragma once

#include <vector>

#include <serrate/plans/passes/passes.hpp>

namespace serrate::detail::plans {

struct Request {
  std::vector<ColumnPtr> wanted;  ///< Columns whose values are wanted.
  std::vector<ColumnPtr> placed;  ///< Domains that are to take inputs.
  std::vector<ColumnPtr> checks;  ///< Steps that must run, and domains whose lengths are wanted.

  /// Whether a run keeps the columns on its way that something outside the plan still refers to.
  bool keeps = false;
};

/// The inputs that the request reads and that have no values yet.
std::vector<ColumnPtr> unloaded_inputs(const Request& request);

/// Selections by those of its stored masks whose flags no run has counted. Passes go by the counts.
std::vector<ColumnPtr> uncounted_cuts(const Request& request);

/// One plan for each root. Steps that nothing reads are left out, and stored ones become inputs.
std::vector<Plan> make_plans(const Request& request, const Passes& passes);

struct Results {
  std::vector<std::optional<Buffer>> values;  ///< For each output.
  std::vector<Index> lengths;                 ///< For each step that is a domain.
  std::vector<Index> origins;
};

/// Gives the graph what a run of the plan has found, and lets go of the steps that led there.
void store(const Plan& plan, Results results);

}  // namespace serrate::detail::plans
