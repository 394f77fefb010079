// Explicit cases: inputs with their expected outputs or error. docs/cases.md gives the format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/harness/input_file.hpp>
#include <serrate/harness/space.hpp>
#include <serrate/harness/values.hpp>

namespace serrate::detail::harness {

/// A case in one specialisation.
struct TypedCase {
  Call call;

  /// The expected outputs; of an error case, only the status counts.
  Result expected;

  /// For each parameter and row, the slots that must stay untouched.
  std::vector<std::vector<std::vector<Index>>> untouched;
};

struct Case {
  std::string name;

  /// The case in each specialisation that holds its values: at least one.
  std::vector<TypedCase> typed;
};

struct CaseFile {
  const Kernel* kernel = nullptr;
  std::vector<Case> cases;
};

/// Throws `FileError`. `source` names the text in messages.
CaseFile parse_cases(std::string_view text, const std::string& source);
CaseFile read_cases(const std::filesystem::path& path);

/// The text of a case file with one case: `call` in its own types, expecting the reference's
/// result.
std::string format_case(const Call& call, const std::string& name);

struct CaseReport {
  Index runs = 0;

  /// One for each specialisation that failed: its types, the mode and the first difference.
  std::vector<std::string> failures;
};

/// Runs a case in each of its specialisations and in every mode.
CaseReport run_case(const Case& test, Space& space);

}  // namespace serrate::detail::harness
