#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <stdexcept>

#include <serrate/files/output.hpp>
#include <serrate/harness/space.hpp>

#include "benchmarks/merge.hpp"
#include "benchmarks/report.hpp"
#include "benchmarks/suite.hpp"
#include "choices.hpp"
#include "commands.hpp"
#include "progress.hpp"

namespace serrate::detail::command {
namespace {

using benchmarks::Configuration;
using benchmarks::Results;

std::vector<Configuration> choose_share(const Options& options) {
  const std::vector<Configuration> all = choose_configurations(options);
  if (options.share > options.shares || options.shares > harness::count_of(all)) {
    throw std::invalid_argument("there is no share " + std::to_string(options.share) + " of " +
                                std::to_string(options.shares) + " in " +
                                std::to_string(all.size()) + " rows");
  }
  std::vector<Configuration> share;
  for (Index k = options.share - 1; k < harness::count_of(all); k += options.shares) {
    share.push_back(all[k]);
  }
  return share;
}

bool writes_file(const Options& options) { return !options.json.empty() && options.json != "-"; }

}  // namespace

int bench(const Options& options) {
  const std::vector<Configuration> configurations = choose_share(options);
  const bool to_file = writes_file(options);
  if (to_file) check_json_output(options.json, benchmarks::results_file, {options.peer});
  std::optional<benchmarks::Peer> peer;
  if (!options.peer.empty()) peer.emplace(options.peer);
  const Names spaces = harness::space_names();
  const benchmarks::SuiteOptions wanted{choose("space", options.spaces, spaces, {spaces.back()}),
                                        choose("form", options.forms, {"tuned", "portable"}, {}),
                                        options.seed,
                                        options.repetitions,
                                        options.reference,
                                        options.cub,
                                        peer ? &*peer : nullptr,
                                        options.cap};
  if (options.cub && std::ranges::count(wanted.spaces, "cuda") == 0) {
    throw std::invalid_argument("--cub needs the space cuda");
  }

  const harness::Runtime runtime(options.threads);
  Progress progress(harness::count_of(configurations));
  // A pipe would get each state after the last.
  const bool saves_midway = to_file && files::Target(options.json).is_replaced();
  std::chrono::steady_clock::time_point save_due;
  const auto on_progress = [&](const Results& so_far, std::size_t done) {
    if (done == configurations.size()) return;
    const Configuration& next = configurations[done];
    progress.show(static_cast<Index>(done), next.kernel->name + ", " + next.shape());
    const auto now = std::chrono::steady_clock::now();
    if (!saves_midway || so_far.measurements.empty() || now < save_due) return;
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
  if (writes_file(options)) {
    std::vector<std::filesystem::path> inputs(options.files.begin(), options.files.end());
    inputs.emplace_back(options.baseline);
    // In `report --json *.json` the shell has made an output of what was meant as an input.
    const auto& kind =
        options.json_before_files ? benchmarks::merged_file : benchmarks::results_file;
    check_json_output(options.json, kind, inputs);
  }
  std::vector<Results> parts;
  parts.reserve(options.files.size());
  for (const std::string& file : options.files) parts.push_back(benchmarks::read_results(file));
  Results results = merge(parts);
  results.merged = true;
  if (writes_file(options)) write_results(results, options.json);
  if (options.json == "-") {
    write_results(results, std::cout);
  } else if (options.growth) {
    print_growth(std::cout, results);
  } else if (options.baseline.empty()) {
    print_report(std::cout, results);
  } else {
    print_comparison(std::cout, results, benchmarks::read_results(options.baseline));
  }
  return success;
}

}  // namespace serrate::detail::command
