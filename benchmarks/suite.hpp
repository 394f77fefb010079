// Times the kernels of the catalog on generated inputs.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "peer.hpp"
#include "plan.hpp"
#include "results.hpp"

namespace serrate::detail::benchmarks {

struct SuiteOptions {
  std::vector<std::string> spaces;
  std::vector<std::string> forms;  ///< "tuned" or "portable".
  std::uint64_t seed;
  int repetitions;
  bool reference;    ///< Time the reference as a rival.
  bool cub;          ///< Time CUB as a rival on "cuda".
  const Peer* peer;  ///< Null for none.
  int cap_seconds;   ///< For one call of a rival.
};

/// Measures each configuration on each space in each form. A call that fails gives a measurement
/// with an error. `progress` gets the results so far and the number of configurations done.
/// Needs a `harness::Runtime`.
Results run_suite(const std::vector<Configuration>& configurations, const SuiteOptions& options,
                  const std::function<void(const Results&, std::size_t)>& progress);

}  // namespace serrate::detail::benchmarks
