#include <serrate/harness/fuzz.hpp>

#include <algorithm>

#include <serrate/files/output.hpp>
#include <serrate/harness/cases.hpp>
#include <serrate/harness/comparison.hpp>
#include <serrate/harness/draws.hpp>
#include <serrate/harness/edges.hpp>
#include <serrate/harness/trials.hpp>

namespace serrate::detail::harness {
namespace {

/// What the reference's status says against the generator or the catalog line.
std::optional<std::string> broken_rule(const Trial& trial, const Status& status) {
  const std::vector<Error>& listed = trial.kernel->errors;
  if (status.ok()) return std::nullopt;
  if (trial.recipe.faults == 0) return "the reference fails on valid input: " + to_string(status);
  if (std::find(listed.begin(), listed.end(), status.error) != listed.end()) return std::nullopt;
  return "the reference returns an error that the catalog does not list: " + to_string(status);
}

/// Each edge length as one list and in another shape, and the two large sizes.
std::vector<Trial> edge_trials(const Kernel& kernel, Random random) {
  std::vector<Trial> all;
  Integers sizes = edge_lengths();
  sizes.push_back(100'001);
  for (const Index size : sizes) {
    all.push_back(trial_of_size(kernel, size, random));
    all.back().recipe.shape = Shape::one;
    all.push_back(trial_of_size(kernel, size, random));
    if (!kernel.errors.empty()) all.back().recipe.faults = static_cast<int>(random.below(3));
  }
  all.push_back(trial_of_size(kernel, 1'000'001, random));
  return all;
}

/// The first of a kernel's files that has this very text, or else the first name that is free.
std::filesystem::path place_for(const std::string& text, const std::filesystem::path& stem) {
  for (int number = 1;; ++number) {
    std::filesystem::path path = stem;
    path += (number == 1 ? "" : "-" + std::to_string(number)) + ".json";
    if (!exists(symlink_status(path))) return path;
    if (is_regular_file(path) && file_size(path) == text.size() && read_file(path) == text) {
      return path;
    }
  }
}

void save(const Counterexample& found, const std::filesystem::path& folder, FuzzReport& report) {
  try {
    const std::string text = format_case(found.trial.call(), to_string(found.trial));
    std::filesystem::create_directories(folder);
    const std::filesystem::path path = place_for(text, folder / found.trial.kernel->name);
    if (!exists(path)) files::Target(path).write(text);
    report.saved = path;
  } catch (const std::exception& error) {
    report.failure += std::string("; not saved: ") + error.what();
  }
}

}  // namespace

bool is_name_of_failure(const std::filesystem::path& name, const Kernel& kernel) {
  const std::string stem = name.stem();
  const std::size_t last = stem.find_last_not_of("0123456789");
  return name.extension() == ".json" &&
         (stem == kernel.name || stem.substr(0, last + 1) == kernel.name + "-");
}

FuzzReport fuzz(const Kernel& kernel, Space& space, const FuzzOptions& options) {
  FuzzReport report;
  report.unreached = kernel.errors;
  Space reference("reference");
  const auto verdict = [&](const Trial& trial) {
    const Call call = trial.call();
    const Result expected = reference.run(call, trial.mode);
    if (auto problem = broken_rule(trial, expected.status)) return problem;
    std::erase(report.unreached, expected.status.error);
    return difference(call, expected, space.run(call, trial.mode));
  };
  const auto count_trial = [&] {
    ++report.cases;
    if (options.progress) options.progress(report.cases);
  };
  const Search search{verdict, count_trial};

  const std::uint64_t seed = seed_for(kernel, options.seed);
  std::optional<Counterexample> found = search.among_drawn(kernel, seed, options.cases);
  if (options.edges) {
    for (const Trial& trial : edge_trials(kernel, Random(~seed))) {
      if (!found) found = search.from(trial);
    }
  }
  if (!found) return report;
  report.failure = found->problem + " (" + to_string(found->trial) + ")";
  if (!options.save_to.empty()) save(*found, options.save_to, report);
  return report;
}

}  // namespace serrate::detail::harness
