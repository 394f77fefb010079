#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <set>
#include <stdexcept>

#include <serrate/harness/space.hpp>

#include "benchmarks/report.hpp"
#include "benchmarks/suite.hpp"
#include "benchmarks/supply.hpp"
#include "choices.hpp"
#include "commands.hpp"
#include "progress.hpp"

namespace serrate::detail::command {
namespace {

using benchmarks::Configuration;
using benchmarks::Results;

std::vector<Configuration> choose_configurations(const Options& options) {
  const std::set<Index> sizes(options.sizes.begin(), options.sizes.end());
  // An int64 input and output, each generated and staged.
  constexpr Index least_bytes_per_item = 32;
  if (*sizes.rbegin() > benchmarks::host_memory() / least_bytes_per_item) {
    throw std::invalid_argument("--size " + std::to_string(*sizes.rbegin()) +
                                " needs more than this machine's " +
                                std::to_string(benchmarks::host_memory() >> 30) + " GiB of memory");
  }
  auto configurations =
      benchmarks::plan({choose_kernels(options.kernels),
                        {sizes.begin(), sizes.end()},
                        choose("shape", options.shapes, benchmarks::shape_names(), {}),
                        options.all_types});
  if (configurations.empty()) {
    throw std::invalid_argument("no chosen kernel has a benchmark of a chosen shape");
  }
  return configurations;
}

}  // namespace

int bench(const Options& options) {
  const std::vector<Configuration> configurations = choose_configurations(options);
  std::optional<benchmarks::Peer> peer;
  if (!options.peer.empty()) peer.emplace(options.peer);
  const Names spaces = harness::space_names();
  const benchmarks::SuiteOptions wanted{choose("space", options.spaces, spaces, {spaces.back()}),
                                        choose("form", options.forms, {"tuned", "portable"}, {}),
                                        options.seed,
                                        options.repetitions,
                                        options.reference,
                                        peer ? &*peer : nullptr,
                                        options.cap};

  const harness::Runtime runtime(options.threads);
  Progress progress(harness::count_of(configurations));
  const bool to_file = !options.json.empty() && options.json != "-";
  std::chrono::steady_clock::time_point save_due;
  const auto on_progress = [&](const Results& so_far, std::size_t done) {
    if (done == configurations.size()) return;
    const Configuration& next = configurations[done];
    progress.show(static_cast<Index>(done), next.kernel->name + ", " + next.shape());
    const auto now = std::chrono::steady_clock::now();
    if (!to_file || now < save_due) return;
    write_results(so_far, options.json);
    save_due = now + std::chrono::seconds(2);
  };
  const Results results = run_suite(configurations, wanted, on_progress);
  progress.clear();

  if (to_file) write_results(results, options.json);
  if (options.json == "-") {
    write_results(results, std::cout);
  } else {
    print_report(std::cout, results);
  }
  const auto failed = [](const benchmarks::Measurement& row) { return !row.error.empty(); };
  return std::ranges::any_of(results.measurements, failed) ? failure : success;
}

int report(const Options& options) {
  const Results results = benchmarks::read_results(options.results);
  if (options.baseline.empty()) {
    print_report(std::cout, results);
  } else {
    print_comparison(std::cout, results, benchmarks::read_results(options.baseline));
  }
  return success;
}

}  // namespace serrate::detail::command
