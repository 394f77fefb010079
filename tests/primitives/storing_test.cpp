#include <algorithm>
#include <numeric>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

constexpr Index untouched = -9;

/// Runs `test(shift)` with outputs that go through the cache, and with ones that go past it and
/// begin at several places in a line.
template <class Test>
void on_both_routes(Rig& rig, const Test& test) {
  ASSERT_NO_FATAL_FAILURE(test(0));
  rig.engine().tuning().host_grain = 1;
  for (const int shift : {1, 6}) {
    SCOPED_TRACE("past the cache, shifted by " + std::to_string(shift));
    ASSERT_NO_FATAL_FAILURE(test(shift));
  }
}

Indices with_spare(Indices items) {
  items.push_back(untouched);
  return items;
}

Indices positions_up_to(Index size) {
  Indices positions(size);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

TEST_P(Primitives, StoredMapFillsOutputsThatAreAlignedDifferently) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : edge_sizes()) {
      const Indices values = random_values(size, 0, 999);
      const auto copy = filled(size + 1, untouched, shift);
      const auto positions = filled(size + 1, untouched, 3);
      ASSERT_TRUE(succeeded(run(PROBE(store_checked), copy, positions, buffer(values))));
      ASSERT_TRUE(holds(copy, with_spare(values)));
      ASSERT_TRUE(holds(positions, with_spare(positions_up_to(size))));
    }
  });
}

TEST_P(Primitives, StoredMapLeavesAFailingSlotAlone) {
  on_both_routes(*this, [&](int shift) {
    for (const Index at : {0, 127, 128, 2500, 4999}) {
      Indices values(5000, 1);
      values[at] = -7;
      const auto copy = filled(5000, untouched, shift);
      ASSERT_TRUE(failed(run(PROBE(store_checked), copy, filled(5000), buffer(values)),
                         Error::index_negative, at, -7));
      ASSERT_EQ(copy.items()[at], untouched);
    }
  });
}

TEST_P(Primitives, StoredMapChecksBeyondAWildlyShortOutput) {
  on_both_routes(*this, [&](int shift) {
    Indices values(5000, 1);
    const auto copy = filled(1001, 0, shift);
    EXPECT_TRUE(faulted(run(PROBE(store_checked), copy, filled(5000), buffer(values))));
    values[4000] = -7;
    EXPECT_TRUE(failed(run(PROBE(store_checked), copy, filled(5000), buffer(values)),
                       Error::index_negative, 4000, -7));
  });
}

TEST_P(Primitives, StoredGridKnowsRowAndColumnAndFindsItsFailure) {
  const Index size = 5003;
  on_both_routes(*this, [&](int shift) {
    for (const Index columns : Indices{1, 2, 3, 12, 13, 128, 129, 6000, none}) {
      Indices values = random_values(size, 0, 999);
      Indices expected(size);
      for (Index cell = 0; cell < size; ++cell)
        expected[cell] = packed(cell / columns, cell % columns);
      const auto copy = filled(size + 1, untouched, shift);
      const auto places = filled(size + 1, untouched);
      ASSERT_TRUE(succeeded(run(PROBE(store_grid), copy, places, buffer(values), columns)));
      ASSERT_TRUE(holds(copy, with_spare(values))) << columns << " columns";
      ASSERT_TRUE(holds(places, with_spare(expected))) << columns << " columns";
      values[3001] = -1;
      values[3002] = -2;
      ASSERT_TRUE(failed(run(PROBE(store_grid), copy, places, buffer(values), columns),
                         Error::index_negative, 3001, -1));
    }
  });
}

