#include <algorithm>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

template <class Offset>
void test_expand(Rig& rig, const Shape& shape, Index spare = 0) {
  SCOPED_TRACE(shape.name);
  Indices expected_places;
  Indices expected_positions;
  for (Index list = 0; list < shape.lists(); ++list) {
    for (Index at = shape.offsets[list]; at < shape.offsets[list + 1]; ++at) {
      expected_places.push_back(packed(list, at - shape.offsets[list]) + 1);
      expected_positions.push_back(at);
    }
  }
  expected_places.insert(expected_places.end(), spare, 0);
  expected_positions.insert(expected_positions.end(), spare, -1);
  const auto places = rig.filled(shape.items() + spare);
  const auto positions = rig.filled(shape.items() + spare, -1);
  const auto offsets = rig.buffer(converted<Offset>(shape.offsets), 1);
  ASSERT_TRUE(succeeded(rig.run(PROBE(expand_places), places, positions, offsets)));
  ASSERT_TRUE(holds(places, expected_places));
  ASSERT_TRUE(holds(positions, expected_positions));
}

void test_unordered(Rig& rig, const Indices& offsets, Index extent) {
  Indices expected(extent, -1);
  for (Index list = 0; list + 1 < std::ssize(offsets); ++list) {
    for (Index at = offsets[list]; at < offsets[list + 1]; ++at) {
      expected[at] = packed(list, at - offsets[list]);
    }
  }
  const auto places = rig.filled(extent, -1);
  ASSERT_TRUE(succeeded(rig.run(PROBE(expand_in_any_order), places, rig.buffer(offsets))));
  ASSERT_TRUE(holds(places, expected));
  const auto filled = rig.filled(extent, -1);
  ASSERT_TRUE(succeeded(rig.run(PROBE(fill_positions), filled, rig.buffer(offsets))));
  ASSERT_TRUE(holds(filled, expected));
}

/// Whether a list that is not empty leaves `[0, extent)`.
bool leaves(const Indices& offsets, Index extent) {
  const auto outside = [=](Index start, Index stop) {
    return start < stop && (start < 0 || stop > extent);
  };
  return std::adjacent_find(offsets.begin(), offsets.end(), outside) != offsets.end();
}

