#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

template <class Key, class Rank>
void test_partition(Rig& rig, const Indices& keys, Index key_count, int shift) {
  SCOPED_TRACE(testing::Message() << keys.size() << " items with " << key_count << " keys");
  const Rank unset = 77;
  std::vector<Rank> expected_counts(key_count);
  std::vector<Rank> expected_ranks(keys.size() + 1, unset);
  for (std::size_t i = 0; i < keys.size(); ++i) expected_ranks[i] = expected_counts[keys[i]]++;
  const auto counts = rig.filled<Rank>(key_count, unset);
  const auto ranks = rig.filled<Rank>(std::ssize(keys) + 1, unset, shift);
  ASSERT_TRUE(succeeded(
      rig.run(PROBE(partition_keys), counts, ranks, rig.buffer(converted<Key>(keys), shift))));
  ASSERT_TRUE(holds(counts, expected_counts));
  ASSERT_TRUE(holds(ranks, expected_ranks));
}

constexpr auto test_tags = test_partition<std::int8_t, std::uint32_t>;

/// Its counts and ranks are bytes, so they wrap.
constexpr auto test_wide_keys = test_partition<Index, std::uint8_t>;

TEST_P(Primitives, PartitionGivesItsExample) {
  const auto counts = filled<std::uint32_t>(2, 77);
  const auto ranks = filled<std::uint32_t>(4, 77);
  EXPECT_TRUE(
      succeeded(run(PROBE(partition_keys), counts, ranks, buffer<std::int8_t>({1, 0, 1, 1}))));
  EXPECT_TRUE(holds(counts, {1, 3}));
  EXPECT_TRUE(holds(ranks, {0, 0, 1, 2}));
}

TEST_P(Primitives, PartitionRanksFewKeysAtEverySize) {
  int shift = 0;
  for (const Index size : sizes_up_to(huge(1'000'001))) {
    shift = (shift + 1) % vector_bytes;
    ASSERT_NO_FATAL_FAILURE(test_tags(*this, random_values(size, 0, 2, size), 3, shift));
  }
}

// CUDA's form changes above 4, 16 and 128 keys.
TEST_P(Primitives, PartitionCountsOrSortsAnyNumberOfKeys) {
  on_both_routes(*this, [&](int shift) {
    for (const Index keys :
         Indices{1, 4, 5, 16, 17, 128, 129, most_counted_keys, most_counted_keys + 1, 5000}) {
      for (const Index size : {0, 1, 300, 9001}) {
        const Indices tags = random_values(size, 0, lesser(keys - 1, INT8_MAX));
        ASSERT_NO_FATAL_FAILURE(test_tags(*this, tags, keys, shift));
        ASSERT_NO_FATAL_FAILURE(
            test_wide_keys(*this, random_values(size, 0, keys - 1), keys, shift));
      }
    }
  });
}

TEST_P(Primitives, PartitionWrapsWhereOneKeyHasAllItems) {
  for (const Index keys : Indices{2, most_counted_keys, most_counted_keys + 1}) {
    test_wide_keys(*this, Indices(40'001, keys - 1), keys, 0);
  }
}

TEST_P(Primitives, PartitionOfOneWildKeyFaults) {
  const Index size = 3000;
  engine().tuning().separate_scratch = true;
  for (const Index keys : Indices{3, most_counted_keys, most_counted_keys + 1}) {
    const auto counts = filled<std::uint8_t>(keys);
    const auto ranks = filled<std::uint8_t>(size);
    for (const Index wild : Indices{INT64_MIN, -1, keys, Index{1} << 32, INT64_MAX}) {
      for (const Index at : {Index{0}, size / 2, size - 1}) {
        Indices spoiled = random_values(size, 0, keys - 1);
        spoiled[at] = wild;
        ASSERT_TRUE(faulted(run(PROBE(partition_keys), counts, ranks, buffer(spoiled))))
            << wild << " at " << at << " among " << keys << " keys";
      }
    }
    // As an unsigned byte, this tag would be one of 256 keys.
    std::vector<std::int8_t> tags(size);
    tags[size / 2] = -1;
    EXPECT_TRUE(faulted(run(PROBE(partition_keys), filled<std::uint32_t>(keys),
                            filled<std::uint32_t>(size), buffer(tags))));
  }
}

TEST_P(Primitives, PartitionIntoAWildlyShortOutputFaults) {
  const auto bytes = [&](Index size) { return filled<std::uint8_t>(size); };
  EXPECT_TRUE(faulted(run(PROBE(partition_keys), bytes(3), bytes(99), filled(100))));
  EXPECT_TRUE(faulted(run(PROBE(partition_keys), bytes(1000), bytes(99), filled(100))));
  EXPECT_TRUE(faulted(run(PROBE(partition_keys), bytes(0), bytes(100), filled(100))));
  EXPECT_TRUE(succeeded(run(PROBE(partition_keys), bytes(0), bytes(0), filled(0))));
}

}  // namespace
}  // namespace serrate::detail::probes
