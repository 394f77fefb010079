#include <algorithm>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

using Flags = std::vector<std::int8_t>;

/// Flags of every edge size and of `largest`, with none, a few, half and all of them set.
std::vector<Flags> flag_patterns(Index largest) {
  std::vector<Flags> patterns;
  const auto add = [&](Index size, Index percent) {
    Flags& flags = patterns.emplace_back();
    for (const Index draw : random_values(size, 0, 99, size)) {
      flags.push_back(static_cast<std::int8_t>(draw < percent ? -1 - draw : 0));
    }
  };
  for (const Index size : edge_sizes()) {
    for (const Index percent : {0, 2, 50, 100}) add(size, percent);
  }
  add(largest, 50);
  return patterns;
}

TEST_P(Primitives, RankCountsBeforeEveryPosition) {
  for (const Flags& flags : flag_patterns(large(2'000'001))) {
    Indices expected_before = {0};
    Indices expected_ranks = {-1};
    Index count = 0;
    for (const std::int8_t flag : flags) {
      expected_before.push_back(count);
      expected_ranks.push_back(flag != 0 ? count++ : -1);
    }
    expected_before.insert(expected_before.end(), 2, count);
    expected_ranks.insert(expected_ranks.end(), 2, -1);
    const Index size = std::ssize(flags);
    const auto before = filled(size + 3, -9);
    const auto ranks = filled(size + 3, -9);
    const auto visits = filled(size);
    ASSERT_TRUE(succeeded(run(PROBE(rank_flags), before, ranks, visits, buffer(flags, 1))));
    ASSERT_TRUE(holds(before, expected_before));
    ASSERT_TRUE(holds(ranks, expected_ranks));
    ASSERT_TRUE(holds(visits, Indices(size, 1)));
  }
}

TEST_P(Primitives, CompactEmitsEachKeptItemOnce) {
  for (const Flags& flags : flag_patterns(large(9'000'001))) {
    Indices expected;
    for (Index i = 0; i < std::ssize(flags); ++i) {
      if (flags[i] != 0) expected.push_back(i + 1);
    }
    const auto positions = filled(std::ssize(expected));
    const auto total = filled(1, -1);
    ASSERT_TRUE(succeeded(run(PROBE(compact_flags), positions, total, buffer(flags))));
    ASSERT_TRUE(holds(positions, expected)) << flags.size() << " flags";
    ASSERT_TRUE(holds(total, {std::ssize(expected)}));
  }
}

TEST_P(Primitives, CheckedRankKeepsItemsOrFindsOneFailureAnywhere) {
  Indices values = random_values(edge_sizes().back() + 1, 0, 999);
  Indices expected = values;
  std::erase_if(expected, [](Index value) { return value % 2 == 0; });
  const auto odd = filled(std::ssize(expected));
  ASSERT_TRUE(succeeded(run(PROBE(checked_odd), odd, buffer(values))));
  ASSERT_TRUE(holds(odd, expected));
  for (const Index at : edge_sizes()) {
    const Index value = std::exchange(values[at], -8);
    ASSERT_TRUE(
        failed(run(PROBE(checked_odd), odd, buffer(values)), Error::index_negative, at, -8));
    values[at] = value;
  }
}

}  // namespace
}  // namespace serrate::detail::probes
