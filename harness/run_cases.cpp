#include <cstring>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/comparison.hpp>

namespace serrate::detail::harness {
namespace {

std::vector<Mode> modes_of(const Space& space) {
  std::vector<Mode> modes;
  for (int bits = 0; bits < (space.is_reference() ? 4 : 16); ++bits) {
    const bool deferred = (bits & 1) != 0;
    modes.push_back({.portable = (bits & 4) != 0,
                     .forced = (bits & 8) != 0,
                     .deferred = deferred,
                     .misaligned = (bits & 2) != 0,
                     .poison = deferred ? std::uint8_t{0x5a} : std::uint8_t{0xa5}});
  }
  return modes;
}

std::optional<std::string> run_in_mode(const TypedCase& typed, Space& space, const Mode& mode) {
  Result expected = typed.expected;
  for (std::size_t k = 0; k < typed.untouched.size(); ++k) {
    for (std::size_t row = 0; row < typed.untouched[k].size(); ++row) {
      Buffer& buffer = expected.outputs[k][row];
      const std::size_t width = catalog::size_of(buffer.type());
      for (const Index i : typed.untouched[k][row]) {
        std::memset(buffer.data() + width * i, mode.poison, width);
      }
    }
  }
  try {
    return difference(typed.call, expected, space.run(typed.call, mode));
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

}  // namespace

CaseReport run_case(const Case& test, Space& space) {
  CaseReport report;
  for (const TypedCase& typed : test.typed) {
    for (const Mode& mode : modes_of(space)) {
      ++report.runs;
      const std::optional<std::string> problem = run_in_mode(typed, space, mode);
      if (!problem) continue;
      std::string where = describe_types(*typed.call.kernel, *typed.call.specialisation);
      if (!space.is_reference()) where += (where.empty() ? "" : "; ") + to_string(mode);
      report.failures.push_back(where.empty() ? *problem : *problem + " (" + where + ")");
      break;
    }
  }
  return report;
}

}  // namespace serrate::detail::harness
