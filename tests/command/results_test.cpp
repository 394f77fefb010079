// The reader of the files that `serrate report` takes.
#include <gtest/gtest.h>

#include <serrate/harness/input_file.hpp>

#include "benchmarks/results.hpp"

namespace serrate::detail::benchmarks {
namespace {

const std::string sample = R"({"version": 1, "setting": {"seed": "1"}, "measurements": [
  {"kernel": "k", "types": "", "shape": "flat", "variant": "", "space": "serial", "form": "tuned",
   "size": 1000, "judged_against": "copy", "seconds": 0.5, "bytes": 80, "buffer_bytes": 90,
   "copy_bytes_per_second": 1e9, "rivals": [{"name": "peer", "seconds": 2, "capped": false}]}]})";

std::string refusal_with(const std::string& from, const std::string& to) {
  try {
    parse_results(std::string(sample).replace(sample.find(from), from.size(), to), "f.json");
  } catch (const harness::FileError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Results, RefusalsNameTheFileAndTheField) {
  const std::string row = "f.json: measurements[0]";
  const std::string refusals[][3] = {
      {"", "", "accepted"},
      {": 1,", ": 2,", "f.json: version: must be 1"},
      {R"("1")", "1", "f.json: setting.seed: expected a string"},
      {R"("form": "tuned",)", "", row + R"(: "form" is missing)"},
      {R"("form")", R"("space")", row + ".space: this key appears twice"},
      {R"("form")", R"("error": "", "form")", row + ".error: cannot be empty"},
      {"1000", "1e300", row + ".size: expected a 64-bit integer"},
      {"80", "-80", row + ".bytes: cannot be negative"},
      {R"("copy")", R"("cpy")", row + ".judged_against: must be copy, rivals or nothing"},
      {"0.5", "0", row + ".seconds: must be positive"},
      {"0.5", R"("0.5")", row + ".seconds: expected a number"},
      {": 2,", ": -2,", row + ".rivals[0].seconds: cannot be negative"},
      {"false", "0", row + ".rivals[0].capped: expected true or false"},
      {"1000", std::string(100'000, '['), row + ".size[0][0][0][0][0]: nested more than 8"},
      {"}]}]}", "", "f.json: not valid JSON in UTF-8: parse error at line 4"},
  };
  for (const auto& [from, to, start] : refusals) {
    EXPECT_EQ(refusal_with(from, to).substr(0, start.size()), start);
  }
}

}  // namespace
}  // namespace serrate::detail::benchmarks
