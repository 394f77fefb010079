#include "choices.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include <serrate/harness/names.hpp>

#include "benchmarks/supply.hpp"

namespace serrate::detail::command {

Kernels choose_kernels(const Names& patterns) {
  const auto matches = [](const std::string& pattern, const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  };
  Names names;
  Kernels chosen;
  for (const catalog::Kernel& kernel : catalog::kernels()) {
    names.push_back(kernel.name);
    const auto names_it = [&](const std::string& pattern) { return matches(pattern, kernel.name); };
    if (patterns.empty() || std::ranges::any_of(patterns, names_it)) chosen.push_back(&kernel);
  }
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(names, [&](const auto& name) { return matches(pattern, name); })) {
      throw std::invalid_argument(harness::unknown("kernel", pattern, names));
    }
  }
  return chosen;
}

Names choose(const std::string& what, const Names& wanted, const Names& choices,
             const Names& by_default) {
  if (wanted.empty()) return by_default;
  for (const std::string& name : wanted) {
    if (std::ranges::count(choices, name) != 0) continue;
    std::string message = harness::unknown(what, name, choices) + " (this build has";
    for (const std::string& choice : choices) {
      message += (&choice == &choices.front() ? " " : ", ") + choice;
    }
    throw std::invalid_argument(message + ")");
  }
  Names chosen = choices;
  std::erase_if(chosen, [&](const auto& name) { return std::ranges::count(wanted, name) == 0; });
  return chosen;
}

std::vector<benchmarks::Configuration> choose_configurations(const Options& options) {
  const std::set<Index> sizes(options.sizes.begin(), options.sizes.end());
  // An int64 input and output, each generated and staged.
  constexpr Index least_bytes_per_item = 32;
  if (*sizes.rbegin() > benchmarks::host_memory() / least_bytes_per_item) {
    throw std::invalid_argument("--size " + std::to_string(*sizes.rbegin()) +
                                " needs more than this machine's " +
                                std::to_string(benchmarks::host_memory() >> 30) + " GiB of memory");
  }
  Kernels kernels = choose_kernels(options.kernels);
  if (!options.without.empty()) {
    for (const auto* unwanted : choose_kernels(options.without)) std::erase(kernels, unwanted);
  }
  const Names both = {"usual", "best"};
  const Names inputs = choose("kind of inputs", options.inputs, both, both);
  auto configurations =
      benchmarks::plan({kernels,
                        {sizes.begin(), sizes.end()},
                        choose("shape", options.shapes, benchmarks::shape_names(), {}),
                        options.all_types,
                        inputs.front() == "usual",
                        inputs.back() == "best"});
  if (configurations.empty()) {
    throw std::invalid_argument("no chosen kernel has a benchmark of a chosen shape and inputs");
  }
  return configurations;
}

}  // namespace serrate::detail::command
