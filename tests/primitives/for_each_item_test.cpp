#include <algorithm>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

/// `packed(list, rank)` for each item, in order.
Indices places_of(const Indices& offsets) {
  Indices places;
  for (Index list = 0; list + 1 < std::ssize(offsets); ++list) {
    const Index size = offsets[list + 1] - offsets[list];
    for (Index rank = 0; rank < size; ++rank) places.push_back(packed(list, rank));
  }
  return places;
}

/// `packed(list, 0)` for each list, from which `fill_from_starts` stores `places_of`.
Indices first_places(const Indices& offsets) {
  Indices starts = positions_below(std::ssize(offsets) - 1);
  for (Index& start : starts) start = packed(start, 0);
  return starts;
}

template <class Offset>
void test_visits(Rig& rig, const Shape& shape, Index spare = 0) {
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
  ASSERT_TRUE(succeeded(rig.run(PROBE(visit_places), places, positions, offsets)));
  ASSERT_TRUE(holds(places, expected_places));
  ASSERT_TRUE(holds(positions, expected_positions));
}

void test_any_order(Rig& rig, const Indices& offsets, Index extent) {
  Indices expected(extent, -1);
  for (Index list = 0; list + 1 < std::ssize(offsets); ++list) {
    for (Index at = offsets[list]; at < offsets[list + 1]; ++at) {
      expected[at] = packed(list, at - offsets[list]);
    }
  }
  const auto places = rig.filled(extent, -1);
  ASSERT_TRUE(succeeded(rig.run(PROBE(fill_positions), places, rig.buffer(offsets))));
  ASSERT_TRUE(holds(places, expected));
}

TEST_P(Primitives, ForEachItemGivesItsExample) {
  const auto carry = filled(5, untouched);
  EXPECT_TRUE(succeeded(run(PROBE(fill_from_starts), carry, buffer({0, 2, 5}), buffer({10, 20}))));
  EXPECT_TRUE(holds(carry, {10, 11, 20, 21, 22}));
}

