// Which benchmarks there are.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/harness/generator.hpp>

#include "results.hpp"

namespace serrate::detail::benchmarks {

/// One generated input of one specialisation.
struct Configuration {
  const catalog::Kernel* kernel;
  const catalog::Specialisation* specialisation;
  harness::Scenario scenario;
  Index size;

  [[nodiscard]] std::string shape() const;

  /// The types that tell the kernel's specialisations apart, such as "int64 float32".
  [[nodiscard]] std::string types() const;

  /// A row that says which benchmark this is, and no more.
  [[nodiscard]] Measurement unmeasured() const;

  [[nodiscard]] harness::Call generate(std::uint64_t seed) const {
    return harness::generate(*kernel, *specialisation, scenario.recipe(seed, size));
  }
};

struct Selection {
  std::vector<const catalog::Kernel*> kernels;
  std::vector<Index> sizes;
  std::vector<std::string> shapes;  ///< Of `shape_names()`; empty for all.

  /// Every specialisation, and not only those with int64 offsets and float32 or float64 items.
  bool all_types = false;

  bool usual_cases = true;
  bool best_cases = true;  ///< See `harness::BestCase`.
};

/// The shapes of lists, and "flat" for kernels without lists.
std::vector<std::string> shape_names();

std::vector<Configuration> plan(const Selection& selection);

}  // namespace serrate::detail::benchmarks
