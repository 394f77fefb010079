// From names on the command line to what they mean. A wrong one throws std::invalid_argument.
#pragma once

#include <string>
#include <vector>

#include <serrate/catalog/catalog.hpp>

#include "benchmarks/plan.hpp"
#include "commands.hpp"

namespace serrate::detail::command {

using Names = std::vector<std::string>;
using Kernels = std::vector<const catalog::Kernel*>;

/// The kernels that match any name or glob, in the catalog's order; all if there is none.
Kernels choose_kernels(const Names& patterns);

/// The `choices` that are `wanted`, each once, or `by_default` if none is. `what` is "space".
Names choose(const std::string& what, const Names& wanted, const Names& choices,
             const Names& by_default);

/// The benchmarks that the options select; at least one.
std::vector<benchmarks::Configuration> choose_configurations(const Options& options);

}  // namespace serrate::detail::command