TEST_P(Primitives, ExpandVisitsEachItemOnce) {
  for (const Shape& shape : shapes(large(300'000))) {
    ASSERT_NO_FATAL_FAILURE(test_expand<Index>(*this, shape));
  }
}

TEST_P(Primitives, ExpandTakesNarrowOffsetsAndSpareCapacity) {
  for (const Shape& shape : shapes(large(40'000))) {
    ASSERT_NO_FATAL_FAILURE(test_expand<std::int32_t>(*this, shape, 5000));
  }
}

TEST_P(Primitives, ExpandTakesOffsetsAtTheLimitsOfTheirType) {
  const Indices sizes = random_values(1000, 0, 9);
  const Index items = offsets_of(sizes).back();
  test_expand<std::uint32_t>(*this, {"across 2^31", offsets_of(sizes, INT32_MAX - items / 2)});
  test_expand<std::uint32_t>(*this, {"up to 2^32", offsets_of(sizes, UINT32_MAX - items)});
  test_expand<std::int32_t>(*this, {"from -2^31", offsets_of(sizes, INT32_MIN)});
  test_expand<Index>(*this, {"up to 2^63", offsets_of(sizes, INT64_MAX - items)});
}

TEST_P(Primitives, ExpandDividesOneHugeList) {
  test_expand<Index>(*this, {"huge", offsets_of({2, large((1 << 23) + 4097), 0, 3}, 1)});
}

TEST_P(Primitives, ExpandFaultsOnOneItemTooMany) {
  for (const Shape& shape : shapes(large(40'000))) {
    if (shape.items() == 0) continue;
    const auto places = filled(shape.items() - 1);
    const auto positions = filled(shape.items());
    ASSERT_TRUE(faulted(run(PROBE(expand_places), places, positions, buffer(shape.offsets))))
        << shape.name;
  }
}

TEST_P(Primitives, ExpandFaultsOnOneDecreaseAnywhere) {
  const Indices ascending = offsets_of(Indices(edge_sizes().back() + 1, 1), 1);
  const auto places = filled(ascending.back());
  const auto positions = filled(ascending.back());
  for (const Index at : edge_sizes()) {
    Indices offsets = ascending;
    offsets[at + 1] = offsets[at] - 1;
    ASSERT_TRUE(faulted(run(PROBE(expand_places), places, positions, buffer(offsets)))) << at;
  }
}

TEST_P(Primitives, ExpandOfWildOffsetsFaults) {
  const Index extent = 9000;
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    const auto places = filled(extent);
    const auto positions = filled(extent);
    const Status status = run(PROBE(expand_places), places, positions, buffer(offsets));
    const bool valid = std::is_sorted(offsets.begin(), offsets.end()) &&
                       distance(offsets.front(), offsets.back()) <= extent;
    ASSERT_TRUE(valid ? succeeded(status) : faulted(status))
        << offsets.size() << " offsets from " << offsets.front() << " to " << offsets.back();
    ASSERT_EQ(run(PROBE(fill_slots), places, buffer(offsets)).error, status.error);
  }
}

TEST_P(Primitives, FillListsStoresEachRunAndNothingAfterTheLast) {
  for (const Shape& shape : shapes(large(300'000))) {
    Indices expected;
    for (Index list = 0; list < shape.lists(); ++list) {
      const Index size = shape.offsets[list + 1] - shape.offsets[list];
      for (Index rank = 0; rank < size; ++rank) expected.push_back(packed(list, rank));
    }
    expected.insert(expected.end(), shape.lists() % 2 * 20, -1);
    const auto places = filled(std::ssize(expected), -1, 1);
    ASSERT_TRUE(succeeded(run(PROBE(fill_slots), places, buffer(shape.offsets)))) << shape.name;
    ASSERT_TRUE(holds(places, expected)) << shape.name;
  }
}

TEST_P(Primitives, FillListsStoresBytesInListsOfEveryLengthAroundABlock) {
  Indices offsets = {0};
  std::vector<std::uint8_t> expected;
  for (Index list = 0; list < 1000; ++list) {
    for (Index rank = 0; rank < list * 7 % 150; ++rank) {
      expected.push_back(static_cast<std::uint8_t>(list + rank));
    }
    offsets.push_back(std::ssize(expected));
  }
  expected.push_back(0);
  const auto bytes = filled<std::uint8_t>(std::ssize(expected));
  ASSERT_TRUE(succeeded(run(PROBE(fill_bytes), bytes, buffer(offsets))));
  ASSERT_TRUE(holds(bytes, expected));
}

TEST_P(Primitives, CheckedExpandReportsTheFirstItemThatFails) {
  for (const Shape& shape : shapes(large(100'000))) {
    Indices items(shape.offsets.back(), 1);
    const auto offsets = buffer(shape.offsets);
    ASSERT_TRUE(succeeded(run(PROBE(check_items), buffer(items), offsets))) << shape.name;
    if (shape.items() == 0) continue;
    const Index first = shape.offsets[0] + shape.items() / 3;
    std::fill(items.begin() + first, items.end(), -1);
    const auto start = std::upper_bound(shape.offsets.begin(), shape.offsets.end(), first) - 1;
    ASSERT_TRUE(failed(run(PROBE(check_items), buffer(items), offsets), Error::index_negative,
                       start - shape.offsets.begin(), first - *start))
        << shape.name;
  }
}

TEST_P(Primitives, ExpandUnorderedTakesOrderedLists) {
  for (const Shape& shape : shapes(large(100'000))) {
    ASSERT_NO_FATAL_FAILURE(test_unordered(*this, shape.offsets, shape.offsets.back() + 2))
        << shape.name;
  }
}

TEST_P(Primitives, ExpandUnorderedLetsTheLastListWin) {
  test_unordered(*this, {4, 7, 0, 5}, 8);
  test_unordered(*this, {5, 0}, 8);
  for (const Index extent : {10, 700, 50'000}) {
    test_unordered(*this, random_values(60, 0, extent, extent), extent);
  }
  Indices offsets = offsets_of(random_values(3000, 0, 5));
  offsets[2500] -= 40;
  test_unordered(*this, offsets, offsets.back());
}

TEST_P(Primitives, ExpandUnorderedOfWildOffsetsFaultsIfAListLeaves) {
  const Index extent = 900;
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    SCOPED_TRACE(testing::Message() << offsets.size() << " offsets from " << offsets.front()
                                    << " to " << offsets.back());
    if (leaves(offsets, extent)) {
      ASSERT_TRUE(faulted(run(PROBE(expand_in_any_order), filled(extent), buffer(offsets))));
      ASSERT_TRUE(faulted(run(PROBE(fill_positions), filled(extent), buffer(offsets))));
    } else {
      ASSERT_NO_FATAL_FAILURE(test_unordered(*this, offsets, extent));
    }
  }
}

}  // namespace
}  // namespace serrate::detail::probes
