// The reader of case files, the comparison and the staging of calls.
#include <gtest/gtest.h>

#include <algorithm>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/generator.hpp>
#include <serrate/harness/literal.hpp>

#include "toy_kernel.hpp"

namespace serrate::detail::harness {
namespace {

const std::string sample = R"({"version": 1, "kernel": "toy_sums", "cases": [{"name": "two lists",
  "inputs": {"items": [1, 2.5, 4], "offsets": [0, 2, 3], "lists": 2, "calls": [7, 9]},
  "outputs": {"sums": [3.5, 4, null], "calls": [8, null]}}]})";

using Edits = std::vector<std::pair<std::string, std::string>>;

std::string edited(const Edits& edits) {
  std::string text = sample;
  for (const auto& [from, to] : edits) text.replace(text.find(from), from.size(), to);
  return text;
}

Case case_with(const Edits& edits) { return parse_cases(edited(edits), "f.json").cases.at(0); }

std::string refusal_of(const std::string& text) {
  try {
    parse_cases(text, "f.json");
  } catch (const FileError& error) {
    return error.what();
  }
  return "accepted";
}

/// The first difference on the reference, or "".
std::string outcome_with(const Edits& edits) {
  Space space("reference");
  const CaseReport report = run_case(case_with(edits), space);
  return report.failures.empty() ? ""
                                 : report.failures[0].substr(0, report.failures[0].rfind(" ("));
}

TEST(Cases, RunInEachSpecialisationThatHoldsThem) {
  Space space("serial");
  const CaseReport report = run_case(case_with({}), space);
  EXPECT_EQ(report.runs, 2 * 16);
  EXPECT_TRUE(report.failures.empty());
  const auto only_types = [](const Edits& edits) {
    const Case test = case_with(edits);
    EXPECT_EQ(test.typed.size(), 1);
    return describe_types(toy::kernel(), *test.typed.at(0).call.specialisation);
  };
  EXPECT_EQ(only_types({{"2.5", "0.1"}}), "sums:float64 items:float64");
  EXPECT_EQ(only_types({{"3.5", "16777217"}}), "sums:float64 items:float64");
  EXPECT_EQ(only_types({{R"("inputs")", R"("types": {"items": ["float32"]}, "inputs")"}}),
            "sums:float32 items:float32");
}

TEST(Cases, LiteralsFitExactly) {
  const auto fits = [](const char* word, Type type) {
    return Literal::of_word(word).value().fits(type);
  };
  EXPECT_TRUE(fits("18446744073709551615", Type::uint64));
  EXPECT_FALSE(fits("18446744073709551615", Type::int64));
  EXPECT_FALSE(fits("9007199254740993", Type::float64));
  EXPECT_TRUE(fits("-9223372036854775808", Type::float32));
  EXPECT_TRUE(fits("none", Type::int64));
  EXPECT_FALSE(fits("none", Type::float64));
  EXPECT_FALSE(fits("-1", Type::uint32));
  EXPECT_TRUE(fits("-128", Type::int8));
  EXPECT_FALSE(fits("128", Type::int8));
  EXPECT_FALSE(fits("1", Type::boolean));
  EXPECT_FALSE(fits("-0", Type::int64));
  EXPECT_FALSE(fits("nan", Type::int64));
  EXPECT_TRUE(fits("-inf", Type::float32));
  EXPECT_FALSE(Literal::of_word("18446744073709551616"));
  EXPECT_FALSE(Literal::of_word("1.5"));
}

