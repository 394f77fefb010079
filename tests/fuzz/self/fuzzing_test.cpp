// Fuzzing must find each bug of the toy kernel, and nothing else.
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include <serrate/harness/cases.hpp>
#include <serrate/harness/fuzz.hpp>
#include <serrate/harness/generator.hpp>

#include "toy_kernel.hpp"

namespace serrate::detail::harness {
namespace {

using toy::Bug;

std::string failure_with(Bug bug, decltype(fuzz)* method, bool edges = false) {
  const toy::WithBug scope(bug);
  Space space("serial");
  return method(toy::kernel(), space, {.cases = 1000, .edges = edges}).failure;
}

#define EXPECT_MENTIONS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)

TEST(Fuzzing, PassesARightKernelAndCountsItsCases) {
  Space space("serial");
  Index last = 0;
  const auto progress = [&last](Index done) { EXPECT_EQ(done, ++last); };
  const FuzzReport report =
      fuzz(toy::kernel(), space, {.cases = 501, .edges = false, .progress = progress});
  EXPECT_EQ(report.failure, "");
  EXPECT_EQ(report.cases, 501);
  EXPECT_EQ(last, 501);
  EXPECT_TRUE(report.unreached.empty());
  EXPECT_EQ(failure_with(Bug::none, fuzz, true), "");
  EXPECT_EQ(failure_with(Bug::none, fuzz_hostile), "");
}

TEST(Fuzzing, ShrinksAndSavesACaseThatReproduces) {
  const std::filesystem::path folder = testing::TempDir() + "serrate-" + std::to_string(getpid());
  Space space("serial");
  CaseFile file;
  {
    const toy::WithBug scope(Bug::drops_fifth_item);
    const FuzzReport report = fuzz(toy::kernel(), space, {.save_to = folder});
    EXPECT_MENTIONS(report.failure, "size 5,");
    EXPECT_MENTIONS(report.failure, "0 faults; tuned)");
    EXPECT_EQ(report.failure, fuzz(toy::kernel(), space).failure) << "the seed fixes the run";
    ASSERT_EQ(report.saved, folder / "toy_sums.json");
    file = read_cases(report.saved);
    std::filesystem::remove_all(folder);
    EXPECT_EQ(run_case(file.cases.at(0), space).failures.size(), 1);
  }
  EXPECT_TRUE(run_case(file.cases.at(0), space).failures.empty());
}

TEST(Fuzzing, SavesACaseOverNoOtherFile) {
  const std::filesystem::path folder = testing::TempDir() + "serrate-" + std::to_string(getpid());
  std::filesystem::create_directories(folder);
  std::ofstream(folder / "toy_sums.json") << "mine";
  Space space("serial");
  const toy::WithBug scope(Bug::drops_fifth_item);
  const auto saved = [&] { return fuzz(toy::kernel(), space, {.save_to = folder}).saved; };
  EXPECT_EQ(saved(), folder / "toy_sums-2.json");
  EXPECT_EQ(saved(), folder / "toy_sums-2.json") << "the same case is saved once";
  EXPECT_EQ(read_file(folder / "toy_sums.json"), "mine");
  std::filesystem::remove_all(folder);
}

TEST(Fuzzing, SavedCasesKeepTolerancesErrorsAndExtremeValues) {
  Space space("serial");
  int tolerant = 0;
  int failing = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const Specialisation& types = toy::kernel().specialisations[seed % 2];
    const Recipe recipe{seed, 200, Shape::medium_lists, seed % 5 == 0 ? 1 : 0};
    const std::string text = format_case(generate(toy::kernel(), types, recipe), "a \"case\"");
    tolerant += static_cast<int>(text.find("tolerances") != std::string::npos);
    failing += static_cast<int>(text.find("monotonically") != std::string::npos);
    const Case test = parse_cases(text, "saved").cases.at(0);
    ASSERT_EQ(test.typed.size(), 1);
    EXPECT_EQ(format_case(test.typed[0].call, test.name), text);
    EXPECT_EQ(run_case(test, space).failures, std::vector<std::string>());
  }
  EXPECT_GT(tolerant, 10);
  EXPECT_EQ(failing, 20);
}

TEST(Fuzzing, FindsWrongKernels) {
  EXPECT_MENTIONS(failure_with(Bug::wrong_when_forced, fuzz), "tuned, forced thresholds)");
  EXPECT_MENTIONS(failure_with(Bug::wrong_at_1025_items, fuzz, true), "got 1.00000001");
  EXPECT_MENTIONS(failure_with(Bug::skips_empty_lists, fuzz), "expected 0, got no write");
  EXPECT_MENTIONS(failure_with(Bug::writes_spare_slot, fuzz), "expected no write, got 0");
  EXPECT_MENTIONS(failure_with(Bug::reports_last_error, fuzz), "increasing (at ");
}

TEST(Fuzzing, FindsStrayWrites) {
  if (Space("serial").exact_buffers()) GTEST_SKIP() << "that is left to the memory checker";
  EXPECT_MENTIONS(failure_with(Bug::writes_past_its_buffer, fuzz), "wrote outside sums");
  EXPECT_MENTIONS(failure_with(Bug::writes_to_its_input, fuzz), "wrote to its input offsets");
}

TEST(Fuzzing, FindsWrongGenerators) {
  EXPECT_MENTIONS(failure_with(Bug::generator_plants_always, fuzz), "fails on valid input");
  EXPECT_MENTIONS(failure_with(Bug::generator_makes_short_buffers, fuzz), "does not list");
  const toy::WithBug scope(Bug::generator_plants_nothing);
  Space space("serial");
  EXPECT_EQ(fuzz(toy::kernel(), space, {.edges = false}).unreached, toy::kernel().errors);
}

TEST(Fuzzing, HostileFindsUnsafeKernels) {
  EXPECT_MENTIONS(failure_with(Bug::hides_short_output, fuzz_hostile), "its result cut short");
  EXPECT_MENTIONS(failure_with(Bug::hides_short_input, fuzz_hostile), "with offsets cut");
  EXPECT_MENTIONS(failure_with(Bug::checks_only_what_it_stores, fuzz_hostile), "monotonically");
  EXPECT_MENTIONS(failure_with(Bug::remembers_a_fault, fuzz_hostile), "in the call after");
  EXPECT_MENTIONS(failure_with(Bug::scratch_from_a_length, fuzz_hostile), "scratch");
  EXPECT_MENTIONS(failure_with(Bug::remembers_a_huge_product, fuzz_hostile), "= 4294967296");
  EXPECT_MENTIONS(failure_with(Bug::fails_on_shared_inputs, fuzz_hostile), "expected success");
  EXPECT_MENTIONS(failure_with(Bug::forgets_a_deferred_failure, fuzz_hostile), "deferred chain");
}

}  // namespace
}  // namespace serrate::detail::harness
