// The order in which a morsel takes the steps of a plan.
#pragma once

#include <memory>
#include <vector>

#include <serrate/plans/plan.hpp>
#include <serrate/plans/run/chain_compiler.hpp>

namespace serrate::detail::plans {

/// One step, or several that run as a chain.
struct Stage {
  std::vector<int> steps;
  std::unique_ptr<CompiledChain> chain{};
  std::vector<int> freed{};  ///< The steps whose values no later stage reads.
};

/// A stage for each step, in the plan's order, which follows one result at a time and so finds its
/// operands in the cache.
std::vector<Stage> stages_by_steps(const Plan& plan);

/// Each step runs as late as it can, and neighbours in one domain run as a chain.
std::vector<Stage> stages_by_chains(const Plan& plan);

}  // namespace serrate::detail::plans
