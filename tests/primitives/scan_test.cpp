#include <thread>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

TEST_P(Primitives, ScanGivesItsExample) {
  const auto offsets = filled(3, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(compact_offsets), offsets, buffer({0, 5}), buffer({2, 9}))));
  EXPECT_TRUE(holds(offsets, {0, 2, 6}));
}

TEST_P(Primitives, ScanKeepsTheOrderOfItsOperands) {
  for (const Index size : sizes_up_to(huge(3'000'001))) {
    const Indices values = random_values(size, 0, 1'000'000, size);
    std::vector<std::uint64_t> expected_scales = {1};
    std::vector<std::uint64_t> expected_shifts = {0};
    Compose::State state = Compose::neutral();
    for (const Index value : values) {
      state = Compose::combine(state, Compose::of(value));
      expected_scales.push_back(state.scale);
      expected_shifts.push_back(state.shift);
    }
    const auto scales = filled<std::uint64_t>(size + 1, 7);
    const auto shifts = filled<std::uint64_t>(size + 1, 7);
    ASSERT_TRUE(succeeded(run(PROBE(scan_maps), scales, shifts, buffer(values))));
    ASSERT_TRUE(holds(scales, expected_scales));
    ASSERT_TRUE(holds(shifts, expected_shifts));
  }
}

TEST_P(Primitives, ScanWorksInPlace) {
  for (const Index size : sizes_up_to(huge(1'000'001))) {
    Indices values = random_values(size, 0, 99, size);
    const Indices expected = offsets_of(values);
    values.push_back(-1);
    const auto sums = buffer(values);
    ASSERT_TRUE(succeeded(run(PROBE(scan_in_place), sums)));
    ASSERT_TRUE(holds(sums, expected));
  }
}

TEST_P(Primitives, ScanOfNarrowFlagsCountsInFullWidth) {
  for (const Index period : {100, 1}) {
    std::vector<std::int8_t> flags(5000);
    Indices expected = {0};
    for (Index i = 0; i < 5000; ++i) {
      flags[i] = i % period == 0 ? 1 : 0;
      expected.push_back(i / period + 1);
    }
    const auto sums = filled(5001, -1);
    EXPECT_TRUE(succeeded(run(PROBE(scan_flags), sums, buffer(flags, 1))));
    EXPECT_TRUE(holds(sums, expected));
  }
}

TEST_P(Primitives, ScansOfEightHostThreadsShareNoScratch) {
  const auto scan_ones = [](Rig* rig) {
    const Indices expected = offsets_of(Indices(5000, 1));
    const auto ones = rig->filled<std::int8_t>(5000, 1);
    for (int round = 0; round < 25; ++round) {
      const auto sums = rig->filled(5001, -1);
      ASSERT_TRUE(succeeded(rig->run(PROBE(scan_flags), sums, ones)));
      ASSERT_TRUE(holds(sums, expected));
    }
  };
  std::vector<std::unique_ptr<Rig>> rigs(8);
  for (auto& rig : rigs) rig = std::make_unique<Rig>(GetParam());
  std::vector<std::thread> threads;
  threads.reserve(rigs.size());
  for (auto& rig : rigs) threads.emplace_back(scan_ones, rig.get());
  for (std::thread& thread : threads) thread.join();
}

TEST_P(Primitives, CheckedScanSumsAllThatPass) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : edge_sizes()) {
      const Indices values = random_values(size, 0, Index{1} << 40, size);
      const auto sums = filled(size + 2, untouched, shift);
      ASSERT_TRUE(succeeded(run(PROBE(checked_sums), sums, buffer(values))));
      ASSERT_TRUE(holds(sums, with_spare(offsets_of(values))));
    }
  });
}

TEST_P(Primitives, CheckedScanFindsOneFailureAnywhereAndStillEmits) {
  const Index size = edge_sizes().back() + 1;
  for (const Index at : edge_sizes()) {
    Indices values(size, 1);
    values[at] = -7;
    const auto sums = filled(size + 1);
    ASSERT_TRUE(failed(run(PROBE(checked_sums), sums, buffer(values)), negative, at, -7));
    ASSERT_TRUE(holds(sums, offsets_of(values)));
  }
}

TEST_P(Primitives, ScanIntoAWildlyShortOutputFaults) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : {0, 1, 128, 40'000}) {
      const auto ones = filled(size, 1);
      for (const Index room : {size / 3, size}) {
        ASSERT_TRUE(faulted(run(PROBE(checked_sums), filled(room, 0, shift), ones))) << room;
      }
    }
  });
}

}  // namespace
}  // namespace serrate::detail::probes
