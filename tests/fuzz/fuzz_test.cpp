// Fuzzes every kernel on every space. docs/contributing/testing.md lists the environment variables.
#include <serrate/harness/fuzz.hpp>
#include <serrate/harness/generator.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/harness/testing/each_kernel.hpp>
#include <serrate/harness/testing/setting.hpp>

namespace serrate::detail::harness {
namespace {

FuzzOptions options_for(const Kernel& kernel, std::uint32_t least, std::uint32_t each) {
  const auto specialisations = static_cast<std::uint32_t>(kernel.specialisations.size());
  return {.seed = setting<std::uint64_t>("SERRATE_FUZZ_SEED", 1),
          .cases = setting("SERRATE_FUZZ_CASES", least) +
                   setting("SERRATE_FUZZ_EACH", each) * specialisations,
          .save_to = SERRATE_FAILURES_FOLDER};
}

using Fuzz = KernelTest;

TEST_P(Fuzz, AgreesWithTheReference) {
  Space space(GetParam().space);
  const FuzzReport report = fuzz(kernel(), space, options_for(kernel(), 300, 10));
  RecordProperty("cases", std::to_string(report.cases));
  if (!report.failure.empty()) {
    FAIL() << report.failure << (report.saved.empty() ? "" : "\nSaved as ")
           << report.saved.string();
  }
  for (const Error error : report.unreached) {
    ADD_FAILURE() << "no case reached " << in_quotes(message(error));
  }
}

INSTANTIATE_TEST_SUITE_P(, Fuzz, testing::ValuesIn(each_kernel(parallel_spaces())),
                         testing::PrintToStringParamName());

using Hostile = KernelTest;

TEST_P(Hostile, StaysInsideItsBuffers) {
  Space space(GetParam().space);
  const FuzzReport report = fuzz_hostile(kernel(), space, options_for(kernel(), 80, 3));
  if (!report.failure.empty()) FAIL() << report.failure;
}

INSTANTIATE_TEST_SUITE_P(, Hostile, testing::ValuesIn(each_kernel(parallel_spaces())),
                         testing::PrintToStringParamName());

using BenchmarkInput = KernelTest;

TEST_P(BenchmarkInput, IsValidAndInProportion) {
  constexpr Index size = 10'000;
  Space reference("reference");
  for (const Scenario& scenario : scenarios(kernel())) {
    const Recipe recipe = scenario.recipe(1, size);
    SCOPED_TRACE(std::string(name_of(recipe.shape)) + " " + recipe.variant);
    const Call call = generate(kernel(), kernel().specialisations.front(), recipe);
    ASSERT_LT(bytes_held(call), 1000 * size);
    EXPECT_EQ(to_string(reference.run(call).status), "ok");
    EXPECT_TRUE(scenario.judge == Judge::nothing || bytes_moved(call) >= size / 8)
        << "it moves only " << bytes_moved(call) << " bytes";
  }
}

INSTANTIATE_TEST_SUITE_P(, BenchmarkInput, testing::ValuesIn(each_kernel()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace serrate::detail::harness
