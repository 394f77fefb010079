#include <algorithm>
#include <stdexcept>

#include <serrate/files/output.hpp>
#include <serrate/harness/fuzz.hpp>

#include "choices.hpp"
#include "commands.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace serrate::detail::command {
namespace {

void print_findings(std::ostream& out, const FuzzOutcome& outcome) {
  const auto& [kernel, space, report] = outcome;
  if (!report.failure.empty()) {
    out << "FAILED on " << space << ": " << kernel << "\n  " << report.failure << '\n';
    if (!report.saved.empty()) out << "  saved as " << report.saved.string() << '\n';
  } else {
    for (const Error error : report.unreached) {
      out << "note: no case of " << kernel << " reached \"" << message(error) << "\"\n";
    }
  }
  out.flush();
}

/// Refuses a folder of failing cases that cannot be one, and JSON that may land on such a case.
void check_folder(const Options& options, const Kernels& kernels) {
  namespace fs = std::filesystem;
  if (options.save.empty() || options.hostile) return;
  const fs::path folder = fs::weakly_canonical(fs::absolute(options.save) / "case").parent_path();
  if (exists(folder) && !is_directory(folder)) {
    throw std::invalid_argument("--save " + options.save + " is not a folder");
  }
  if (options.json.empty() || options.json == "-") return;
  const fs::path json = files::Target(options.json).path();
  const auto may_take_it = [&](const catalog::Kernel* kernel) {
    return harness::is_name_of_failure(json.filename(), *kernel);
  };
  if (json == folder ||
      (json.parent_path() == folder && std::ranges::any_of(kernels, may_take_it))) {
    throw std::invalid_argument(options.json + " is where a failing case may be saved");
  }
}

}  // namespace

int fuzz(const Options& options) {
  const Kernels kernels = choose_kernels(options.kernels);
  Names parallel_spaces = harness::space_names();
  std::erase(parallel_spaces, "reference");
  const Names spaces = choose("space", options.spaces, harness::space_names(), parallel_spaces);
  if (spaces.front() == "reference" && !options.hostile) {
    throw std::invalid_argument("--space reference would be compared with itself");
  }

  Output output(options.json, fuzz_file);
  check_folder(options, kernels);
  const harness::Runtime runtime(options.threads);
  Progress progress(harness::count_of(kernels) * harness::count_of(spaces));
  std::vector<FuzzOutcome> outcomes;
  int status = success;
  for (const std::string& name : spaces) {
    harness::Space space(name);
    Index cases = 0;
    Index passed = 0;
    for (const catalog::Kernel* kernel : kernels) {
      const auto show = [&](Index done) {
        progress.show(harness::count_of(outcomes),
                      name + ", case " + std::to_string(done) + " of " + kernel->name);
      };
      const harness::FuzzOptions wanted{options.seed, options.cases, !options.no_edges,
                                        options.save, show};
      const harness::FuzzReport report =
          (options.hostile ? harness::fuzz_hostile : harness::fuzz)(*kernel, space, wanted);
      outcomes.push_back({kernel->name, name, report});
      cases += report.cases;
      if (report.failure.empty()) ++passed;
      progress.clear();
      print_findings(output.text(), outcomes.back());
    }
    if (passed != harness::count_of(kernels)) status = failure;
    output.text() << name << ": " << passed << " of " << kernels.size() << " kernels passed, in "
                  << cases << " cases with seed " << options.seed << '\n'
                  << std::flush;
  }
  output.write(outcomes, options.seed);
  return status;
}

}  // namespace serrate::detail::command