void test_odd(Rig& rig, const Indices& values, int shift) {
  Indices odd;
  Indices positions;
  Indices ranks;
  for (Index i = 0; i < std::ssize(values); ++i) {
    ranks.push_back(values[i] % 2 != 0 ? std::ssize(odd) : -1);
    if (values[i] % 2 == 0) continue;
    odd.push_back(values[i]);
    positions.push_back(i);
  }
  const auto input = rig.buffer(values);
  const auto odd_out = rig.filled(std::ssize(odd) + 1, untouched, shift);
  const auto positions_out = rig.filled(std::ssize(odd), untouched);
  const auto ranks_out = rig.filled(std::ssize(values), untouched, shift);
  ASSERT_TRUE(succeeded(rig.run(PROBE(store_odd), odd_out, positions_out, ranks_out, input)));
  ASSERT_TRUE(holds(odd_out, with_spare(odd)));
  ASSERT_TRUE(holds(positions_out, positions));
  ASSERT_TRUE(holds(ranks_out, ranks));
  if (odd.empty()) return;
  const auto too_short = rig.filled(std::ssize(odd) - 1);
  ASSERT_TRUE(faulted(rig.run(PROBE(store_odd), odd_out, too_short, ranks_out, input)));
}

TEST_P(Primitives, StoredCompactionKeepsManyFewOrAll) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : edge_sizes()) {
      ASSERT_NO_FATAL_FAILURE(test_odd(*this, random_values(size, 0, 999), shift));
    }
    Indices few = random_values(40'000, 0, 99);
    for (Index& value : few) value = value == 0 ? 1 : 2;
    ASSERT_NO_FATAL_FAILURE(test_odd(*this, few, shift));
    ASSERT_NO_FATAL_FAILURE(test_odd(*this, Indices(5000, 1), shift));
  });
}

TEST_P(Primitives, StoredExpandAndFillCoverEveryShape) {
  on_both_routes(*this, [&](int shift) {
    for (const Shape& shape : shapes(large(40'000))) {
      SCOPED_TRACE(shape.name);
      Indices items = random_values(shape.offsets.back(), 0, 999);
      Indices sums;
      Indices places;
      for (Index list = 0; list < shape.lists(); ++list) {
        for (Index at = shape.offsets[list]; at < shape.offsets[list + 1]; ++at) {
          sums.push_back(items[at] + list);
          places.push_back(packed(list, at - shape.offsets[list]));
        }
      }
      const auto offsets = buffer(shape.offsets);
      const auto out = filled(shape.items() + 1, untouched, shift);
      ASSERT_TRUE(succeeded(run(PROBE(store_items), out, buffer(items), offsets)));
      ASSERT_TRUE(holds(out, with_spare(sums)));
      ASSERT_TRUE(succeeded(run(PROBE(fill_slots), out, offsets)));
      ASSERT_TRUE(holds(out, with_spare(places)));
      if (shape.items() == 0) continue;
      const Index at = shape.offsets.front() + shape.items() / 2;
      items.back() = items[at] = -3;
      ASSERT_TRUE(failed(run(PROBE(store_items), out, buffer(items), offsets),
                         Error::index_negative, at, -3));
    }
  });
}

TEST_P(Primitives, StoredExpandOfWildOffsetsFaults) {
  const Index extent = 9000;
  const auto items = filled(extent, 1);
  on_both_routes(*this, [&](int shift) {
    for (const Indices& offsets : wild_offsets(extent)) {
      if (offsets.front() == offsets.back() && std::ranges::is_sorted(offsets)) continue;
      ASSERT_TRUE(
          faulted(run(PROBE(store_items), filled(extent, 0, shift), items, buffer(offsets))));
    }
  });
}

TEST_P(Primitives, GatherOfScatteredPicksFaultsOnlyOnAWildOne) {
  const Indices source = random_values(50'000, 0, 999);
  Indices picks = random_values(3000, 0, std::ssize(source) - 1, 2);
  Indices expected(picks.size());
  std::ranges::transform(picks, expected.begin(), [&](Index pick) { return source[pick]; });
  const auto out = filled(std::ssize(picks));
  EXPECT_TRUE(succeeded(run(PROBE(gather_items), out, buffer(source), buffer(picks))));
  EXPECT_TRUE(holds(out, expected));
  picks[1024] = none;
  EXPECT_TRUE(faulted(run(PROBE(gather_items), out, buffer(source), buffer(picks))));
}

}  // namespace
}  // namespace serrate::detail::probes
