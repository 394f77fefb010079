#include <algorithm>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

TEST_P(Primitives, ReduceGivesItsExample) {
  const auto total = filled(2, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(total_size), total, buffer({0, 5}), buffer({2, 9}))));
  EXPECT_TRUE(holds(total, {6, untouched}));
}

TEST_P(Primitives, ReduceIntoAnEmptyOutputFaults) {
  EXPECT_TRUE(faulted(run(PROBE(total_size), filled(0), buffer({0, 5}), buffer({2, 9}))));
}

TEST_P(Primitives, ReduceTakesEachValueOnceAndFinishesOnce) {
  for (const Index size : sizes_up_to(huge(3'000'001))) {
    const Indices values = random_values(size, INT64_MIN, INT64_MAX, size);
    Indices expected = {0, INT64_MAX, INT64_MIN};
    for (const Index value : values) {
      expected[0] = wrapping_add(expected[0], value);
      expected[1] = std::min(expected[1], value);
      expected[2] = std::max(expected[2], value);
    }
    const auto results = filled(3);
    const auto visits = filled(size);
    ASSERT_TRUE(succeeded(run(PROBE(summarize), results, visits, buffer(values))));
    ASSERT_TRUE(holds(results, expected)) << size << " values";
    ASSERT_TRUE(holds(visits, Indices(size, 1)));
  }
}

TEST_P(Primitives, ReduceOfMisalignedFlagsCountsInFullWidth) {
  int shift = 0;
  for (const Index size : sizes_up_to(1'000'001)) {
    shift = (shift + 1) % vector_bytes;
    const Indices flags = random_values(size, -1, 9, size);
    const auto total = filled(1, untouched);
    ASSERT_TRUE(
        succeeded(run(PROBE(total_flags), total, buffer(converted<std::int8_t>(flags), shift))));
    ASSERT_TRUE(holds(total, {size - std::count(flags.begin(), flags.end(), 0)})) << size;
  }
}

TEST_P(Primitives, CheckedReduceSumsAllThatPass) {
  for (const Index size : edge_sizes()) {
    const Indices values = random_values(size, 0, Index{1} << 40, size);
    const auto total = filled(1, untouched);
    ASSERT_TRUE(succeeded(run(PROBE(checked_total), total, buffer(values))));
    ASSERT_TRUE(holds(total, {offsets_of(values).back()}));
  }
}

TEST_P(Primitives, CheckedReduceFindsOneFailureAnywhere) {
  const auto total = filled(1);
  for (const Index at : edge_sizes()) {
    Indices values(at + 1 + at % 300, 1);
    values[at] = -7;
    ASSERT_TRUE(failed(run(PROBE(checked_total), total, buffer(values)), negative, at, -7));
  }
}

}  // namespace
}  // namespace serrate::detail::probes
