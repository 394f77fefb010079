// The best cases of the benchmarks are valid, and are what their names say.
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include <serrate/harness/draws.hpp>
#include <serrate/harness/names.hpp>
#include <serrate/harness/space.hpp>

#include "benchmarks/plan.hpp"

namespace serrate::detail::benchmarks {
namespace {

using harness::Integers;

std::vector<Configuration> best_cases_of(const catalog::Kernel& kernel) {
  return plan({.kernels = {&kernel}, .sizes = {3000}, .shapes = {}, .usual_cases = false});
}

/// A buffer after the reference has run the kernel's best case on short lists, or without lists.
Integers buffer_of(const std::string& kernel, const std::string& variant, std::size_t parameter) {
  for (const Configuration& each : best_cases_of(harness::kernel_named(kernel))) {
    if (each.scenario.variant != variant) continue;
    const harness::Call call = each.generate(1);
    const harness::Result result = harness::Space("reference").run(call);
    const auto& written = result.outputs.at(parameter);
    const harness::Buffer& buffer = written.empty() ? call.values[parameter].rows[0] : written[0];
    Integers values;
    for (Index i = 0; i < buffer.size(); ++i) values.push_back(buffer.integer(i));
    return values;
  }
  throw std::logic_error(kernel + " has no best case " + variant);
}

TEST(BestCases, AreValidAndStayOutOfTheMeanOfCopy) {
  harness::Space reference("reference");
  for (const catalog::Kernel& kernel : catalog::kernels()) {
    for (const Configuration& each : best_cases_of(kernel)) {
      SCOPED_TRACE(kernel.name + ", " + each.shape() + ", " + each.scenario.variant);
      EXPECT_EQ(to_string(reference.run(each.generate(1)).status), "ok");
      EXPECT_NE(each.unmeasured().yardstick, Yardstick::copy);
    }
  }
}

TEST(BestCases, HaveEqualLengthsAndNothingMissing) {
  const Integers ranks = buffer_of("ListArray_localindex", "equal lengths", 0);
  ASSERT_EQ(ranks.size(), 3000);
  for (Index i = 0; i < 3000; ++i) ASSERT_EQ(ranks[i], i % 3);
  if (catalog::find("ByteMaskedArray_numnull") == nullptr) return;
  EXPECT_EQ(buffer_of("ByteMaskedArray_numnull", "none missing", 0), Integers{0});
}

TEST(BestCases, OfSortsAreSorted) {
  if (catalog::find("argsort") == nullptr) GTEST_SKIP() << "this build has no sorts";
  const Integers offsets = buffer_of("argsort", "ascending", 3);
  const Integers ranks = buffer_of("argsort", "ascending", 0);
  for (std::size_t list = 0; list + 1 < offsets.size(); ++list) {
    ASSERT_TRUE(std::is_sorted(ranks.begin() + offsets[list], ranks.begin() + offsets[list + 1]));
  }
  EXPECT_NE(buffer_of("argsort", "descending", 0), ranks);
}

TEST(BestCases, OfAnyAreMostlyTrue) {
  if (catalog::find("reduce_sum_bool") == nullptr) GTEST_SKIP() << "this build has no reducers";
  // Poisson lists with mean 3 hold a witness with probability 1 - exp(-1.5).
  const Integers answers = buffer_of("reduce_sum_bool", "early witnesses", 0);
  EXPECT_NEAR(harness::total_of(answers), 0.777 * static_cast<double>(answers.size()), 50);
}

}  // namespace
}  // namespace serrate::detail::benchmarks
