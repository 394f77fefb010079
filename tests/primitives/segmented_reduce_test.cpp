#include <cmath>
#include <limits>
#include <numeric>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

/// A list for which the blocks of a GPU must grow.
constexpr Index beyond_gpu_blocks = gpu_fold_block * gpu_fold_blocks + 4097;

/// Checks the digests of any offsets. A list that leaves the items is a fault and counts as empty.
template <class Item>
void test_digests(Rig& rig, const Indices& offsets, Index extent, int shift = 0) {
  const auto items = converted<Item>(random_values(extent, -100, 100));
  Indices expected;
  for (Index list = 0; list + 1 < std::ssize(offsets); ++list) {
    const Index start = offsets[list];
    const Index stop = offsets[list + 1];
    const bool outside = start < stop && (start < 0 || stop > extent);
    Index digest = wrapping_add(1, digest_of(list, start, stop));
    for (Index at = start; at < stop && !outside; ++at) {
      digest = wrapping_add(digest, digest_of(list, at - start, items[at]));
    }
    expected.push_back(digest);
  }
  const auto digests = rig.filled(std::ssize(expected), 1);
  const Status status =
      rig.run(PROBE(digest_lists), digests, rig.buffer(items, shift), rig.buffer(offsets));
  ASSERT_TRUE(leaves(offsets, extent) ? faulted(status) : succeeded(status));
  ASSERT_TRUE(holds(digests, expected));
}

/// Values of many magnitudes, so that another order of additions gives other bits.
template <class T>
std::vector<T> rough_values(Index count) {
  std::vector<T> values;
  for (const Index draw : random_values(count, -(Index{1} << 50), Index{1} << 50)) {
    values.push_back(static_cast<T>(static_cast<double>(draw) / 3e9 / (1 << (draw & 15))));
  }
  return values;
}

template <class T>
std::vector<T> sums_of(Rig& rig, const std::vector<T>& items, const Indices& offsets,
                       int shift = 0) {
  const auto sums = rig.filled<T>(std::ssize(offsets) - 1, 77);
  EXPECT_TRUE(
      succeeded(rig.run(PROBE(sum_lists), sums, rig.buffer(items, shift), rig.buffer(offsets))));
  return sums.items();
}

template <class T>
void test_float_sums(Rig& rig, const Shape& shape) {
  const std::vector<T> items = rough_values<T>(shape.offsets.back());
  const std::vector<T> sums = sums_of(rig, items, shape.offsets);
  for (Index list = 0; list < shape.lists(); ++list) {
    T in_order = 0;
    long double exact = 0;
    long double magnitude = 0;
    for (Index at = shape.offsets[list]; at < shape.offsets[list + 1]; ++at) {
      in_order += items[at];
      exact += items[at];
      magnitude += std::abs(items[at]);
    }
    const Index size = shape.offsets[list + 1] - shape.offsets[list];
    if (size <= short_list_limit) {
      ASSERT_EQ(sums[list], in_order) << shape.name << ", list " << list;
    }
    const long double bound = std::sqrt(size) * std::numeric_limits<T>::epsilon() * magnitude;
    ASSERT_LE(std::abs(sums[list] - exact), bound) << shape.name << ", list " << list;
  }
}

/// Each list's sum among others must have the bits that it has alone, in any form of its space.
template <class T>
void test_float_bits(Rig& rig, Index longest) {
  Rig plain({"", rig.on_device() ? Workers::device : Workers::serial, true, false});
  const Indices sizes = {65, 3, 100, 0, 1000, 2049, longest, 16'385, 40, 70'001, 129};
  const Indices offsets = offsets_of(sizes, 3);
  const std::vector<T> items = rough_values<T>(offsets.back());
  const std::vector<T> sums = sums_of(rig, items, offsets, 1);
  for (std::size_t list = 0; list < sizes.size(); ++list) {
    const std::vector<T> own(items.begin() + offsets[list], items.begin() + offsets[list + 1]);
    EXPECT_EQ(sums[list], sums_of(plain, own, {0, sizes[list]})[0]) << sizes[list] << " items";
  }
}

TEST_P(Primitives, SegmentedReduceGivesItsExample) {
  EXPECT_EQ(sums_of<Index>(*this, {1, 2, 3}, {0, 2, 3}), (Indices{3, 3}));
}

