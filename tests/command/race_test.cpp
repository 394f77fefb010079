#include "benchmarks/race.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include <serrate/harness/names.hpp>

#include "benchmarks/plan.hpp"

namespace serrate::detail::benchmarks {
namespace {

using Run = std::function<void(catalog::Arguments)>;

/// The row of a kernel's first benchmark of that shape, with `run` as its rival if there is one.
Measurement raced(const std::string& kernel, const std::string& shape, const Run& run) {
  const harness::Call call =
      plan({{&harness::kernel_named(kernel)}, {100'000}, {shape}}).front().generate(1);
  harness::Space space("serial");
  harness::StagedCall staged(space, call);
  const Binder bind = [&](const auto& /*kernel*/, const auto& /*specialisation*/,
                          catalog::Arguments arguments) -> std::function<void()> {
    if (!run) return {};
    return [&run, arguments] { run(arguments); };
  };
  Measurement row;
  race({&row, 1}, "mock", bind, call, staged, 1);
  return row;
}

Run scan_from(Index first) {
  return [first](catalog::Arguments arguments) {
    auto* const offsets = static_cast<Index*>(arguments[0].data);
    const auto* const stops = static_cast<const Index*>(arguments[2].data);
    offsets[0] = first;
    std::copy_n(stops, arguments[3].integer, offsets + 1);
  };
}

/// Adds each list from its end, but for its first `skipped` items.
Run sum_backwards(Index skipped) {
  return [skipped](catalog::Arguments arguments) {
    const auto* const items = static_cast<const float*>(arguments[1].data);
    const auto* const offsets = static_cast<const Index*>(arguments[2].data);
    for (Index list = 0; list < arguments[3].integer; ++list) {
      float sum = 0;
      for (Index i = offsets[list + 1] - 1; i >= offsets[list] + skipped; --i) sum += items[i];
      static_cast<float*>(arguments[0].data)[list] = sum;
    }
  };
}

const std::string scan = "ListArray_compact_offsets";

TEST(Race, ARivalThatAgreesGetsAColumn) {
  const Measurement row = raced(scan, "short", scan_from(0));
  EXPECT_EQ(row.error, "");
  ASSERT_EQ(row.rivals.size(), 1);
  EXPECT_EQ(row.rivals[0].name, "mock");
  EXPECT_EQ(row.rivals[0].error, "");
}

TEST(Race, AnotherOutputFailsTheRow) {
  EXPECT_EQ(raced(scan, "short", scan_from(7)).error,
            "mock gives another output: offsets[0]: expected 0, got 7");
}

TEST(Race, ARivalMayLackTheKernelOrFail) {
  EXPECT_TRUE(raced(scan, "short", {}).rivals.empty());
  const Measurement row =
      raced(scan, "short", [](auto /*arguments*/) { throw std::runtime_error("no memory"); });
  EXPECT_EQ(row.error, "");
  EXPECT_EQ(row.rivals.at(0).error, "no memory");
}

TEST(Race, SumsMayDifferByRoundingAlone) {
  const catalog::Kernel* const sum = catalog::find("reduce_sum");
  if (sum == nullptr || sum->specialisations.size() == 1) GTEST_SKIP() << "no floating sums";
  for (const char* shape : {"short", "long", "skewed", "one"}) {
    EXPECT_EQ(raced("reduce_sum", shape, sum_backwards(0)).error, "") << shape;
  }
  EXPECT_NE(raced("reduce_sum", "long", sum_backwards(1)).error, "");
}

}  // namespace
}  // namespace serrate::detail::benchmarks
