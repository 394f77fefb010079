// Reads any bytes as a case file and as benchmark results. Each reader must accept them, or throw a
// `FileError` that begins with the file's name; libFuzzer reports all else.
#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include <serrate/harness/cases.hpp>

#include "../../benchmarks/merge.hpp"
#include "../../benchmarks/report.hpp"

namespace serrate::detail {
namespace {

void read_as_cases(std::string_view text) { harness::parse_cases(text, "input"); }

void read_as_results(std::string_view text) {
  using namespace benchmarks;
  const Results results = parse_results(text, "input");
  std::ostringstream out;
  write_results(results, out);
  const Results merged = merge({results, parse_results(out.str(), "what was written")});
  print_report(out, merged);
  try {
    print_comparison(out, merged, results);
    print_growth(out, merged);
  } catch (const std::runtime_error&) {
    return;  // There is nothing to compare.
  }
}

}  // namespace
}  // namespace serrate::detail

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using namespace serrate::detail;
  for (const auto read : {read_as_cases, read_as_results}) {
    try {
      read({reinterpret_cast<const char*>(bytes), size});
    } catch (const harness::FileError& error) {
      if (!std::string_view(error.what()).starts_with("input: ")) throw;
    }
  }
  return 0;
}
