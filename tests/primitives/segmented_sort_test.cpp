#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include <serrate/kernels/primitives/segmented_sort.hpp>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

/// Half of the items have arbitrary bits; the others tie on a few values at the type's edges.
template <class T>
std::vector<T> items_with_ties(Index count) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges = {0, 1, static_cast<T>(-1), Limits::lowest(), Limits::max()};
  if constexpr (FloatType<T>) {
    edges.insert(edges.end(), {-T{0}, Limits::quiet_NaN(), -Limits::quiet_NaN(), Limits::infinity(),
                               -Limits::infinity(), Limits::denorm_min(), -Limits::denorm_min()});
  }
  std::vector<T> items;
  items.reserve(count);
  for (const Index draw : random_values(count, INT64_MIN, INT64_MAX)) {
    const auto bits = static_cast<std::uint64_t>(draw);
    const auto arbitrary = std::bit_cast<T>(static_cast<BitsOf<T>>(bits));
    items.push_back(bits % 1001 < 500 ? arbitrary : edges[(bits >> 20U) % edges.size()]);
  }
  return items;
}

/// Whether `a` comes before `b`. NaNs come first in both directions.
template <class T>
bool precedes(T a, T b, bool ascending) {
  if (std::isnan(a) || std::isnan(b)) return !std::isnan(b);
  return ascending ? a < b : b < a;
}

template <class T>
void test_sort(Rig& rig, const Shape& shape, const std::vector<T>& items, bool ascending) {
  SCOPED_TRACE(shape.name + (ascending ? ", ascending, " : ", descending, ") +
               std::to_string(sizeof(T)) + " bytes an item");
  const Index size = std::ssize(items);
  std::vector<T> expected_items(size, 77);
  Indices expected_ranks(size, -1);
  for (Index list = 0; list < shape.lists(); ++list) {
    const Index start = std::min(shape.offsets[list], size);
    const Index stop = std::min(shape.offsets[list + 1], size);
    std::iota(expected_ranks.begin() + start, expected_ranks.begin() + stop, 0);
    std::stable_sort(
        expected_ranks.begin() + start, expected_ranks.begin() + stop,
        [&](Index a, Index b) { return precedes(items[start + a], items[start + b], ascending); });
    for (Index at = start; at < stop; ++at) expected_items[at] = items[start + expected_ranks[at]];
  }
  const auto input = rig.buffer(items, 1);
  const auto offsets = rig.buffer(shape.offsets);
  const auto sorted = rig.filled<T>(size, 77, 3);
  const auto ranks = rig.filled(size, -1);
  const Index lists = shape.lists();
  ASSERT_TRUE(succeeded(rig.run(PROBE(segmented_sort), offsets, lists, input, ascending, sorted)));
  ASSERT_TRUE(holds(sorted, expected_items));
  ASSERT_TRUE(
      succeeded(rig.run(PROBE(segmented_argsort), offsets, lists, input, ascending, ranks)));
  ASSERT_TRUE(holds(ranks, expected_ranks));
}