TEST_P(Primitives, ForEachItemVisitsEachItemOnce) {
  for (const Shape& shape : shapes(large(300'000))) {
    ASSERT_NO_FATAL_FAILURE(test_visits<Index>(*this, shape));
  }
}

TEST_P(Primitives, ForEachItemTakesNarrowOffsetsAndSpareCapacity) {
  for (const Shape& shape : shapes(large(40'000))) {
    ASSERT_NO_FATAL_FAILURE(test_visits<std::int32_t>(*this, shape, 5000));
  }
}

TEST_P(Primitives, ForEachItemTakesOffsetsAtTheLimitsOfTheirType) {
  const Indices sizes = random_values(1000, 0, 9);
  const Index items = offsets_of(sizes).back();
  test_visits<std::uint32_t>(*this, {"across 2^31", offsets_of(sizes, INT32_MAX - items / 2)});
  test_visits<std::uint32_t>(*this, {"up to 2^32", offsets_of(sizes, UINT32_MAX - items)});
  test_visits<std::int32_t>(*this, {"from -2^31", offsets_of(sizes, INT32_MIN)});
  test_visits<Index>(*this, {"up to 2^63", offsets_of(sizes, INT64_MAX - items)});
}

TEST_P(Primitives, ForEachItemDividesOneHugeList) {
  test_visits<Index>(*this, {"huge", offsets_of({2, huge((1 << 23) + 4097), 0, 3}, 1)});
}

TEST_P(Primitives, ForEachItemVisitsRegularListsWholeOrByItem) {
  for (const Index each : {0, 1, 3, 17, 2049, 40'001}) {
    for (const Index lists : {Index{0}, Index{1}, 2 + large(40'000) / (each + 1)}) {
      Indices expected = places_of(offsets_of(Indices(lists, each)));
      const auto places = filled(lists * each + 1, -1);
      expected.push_back(-1);
      ASSERT_TRUE(succeeded(run(PROBE(visit_regular), places, lists, each)));
      ASSERT_TRUE(holds(places, expected)) << lists << " lists of " << each;
    }
  }
}

TEST_P(Primitives, ForEachItemFaultsOnOneItemTooMany) {
  for (const Shape& shape : shapes(large(40'000))) {
    if (shape.items() == 0) continue;
    SCOPED_TRACE(shape.name);
    const auto places = filled(shape.items() - 1);
    const auto offsets = buffer(shape.offsets);
    ASSERT_TRUE(faulted(run(PROBE(visit_places), places, filled(shape.items()), offsets)));
    ASSERT_TRUE(faulted(run(PROBE(fill_from_starts), places, offsets, filled(shape.lists()))));
  }
}

TEST_P(Primitives, ForEachItemFaultsOnOneDecreaseAnywhere) {
  for (const Index at : edge_sizes()) {
    const Index lists = at + 1 + at % 300;
    Indices offsets = offsets_of(Indices(lists, 1), 1);
    offsets[at + 1] = offsets[at] - 1;
    const auto places = filled(lists + 1);
    const auto spoiled = buffer(offsets);
    ASSERT_TRUE(faulted(run(PROBE(visit_places), places, filled(lists + 1), spoiled))) << at;
    ASSERT_TRUE(faulted(run(PROBE(fill_from_starts), places, spoiled, filled(lists)))) << at;
  }
}

TEST_P(Primitives, ForEachItemOfWildOffsetsFaults) {
  const Index extent = 9000;
  const auto items = filled(extent, 1);
  engine().tuning().separate_scratch = true;
  on_both_routes(*this, [&](int shift) {
    for (const Indices& offsets : wild_offsets(extent)) {
      const auto places = filled(extent, 0, shift);
      const auto other = filled(extent);
      const auto wild = buffer(offsets);
      const auto lists = filled(std::ssize(offsets) - 1);
      const bool is_valid = std::is_sorted(offsets.begin(), offsets.end()) &&
                            distance(offsets.front(), offsets.back()) <= extent;
      for (const Status& status : {
               run(PROBE(visit_places), places, other, wild),
               run(PROBE(fill_from_starts), places, wild, lists),
               run(PROBE(fill_bytes), filled<std::uint8_t>(extent), wild, lists, lists),
               run(PROBE(checked_items), places, other, items, wild),
           }) {
        ASSERT_TRUE(is_valid ? succeeded(status) : faulted(status)) << name_of(offsets);
      }
    }
  });
}

TEST_P(Primitives, FillStoresEachRunAndNothingAfterTheLast) {
  on_both_routes(*this, [&](int shift) {
    for (const Shape& shape : shapes(large(100'000))) {
      Indices expected = places_of(shape.offsets);
      expected.insert(expected.end(), shape.lists() % 2 * 20, untouched);
      const auto places = filled(std::ssize(expected), untouched, shift);
      const auto starts = buffer(first_places(shape.offsets));
      ASSERT_TRUE(succeeded(run(PROBE(fill_from_starts), places, buffer(shape.offsets), starts)))
          << shape.name;
      ASSERT_TRUE(holds(places, expected)) << shape.name;
    }
  });
}

TEST_P(Primitives, FillStoresBytesFromRunsThatABlockKeeps) {
  Indices every_length = positions_below(1000);
  for (Index& size : every_length) size = size * 7 % 150;
  for (const Indices& sizes : {every_length, Indices(5000, 1), random_values(5000, 0, 2), {9000}}) {
    const Index lists = std::ssize(sizes);
    const Indices firsts = random_values(lists, 0, 255);
    const Indices steps = random_values(lists, -3, 3, 2);
    std::vector<std::uint8_t> expected;
    for (Index list = 0; list < lists; ++list) {
      for (Index rank = 0; rank < sizes[list]; ++rank) {
        expected.push_back(static_cast<std::uint8_t>(firsts[list] + rank * steps[list]));
      }
    }
    expected.push_back(0);
    const auto bytes = filled<std::uint8_t>(std::ssize(expected), 0, 3);
    ASSERT_TRUE(succeeded(run(PROBE(fill_bytes), bytes, buffer(offsets_of(sizes, 4)),
                              buffer(firsts), buffer(steps))));
    ASSERT_TRUE(holds(bytes, expected)) << lists << " lists";
  }
}

TEST_P(Primitives, CheckedFillStoresEachItemOrReportsTheFirstThatFails) {
  on_both_routes(*this, [&](int shift) {
    for (const Shape& shape : shapes(large(40'000))) {
      SCOPED_TRACE(shape.name);
      Indices items = random_values(shape.offsets.back(), 0, 999);
      const Indices covered(items.begin() + shape.offsets.front(), items.end());
      // A run may be asked for these, but they are in no list.
      items.insert(items.end(), fill_width, -1);
      const auto offsets = buffer(shape.offsets);
      const auto copy = filled(shape.items() + 1, untouched, shift);
      const auto places = filled(shape.items() + 1, untouched);
      ASSERT_TRUE(succeeded(run(PROBE(checked_items), copy, places, buffer(items), offsets)));
      ASSERT_TRUE(holds(copy, with_spare(covered)));
      ASSERT_TRUE(holds(places, with_spare(places_of(shape.offsets))));
      if (shape.items() == 0) continue;
      const Index first = shape.offsets.front() + shape.items() / 3;
      std::fill(items.begin() + first, items.end(), -1);
      const auto start = std::upper_bound(shape.offsets.begin(), shape.offsets.end(), first) - 1;
      ASSERT_TRUE(failed(run(PROBE(checked_items), copy, places, buffer(items), offsets), negative,
                         start - shape.offsets.begin(), first - *start));
    }
  });
}

TEST_P(Primitives, FillInAnyOrderTakesOrderedLists) {
  for (const Shape& shape : shapes(large(100'000))) {
    ASSERT_NO_FATAL_FAILURE(test_any_order(*this, shape.offsets, shape.offsets.back() + 2))
        << shape.name;
  }
}

TEST_P(Primitives, FillInAnyOrderLetsTheLastListWin) {
  test_any_order(*this, {4, 7, 0, 5}, 8);
  test_any_order(*this, {5, 0}, 8);
  for (const Index extent : {10, 700, 50'000}) {
    test_any_order(*this, random_values(60, 0, extent, extent), extent);
  }
  Indices offsets = offsets_of(random_values(3000, 0, 5));
  offsets[2500] -= 40;
  test_any_order(*this, offsets, offsets.back());
}

TEST_P(Primitives, FillInAnyOrderOfWildOffsetsFaultsIfAListLeaves) {
  const Index extent = 900;
  engine().tuning().separate_scratch = true;
  for (const Indices& offsets : wild_offsets(extent)) {
    SCOPED_TRACE(name_of(offsets));
    if (leaves(offsets, extent)) {
      ASSERT_TRUE(faulted(run(PROBE(fill_positions), filled(extent), buffer(offsets))));
    } else {
      ASSERT_NO_FATAL_FAILURE(test_any_order(*this, offsets, extent));
    }
  }
}

}  // namespace
}  // namespace serrate::detail::probes
