// Where `list`, `run` and `fuzz` write, and what their JSON holds.
#pragma once

#include <filesystem>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/fuzz.hpp>
#include <serrate/harness/json_output.hpp>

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

inline constexpr harness::JsonKind list_file{"a list of kernels", "/kernels/0/cpp_name"};
inline constexpr harness::JsonKind run_file{"results of serrate run", "/cases/0/failures"};
inline constexpr harness::JsonKind fuzz_file{"results of serrate fuzz", "/kernels/0/unreached"};

class Output {
 public:
  /// `json` is a file, "-" for standard output, or empty. Throws unless the file can be written
  /// without the loss of an input or of a file of another kind.
  Output(std::string json, const harness::JsonKind& kind,
         const std::vector<std::filesystem::path>& inputs = {});

  /// Standard output, unless the JSON goes there.
  std::ostream& text();

  void write(const Kernels& kernels);
  void write(const std::vector<CaseOutcome>& outcomes);
  void write(const std::vector<FuzzOutcome>& outcomes, std::uint64_t seed);

 private:
  void put(const std::string& json);

  std::string json_;
  std::ostream nowhere_{nullptr};
};

}  // namespace serrate::detail::command
