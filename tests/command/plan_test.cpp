#include "benchmarks/plan.hpp"

#include <gtest/gtest.h>

#include <set>

#include <serrate/harness/names.hpp>

#include "benchmarks/supply.hpp"

namespace serrate::detail::benchmarks {
namespace {

std::set<std::string> planned_types(const catalog::Kernel& kernel, bool all_types) {
  std::set<std::string> types;
  for (const Configuration& each : plan({{&kernel}, {10}, {}, all_types})) {
    types.insert(each.types());
  }
  return types;
}

TEST(Plan, NamesEverySpecialisationApart) {
  for (const catalog::Kernel& kernel : catalog::kernels()) {
    EXPECT_EQ(planned_types(kernel, true).size(), kernel.specialisations.size()) << kernel.name;
  }
}

TEST(Plan, TakesInt64OffsetsByDefault) {
  EXPECT_EQ(planned_types(harness::kernel_named("ListArray_validity"), false),
            std::set<std::string>{"int64"});
}

TEST(Plan, TakesBothFloatingTypesByDefault) {
  const catalog::Kernel* const sum = catalog::find("reduce_sum");
  if (sum == nullptr) GTEST_SKIP() << "this build has no reducers";
  EXPECT_EQ(planned_types(*sum, false),
            (std::set<std::string>{"float32 float32", "float64 float64"}));
}

TEST(Plan, TakesInt8TagsByDefault) {
  const catalog::Kernel* const kernel = catalog::find("UnionArray_regular_index");
  if (kernel == nullptr) GTEST_SKIP() << "this build has no unions";
  EXPECT_EQ(planned_types(*kernel, false), std::set<std::string>{"int64 int8"});
}

TEST(Supply, KeepsTheOrderOfThePlan) {
  const auto configurations =
      plan({{&harness::kernel_named("ListArray_validity")}, {30, 10, 20}, {"short"}, true});
  ASSERT_GE(configurations.size(), 3);
  for (const bool overlap : {false, true}) {
    Supply supply(configurations, 1, overlap);
    for (const Configuration& each : configurations) {
      const harness::Call& call = supply.next();
      EXPECT_EQ(call.specialisation, each.specialisation);
      EXPECT_EQ(call.values.front().rows.front().size(), each.size);
    }
  }
}

}  // namespace
}  // namespace serrate::detail::benchmarks