template <class T>
void test_both_directions(Rig& rig) {
  const Shape shape = {"mixed",
                       offsets_of({1, 2, 3, 0, 7, 17, 33, 64, 200, 1500, 5000, 20'001}, 2)};
  const auto items = items_with_ties<T>(shape.offsets.back() + 1);
  test_sort(rig, shape, items, true);
  test_sort(rig, shape, items, false);
}

TEST_P(Primitives, SortGivesItsExample) {
  const auto items = buffer({3, 1, 2, 9, 8});
  const auto ranks = filled(5, untouched);
  EXPECT_TRUE(
      succeeded(run(PROBE(segmented_argsort), buffer({0, 3, 5}), Index{2}, items, true, ranks)));
  EXPECT_TRUE(holds(ranks, {1, 2, 0, 1, 0}));
}

TEST_P(Primitives, SortByKeyIsStableAndReturnsTheKeys) {
  const auto values = buffer({13, 21, 3, 42, 19, 28});
  const auto offsets = buffer({0, 4, 6});
  const auto ranks = filled(6, untouched);
  const auto digits = filled(6, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(argsort_by_digit), ranks, digits, values, offsets, true)));
  EXPECT_TRUE(holds(ranks, {1, 3, 0, 2, 1, 0}));
  EXPECT_TRUE(holds(digits, {3, 1, 3, 2, 9, 8}));
  EXPECT_TRUE(succeeded(run(PROBE(argsort_by_digit), ranks, digits, values, offsets, false)));
  EXPECT_TRUE(holds(ranks, {0, 2, 3, 1, 0, 1}));
}

TEST_P(Primitives, SortIsStableOnEveryShape) {
  bool ascending = false;
  for (const Shape& shape : shapes(large(100'000))) {
    ascending = !ascending;
    const auto items = items_with_ties<float>(shape.offsets.back() + 1);
    ASSERT_NO_FATAL_FAILURE(test_sort(*this, shape, items, ascending));
  }
}

TEST_P(Primitives, SortOrdersEveryKindOfItemInBothDirections) {
  test_both_directions<float>(*this);
  test_both_directions<double>(*this);
  test_both_directions<Index>(*this);
  test_both_directions<std::uint32_t>(*this);
  test_both_directions<std::int16_t>(*this);
  test_both_directions<std::uint8_t>(*this);
}

// A network sees only the top 50 bits of keys that are spread this wide.
TEST_P(Primitives, SortTellsApartKeysThatDifferInTheirLowestBits) {
  const Shape shape = {"clustered", offsets_of({17, 100, 2047, 2048, 2049, 9000})};
  Indices items = random_values(shape.offsets.back(), 0, 20'000);
  const Indices clusters = random_values(shape.offsets.back(), -2, 1, 2);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] += clusters[i] * (Index{1} << 62);
  test_sort(*this, shape, items, true);
}

// Each level of buckets splits off only the greatest few of such keys.
TEST_P(Primitives, SortCopesWithKeysOfEveryMagnitudeAmongEqualOnes) {
  const Shape shape = {"magnitudes", offsets_of({3000, 50'000})};
  Indices items = random_values(shape.offsets.back(), 0, 999);
  for (Index& item : items) item = item < 63 ? Index{1} << item : 0;
  test_sort(*this, shape, items, false);
}

TEST_P(Primitives, SortOrdersListsOfEveryLengthUpToSeveralBlocks) {
  const Shape shape = {"every length", offsets_of(positions_below(300))};
  test_sort(*this, shape, items_with_ties<double>(shape.offsets.back()), true);
}

// A stable order is checked in one pass, where sorting for comparison would take seconds.
TEST_P(Primitives, SortDividesOneHugeList) {
  const Index size = huge((1 << 23) + 4097);
  const auto items = converted<std::int16_t>(random_values(size, INT16_MIN, INT16_MAX));
  const auto out = filled(size, -1);
  ASSERT_TRUE(succeeded(
      run(PROBE(segmented_argsort), buffer({0, size}), Index{1}, buffer(items), true, out)));
  const Indices ranks = out.items();
  ASSERT_TRUE(std::all_of(ranks.begin(), ranks.end(), [=](Index i) { return is_below(i, size); }));
  const auto out_of_order = [&](Index a, Index b) {
    return std::pair(items[a], a) >= std::pair(items[b], b);
  };
  EXPECT_TRUE(std::adjacent_find(ranks.begin(), ranks.end(), out_of_order) == ranks.end());
}

TEST_P(Primitives, SortOfWildOffsetsCapsThemOrFaults) {
  const Index extent = 9000;
  const auto items = items_with_ties<float>(extent);
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    const Shape shape = {name_of(offsets), offsets};
    Indices capped = offsets;
    for (Index& offset : capped) offset = std::min(offset, extent);
    if (capped[0] >= 0 && std::is_sorted(capped.begin(), capped.end())) {
      ASSERT_NO_FATAL_FAILURE(test_sort(*this, shape, items, true));
    } else {
      ASSERT_TRUE(faulted(run(PROBE(segmented_sort), buffer(offsets), shape.lists(), buffer(items),
                              true, filled<float>(extent))))
          << shape.name;
    }
  }
}

TEST_P(Primitives, SortIntoAWildlyShortOutputFaults) {
  for (const Index size : {2, 50, 3000, 40'000}) {
    const auto items = buffer(items_with_ties<float>(size));
    const auto offsets = buffer({0, size});
    EXPECT_TRUE(faulted(
        run(PROBE(segmented_sort), offsets, Index{1}, items, true, filled<float>(size - 1))));
    EXPECT_TRUE(faulted(run(PROBE(segmented_argsort), offsets, Index{1}, items, true, filled(1))));
  }
}

}  // namespace
}  // namespace serrate::detail::probes
