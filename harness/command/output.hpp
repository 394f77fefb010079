// Where `list`, `run` and `fuzz` write, and what their JSON holds.
#pragma once

#include <fstream>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/fuzz.hpp>

#include "choices.hpp"

namespace serrate::detail::command {

struct CaseOutcome {
  std::string file;
  std::string kernel;
  std::string name;
  std::string space;
  harness::CaseReport report;
};

struct FuzzOutcome {
  std::string kernel;
  std::string space;
  harness::FuzzReport report;
};

/// "scalar", "in", "out", "in/out", "table in" or "table out".
std::string_view name_of(catalog::Role role);

class Output {
 public:
  /// `json` is a file, "-" for standard output, or empty. Throws unless the file can be written.
  explicit Output(std::string json);

  /// Standard output, unless the JSON goes there.
  std::ostream& text();

  void write(const Kernels& kernels);
  void write(const std::vector<CaseOutcome>& outcomes);
  void write(const std::vector<FuzzOutcome>& outcomes, std::uint64_t seed);

 private:
  void put(const std::string& json);

  std::string json_;
  std::ofstream file_;
  std::ostream nowhere_{nullptr};
};

}  // namespace serrate::detail::command