TEST(Cases, RefusalsNameTheFileTheCaseAndTheField) {
  const std::string in_case = R"(f.json: case "two lists": )";
  const std::string outputs = R"("outputs")";
  const std::vector<std::pair<Edits, std::string>> refusals = {
      {{{": 1,", ": 2,"}}, "f.json: version: this Serrate reads version 1, not 2"},
      {{{"toy_sums", "Toy_sum"}},
       R"(f.json: kernel: unknown kernel "Toy_sum"; the nearest is "toy_sums")"},
      {{{R"("name": "two lists",)", ""}}, R"(f.json: cases[0]: "name" is missing)"},
      {{{"outputs", "output"}}, in_case + R"(unknown field "output"; the nearest is "outputs")"},
      {{{"offsets", "ofsets"}},
       in_case + R"(inputs: unknown input "ofsets"; the nearest is "offsets")"},
      {{{R"("lists": 2,)", ""}}, in_case + R"(inputs: "lists" is missing)"},
      {{{R"("lists": 2,)", R"("lists": 2, "lists": 1,)"}},
       R"(f.json: cases[0].inputs.lists: this key appears twice)"},
      {{{R"("lists": 2)", R"("lists": [2])"}}, in_case + "inputs.lists: expected a number"},
      {{{"2.5", "null"}}, in_case + "inputs.items[1]: expected a number"},
      {{{"2.5", R"("NaN")"}}, in_case + "inputs.items[1]: expected a number"},
      {{{"2.5", "true"}},
       in_case + "inputs.items[1]: true is not exactly a value of float32, float64"},
      {{{"[0, 2,", "[0, 2.5,"}},
       in_case + "inputs.offsets[1]: 2.5 is not exactly a value of int64"},
      {{{"[3.5, 4, null]", "3"}}, in_case + "outputs.sums: expected an array, found 3"},
      {{{"[8, null]", "[8]"}}, in_case + "outputs.calls: an in/out buffer must be as long"},
      {{{"2.5", "0.1"}, {outputs, R"("types": {"sums": ["float32"]}, "outputs")"}},
       in_case + "no one specialisation holds"},
      {{{outputs, R"("types": {"sums": ["int8"]}, "outputs")"}},
       in_case + "types.sums[0]: unknown type"},
      {{{outputs, R"("error": {"message": "no"}, "outputs")"}},
       in_case + "error.message: unknown error"},
      {{{outputs, R"("tolerances": {"sums": [-1]}, "outputs")"}},
       in_case + "tolerances.sums[0]: a tolerance"},
      {{{outputs, R"("error": {"message": "offsets must be monotonically increasing"}, "outputs")"},
        {"[3.5, 4, null]", "1000000000000"}},
       in_case + "outputs.sums: the file's cases have more than"},
      {{{"2.5", std::string(100'000, '[')}},
       "f.json: cases[0].inputs.items[1][0][0][0]: nested more than 8 levels deep"},
      {{{"2.5", "1e999"}}, "f.json: cases[0].inputs.items[1]: number overflow"},
      {{{"two", "tw\xf6"}}, "f.json: not valid JSON in UTF-8: parse error at line 1, column"},
      {{{"2.5,", "2.5"}}, "f.json: not valid JSON in UTF-8: parse error at line 2"},
  };
  for (const auto& [edits, start] : refusals) {
    EXPECT_EQ(refusal_of(edited(edits)).substr(0, start.size()), start);
  }
  EXPECT_EQ(refusal_of("[]"), "f.json: expected an object, found an array");
  EXPECT_THROW(read_cases("no such file.json"), FileError);
  EXPECT_THROW(read_cases("."), FileError);
}

TEST(Cases, AFileThatIsCutShortIsRefusedAtItsEnd) {
  for (std::size_t size = 0; size < sample.size(); ++size) {
    const std::string text = sample.substr(0, size);
    const std::string line = std::to_string(1 + std::ranges::count(text, '\n'));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "parse error at line " + line, refusal_of(text));
  }
}

TEST(Cases, AFileHasLimits) {
  std::string rows;
  for (int k = 0; k < 1'000'000; ++k) rows += "[],";
  EXPECT_EQ(refusal_of("[" + rows), "f.json: [999999]: more than a million arrays and objects");
  EXPECT_THROW(read_cases("/dev/zero"), FileError);
}

TEST(Cases, WindowsLineEndsAndAByteOrderMarkChangeNothing) {
  EXPECT_EQ(outcome_with({{"\n", "\r\n"}, {"{", "\xef\xbb\xbf{"}}), "");
}

TEST(Comparison, IsExactButForNaN) {
  EXPECT_EQ(outcome_with({{"3.5", "3.25"}}), "sums[0]: expected 3.25, got 3.5");
  EXPECT_EQ(outcome_with({{"3.5", "null"}}), "sums[0]: expected no write, got 3.5");
  EXPECT_EQ(outcome_with({{"4, null", "4, 0"}}), "sums[2]: expected 0, got no write");
  EXPECT_EQ(outcome_with({{"[8,", "[null,"}}), "calls[0]: expected 7, got 8");
  EXPECT_EQ(outcome_with({{"2.5", "-1"}, {"3.5", R"("-0")"}}), "sums[0]: expected -0, got 0");
  EXPECT_EQ(outcome_with({{"2.5", "-1"}, {"3.5", "-0"}}), "sums[0]: expected -0, got 0");
  EXPECT_EQ(outcome_with({{"1, 2.5", R"("inf", "-inf")"}, {"3.5", R"("nan")"}}), "");
}

TEST(Comparison, KeepsTolerancesAndUncheckedOutputs) {
  const auto within = [](const std::string& expected, const std::string& tolerance) {
    const std::string field = R"("tolerances": {"sums": [)" + tolerance + R"(]}, "outputs")";
    return outcome_with({{"3.5", expected}, {R"("outputs")", field}});
  };
  EXPECT_EQ(within("3.25", "0.25"), "");
  EXPECT_EQ(within("3.25", "0.125"), "sums[0]: expected 3.25 within 0.125, got 3.5");
  EXPECT_NE(within(R"("nan")", "100"), "");
  EXPECT_EQ(within(R"("nan")", R"("inf")"), "");
  EXPECT_NE(within("null", R"("inf")"), "");
  EXPECT_NE(within(R"("inf")", R"("nan")"), "");
  EXPECT_EQ(outcome_with({{"3.5", "1"}, {R"("outputs")", R"("unchecked": ["sums"], "outputs")"}}),
            "");
}

TEST(Comparison, HoldsErrorsToTheirDetails) {
  const auto failing = [](const std::string& details) {
    const std::string error = R"("error": {"message": "offsets must be monotonically increasing")";
    return outcome_with(
        {{"[0, 2, 3]", "[0, 2, 1]"},
         {R"([3.5, 4, null], "calls": [8, null]})", "0}, " + error + details + "}"}});
  };
  EXPECT_EQ(failing(R"(, "identity": 1)"), "");
  EXPECT_NE(failing(""), "");
  EXPECT_NE(failing(R"(, "identity": 0)"), "");
  EXPECT_NE(failing(R"(, "identity": 1, "attempt": 1)"), "");
  EXPECT_EQ(outcome_with({{"[0, 2, 3]", "[0, 2, 1]"}}),
            R"text(expected success, got "offsets must be monotonically increasing (at 1)")text");
}

TEST(StagedCall, RunsRepeatedlyAndRestoresItsInputs) {
  for (const Index size : {10, 1'000'000}) {
    for (const bool exact : {false, true}) {
      Space space("serial", {.exact_buffers = exact});
      const Recipe recipe = scenarios(toy::kernel()).at(0).recipe(1, size);
      StagedCall staged(space, generate(toy::kernel(), toy::kernel().specialisations[0], recipe),
                        {.misaligned = true});
      EXPECT_NE(reinterpret_cast<std::uintptr_t>(staged.arguments()[1].data) % 32, 0);
      EXPECT_TRUE(staged.download()[0][0].holds_poison(0, Mode().poison));
      EXPECT_TRUE(staged.changes_inputs() && staged.run().ok() && staged.run().ok());
      EXPECT_EQ(staged.download()[4][0].integer(0), 43);
      staged.restore();
      EXPECT_EQ(staged.download()[4][0].integer(0), 41);
    }
  }
}

}  // namespace
}  // namespace serrate::detail::harness