TEST_P(Primitives, SegmentedReduceFoldsEachItemOnceAndFinishesEachListOnce) {
  for (const Shape& shape : shapes(large(300'000))) {
    ASSERT_NO_FATAL_FAILURE(test_digests<Index>(*this, shape.offsets, shape.offsets.back()))
        << shape.name;
  }
}

TEST_P(Primitives, SegmentedReduceTakesMisalignedBytes) {
  int shift = 0;
  for (const Shape& shape : shapes(large(100'000))) {
    shift = (shift + 1) % 16;
    const Index extent = shape.offsets.back();
    ASSERT_NO_FATAL_FAILURE(test_digests<std::int8_t>(*this, shape.offsets, extent, shift))
        << shape.name << ", shifted by " << shift;
    const auto items = converted<std::uint8_t>(random_values(extent, 0, 255));
    std::vector<std::uint8_t> expected;
    expected.reserve(shape.lists());
    for (Index list = 0; list < shape.lists(); ++list) {
      expected.push_back(std::accumulate(items.begin() + shape.offsets[list],
                                         items.begin() + shape.offsets[list + 1], std::uint8_t{0}));
    }
    ASSERT_TRUE(sums_of(*this, items, shape.offsets, shift) == expected) << shape.name;
  }
}

TEST_P(Primitives, SegmentedReduceDividesOneHugeList) {
  const Index size = on_device() ? beyond_gpu_blocks : huge(beyond_gpu_blocks);
  const Indices offsets = offsets_of({2, size, 0, 3}, 1);
  test_digests<std::int8_t>(*this, offsets, offsets.back());
}

TEST_P(Primitives, SegmentedReduceTakesListsThatOverlapOrAreReversed) {
  test_digests<Index>(*this, {4, 7, 0, 5}, 8);
  test_digests<Index>(*this, random_values(5000, 0, 200), 200);
  test_digests<Index>(*this, random_values(300, 0, 9000), 9000);
  Indices whole(80);
  for (std::size_t k = 1; k < whole.size(); k += 2) whole[k] = 70'000;
  test_digests<Index>(*this, whole, 70'000);
}

TEST_P(Primitives, SegmentedReduceOfWildOffsetsFaultsIfAListLeaves) {
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(9000)) {
    ASSERT_NO_FATAL_FAILURE(test_digests<Index>(*this, offsets, 9000)) << name_of(offsets);
  }
}

TEST_P(Primitives, SegmentedReduceTakesRegularLists) {
  for (const Index size : edge_sizes()) {
    const Index lists = 2 + 20'000 / (size + 1);
    const Indices items = random_values(lists * size, -100, 100);
    Indices expected;
    for (Index list = 0; list < lists; ++list) {
      Index digest = wrapping_add(1, digest_of(list, list * size, (list + 1) * size));
      for (Index rank = 0; rank < size; ++rank) {
        digest = wrapping_add(digest, digest_of(list, rank, items[list * size + rank]));
      }
      expected.push_back(digest);
    }
    const auto digests = filled(lists, 1);
    ASSERT_TRUE(succeeded(run(PROBE(digest_regular), digests, buffer(items), size)));
    ASSERT_TRUE(holds(digests, expected)) << "lists of " << size;
  }
}

TEST_P(Primitives, SegmentedReduceFoldsShortListsLeftToRightWithTheirOwnReducer) {
  for (const Shape& shape : shapes(large(50'000))) {
    const Indices items = random_values(shape.offsets.back(), -100, 100);
    Indices expected(shape.lists());
    for (Index list = 0; list < shape.lists(); ++list) {
      const Index start = shape.offsets[list];
      const Index stop = shape.offsets[list + 1];
      const Index factor = stop - start <= short_list_limit ? 3 : 1;
      for (Index at = start; at < stop; ++at) {
        expected[list] = wrapping_add(wrapping_multiply(expected[list], factor), items[at]);
      }
    }
    const auto folds = filled(shape.lists(), -1);
    ASSERT_TRUE(
        succeeded(run(PROBE(fold_short_apart), folds, buffer(items), buffer(shape.offsets))));
    ASSERT_TRUE(holds(folds, expected)) << shape.name;
  }
}

TEST_P(Primitives, SegmentedReduceGoesOnUntilAStateIsFinal) {
  for (const Shape& shape : shapes(large(50'000))) {
    // Each list gets no bit, one or both, at ranks near its start or anywhere.
    std::vector<std::int8_t> items(shape.offsets.back());
    const Indices draws = random_values(2 * shape.lists(), 0, INT32_MAX, shape.items());
    Indices expected(shape.lists());
    for (Index k = 0; k < std::ssize(draws); ++k) {
      const Index list = k / 2;
      const Index size = shape.offsets[list + 1] - shape.offsets[list];
      if (size == 0 || draws[k] % 5 == 0) continue;
      const Index rank = draws[k] / 5 % (draws[k] % 5 < 3 ? lesser(size, 20) : size);
      items[shape.offsets[list] + rank] |= 1 + k % 2;
      expected[list] |= 1 + k % 2;
    }
    const auto ors = filled(shape.lists(), untouched);
    ASSERT_TRUE(
        succeeded(run(PROBE(or_lists), ors, filled(0), buffer(items), buffer(shape.offsets))));
    ASSERT_TRUE(holds(ors, expected)) << shape.name;
  }
}

TEST_P(Primitives, SegmentedReduceSkipsTheRestOfALongListThatItsOpeningDecides) {
  const Indices offsets = offsets_of({65, 1000, 100'000, 1000}, 1);
  std::vector<std::int8_t> items(offsets.back(), 1);
  for (const Index list : {0, 1, 2}) items[offsets[list] + host_fold_width - 1] = 2;
  const auto ors = filled(4, untouched);
  const auto visits = filled(4);
  ASSERT_TRUE(succeeded(run(PROBE(or_lists), ors, visits, buffer(items), buffer(offsets))));
  EXPECT_TRUE(holds(ors, {3, 3, 3, 1}));
  const Indices added = visits.items();
  for (const Index list : {0, 1, 2}) EXPECT_LE(added[list], gpu_opening_items) << "list " << list;
  EXPECT_GE(added[3], 1000);
}

TEST_P(Primitives, FloatSumsAreSequentialIfShortAndAccurateIfLong) {
  for (const Shape& shape : shapes(large(100'000))) {
    ASSERT_NO_FATAL_FAILURE(test_float_sums<float>(*this, shape));
    ASSERT_NO_FATAL_FAILURE(test_float_sums<double>(*this, shape));
  }
}

TEST_P(Primitives, FloatSumsDependOnTheirListAlone) {
  test_float_bits<float>(*this, on_device() ? large(beyond_gpu_blocks) : huge(beyond_gpu_blocks));
  test_float_bits<double>(*this, 300'001);
}

}  // namespace
}  // namespace serrate::detail::probes
