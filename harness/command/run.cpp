#include <algorithm>
#include <filesystem>
#include <map>
#include <stdexcept>

#include <serrate/harness/names.hpp>

#include "choices.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace serrate::detail::command {
namespace {

namespace fs = std::filesystem;

/// All files are read before any runs, so that a bad one is reported at once.
std::map<std::string, harness::CaseFile> read_all(const Options& options) {
  const Kernels kernels = choose_kernels(options.kernels);
  std::map<std::string, harness::CaseFile> files;
  const auto read = [&](const fs::path& path) {
    harness::CaseFile file = harness::read_cases(path);
    if (std::ranges::count(kernels, file.kernel) != 0) files[path.string()] = std::move(file);
  };
  for (const std::string& path : options.files) {
    if (!fs::is_directory(path)) {
      read(path);
      continue;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      // `Output` has seen that it holds no cases, but the results of an earlier run.
      std::error_code absent;
      const bool is_output = fs::equivalent(entry.path(), options.json, absent);
      if (entry.path().extension() == ".json" && !is_output) read(entry.path());
    }
  }
  return files;
}

}  // namespace

int run(const Options& options) {
  const Names all_spaces = harness::space_names();
  const Names spaces = choose("space", options.spaces, all_spaces, all_spaces);
  Output output(options.json, run_file, {options.files.begin(), options.files.end()});
  const auto files = read_all(options);
  Index cases = 0;
  for (const auto& [path, file] : files) cases += harness::count_of(file.cases);
  if (cases == 0) throw std::invalid_argument("those paths have no case of the chosen kernels");

  const harness::Runtime runtime(options.threads);
  Progress progress(cases * harness::count_of(spaces));
  std::vector<CaseOutcome> outcomes;
  int status = success;
  for (const std::string& name : spaces) {
    harness::Space space(name);
    Index runs = 0;
    Index failed = 0;
    for (const auto& [path, file] : files) {
      for (const harness::Case& test : file.cases) {
        progress.show(harness::count_of(outcomes), file.kernel->name + " on " + name);
        const harness::CaseReport report = run_case(test, space);
        outcomes.push_back({path, file.kernel->name, test.name, name, report});
        runs += report.runs;
        if (report.failures.empty()) continue;
        ++failed;
        status = failure;
        progress.clear();
        output.text() << "FAILED on " << name << ": " << path << ", "
                      << harness::in_quotes(test.name) << '\n';
        for (const std::string& text : report.failures) output.text() << "  " << text << '\n';
      }
    }
    progress.clear();
    output.text() << name << ": " << cases - failed << " of " << cases << " cases passed, in "
                  << runs << " runs" << '\n'
                  << std::flush;
  }
  output.write(outcomes);
  return status;
}

}  // namespace serrate::detail::command
