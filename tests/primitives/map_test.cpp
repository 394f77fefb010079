#include <algorithm>

#include <serrate/kernels/primitives/common/sources.hpp>

#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

using Bytes = std::vector<std::int8_t>;

TEST_P(Primitives, MapGivesItsExample) {
  const auto last = filled(2);
  EXPECT_TRUE(succeeded(run(PROBE(last_positions), last, buffer({0, 5}), buffer({2, 9}))));
  EXPECT_TRUE(holds(last, {1, 8}));
}

TEST_P(Primitives, MapVisitsEachIndexOnce) {
  for (const Index size : edge_sizes()) {
    const auto visits = filled(size + 1);
    Indices expected(size, 1);
    expected.push_back(0);
    ASSERT_TRUE(succeeded(run(PROBE(map_each), visits, size)));
    ASSERT_TRUE(holds(visits, expected));
  }
}

TEST_P(Primitives, MapOfANegativeCountVisitsNothing) {
  const auto visits = filled(3);
  EXPECT_TRUE(succeeded(run(PROBE(map_each), visits, Index{-3})));
  EXPECT_TRUE(holds(visits, {0, 0, 0}));
}

TEST_P(Primitives, OnceRunsOnce) {
  const auto visits = filled(1);
  EXPECT_TRUE(succeeded(run(PROBE(run_once), visits)));
  EXPECT_TRUE(holds(visits, {1}));
}

TEST_P(Primitives, CheckedMapStoresAllThatPass) {
  for (const Index size : edge_sizes()) {
    const Indices values = random_values(size, 0, 999);
    const auto copy = filled(size, -1);
    ASSERT_TRUE(succeeded(run(PROBE(checked_copy), copy, buffer(values))));
    ASSERT_TRUE(holds(copy, values));
  }
}

TEST_P(Primitives, CheckedMapFindsOneFailureAnywhere) {
  const Index size = edge_sizes().back() + 1;
  const auto copy = filled(size);
  for (const Index at : edge_sizes()) {
    Indices values(size, 1);
    values[at] = -7;
    ASSERT_TRUE(failed(run(PROBE(checked_copy), copy, buffer(values)), negative, at, -7));
  }
}

template <class T>
void test_multiples(Rig& rig) {
  for (const Index size : edge_sizes()) {
    for (const int shift : {0, 1, 3}) {
      std::vector<T> expected(size + 2, -1);
      for (Index i = 0; i < size; ++i) expected[i] = static_cast<T>(3 * i);
      const auto out = rig.filled<T>(size + 2, -1, shift);
      ASSERT_TRUE(succeeded(rig.run(PROBE(store_multiples), out, size)));
      ASSERT_TRUE(holds(out, expected)) << sizeof(T) << " bytes an item, shifted by " << shift;
    }
  }
}

TEST_P(Primitives, MapStoresItemsOfAnyWidthAndAlignment) {
  test_multiples<Index>(*this);
  test_multiples<std::int32_t>(*this);
  test_multiples<std::int8_t>(*this);
}

TEST_P(Primitives, MapOfAWildCountStopsAtItsOutput) {
  for (const Index count : {Index{4}, Index{1} << 40, none}) {
    const auto out = filled<std::int8_t>(3, -1);
    EXPECT_TRUE(faulted(run(PROBE(store_multiples), out, count)));
    EXPECT_TRUE(holds(out, {0, 3, 6}));
  }
}

TEST_P(Primitives, MapFillsOutputsThatAreAlignedDifferently) {
  on_both_routes(*this, [&](int shift) {
    for (const Index size : edge_sizes()) {
      const Indices values = random_values(size, 0, 999);
      const auto copy = filled(size + 1, untouched, shift);
      const auto positions = filled(size + 1, untouched, 3);
      ASSERT_TRUE(succeeded(run(PROBE(checked_pairs), copy, positions, buffer(values))));
      ASSERT_TRUE(holds(copy, with_spare(values)));
      ASSERT_TRUE(holds(positions, with_spare(positions_below(size))));
    }
  });
}

TEST_P(Primitives, CheckedMapLeavesAFailingSlotAlone) {
  on_both_routes(*this, [&](int shift) {
    for (const Index at : {0, 127, 128, 2500, 4999}) {
      Indices values(5000, 1);
      values[at] = -7;
      const auto copy = filled(5000, untouched, shift);
      ASSERT_TRUE(
          failed(run(PROBE(checked_pairs), copy, filled(5000), buffer(values)), negative, at, -7));
      ASSERT_EQ(copy.items()[at], untouched);
    }
  });
}

TEST_P(Primitives, CheckedMapChecksBeyondAWildlyShortOutput) {
  on_both_routes(*this, [&](int shift) {
    Indices values(5000, 1);
    const auto copy = filled(1001, 0, shift);
    EXPECT_TRUE(faulted(run(PROBE(checked_pairs), copy, filled(5000), buffer(values))));
    values[4000] = -7;
    EXPECT_TRUE(
        failed(run(PROBE(checked_pairs), copy, filled(5000), buffer(values)), negative, 4000, -7));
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

TEST_P(Primitives, MapOfBytesTakesEachMisalignment) {
  const std::int8_t addend = 5;
  for (const Index size : {0, 1, 15, 16, 17, 33, 100, 1100}) {
    const Bytes a = converted<std::int8_t>(random_values(size, 0, 127));
    const Bytes b = converted<std::int8_t>(random_values(size + 1, -128, 127, 2));
    Bytes expected(size + 1, untouched);
    for (Index i = 0; i < size; ++i) {
      expected[i] = static_cast<std::int8_t>(a[i] - b[i] + addend + i);
    }
    for (int shift = 0; shift < vector_bytes; ++shift) {
      const auto first = buffer(a, shift);
      const auto second = buffer(b, shift * 7 % vector_bytes);
      for (int out_shift = 0; out_shift < vector_bytes; ++out_shift) {
        const auto out = filled<std::int8_t>(size + 1, untouched, out_shift);
        ASSERT_TRUE(succeeded(run(PROBE(mix_bytes), out, first, second, addend)));
        ASSERT_TRUE(holds(out, expected)) << "shifted by " << shift << " and " << out_shift;
      }
    }
  }
}

TEST_P(Primitives, CheckedMapOfBytesFindsItsFailureAndLeavesItsSlotAlone) {
  const Index size = 40'000;
  const std::int8_t zero = 0;
  const auto zeros = filled<std::int8_t>(size);
  for (const Index at : {0, 12, 13, 14, 28, 29, 1024, 20'000, 39'999}) {
    Bytes bytes(size, 1);
    bytes.back() = -2;
    bytes[at] = -7;
    const auto in = buffer(bytes, 5);
    const auto out = filled<std::int8_t>(size, untouched, 3);
    ASSERT_TRUE(failed(run(PROBE(mix_bytes), out, in, zeros, zero), negative, at, -7));
    ASSERT_EQ(out.items()[at], untouched);
  }
}

TEST_P(Primitives, CheckedMapOfBytesChecksBeyondAWildlyShortOutput) {
  const std::int8_t zero = 0;
  const auto zeros = filled<std::int8_t>(100);
  Bytes bytes(100);
  bytes.back() = -7;
  for (const Index room : {0, 15, 16, 17, 99}) {
    const auto out = filled<std::int8_t>(room);
    EXPECT_TRUE(faulted(run(PROBE(mix_bytes), out, zeros, zeros, zero)));
    EXPECT_TRUE(failed(run(PROBE(mix_bytes), out, buffer(bytes), zeros, zero), negative, 99, -7));
  }
}

TEST_P(Primitives, GridKnowsRowAndColumnAndReadsItsRows) {
  for (const Index columns : {1, 2, 3, 7, 12, 13, 32, 128, 255, 2049, 40'001}) {
    for (const Index rows : {Index{0}, Index{1}, 2 + 257 / columns, 1 + 40'001 / columns}) {
      const Indices bases = random_values(rows, 0, 999);
      Indices expected(rows * columns);
      for (Index cell = 0; cell < rows * columns; ++cell) {
        expected[cell] = bases[cell / columns] + packed(cell / columns, cell % columns);
      }
      const auto cells = filled(rows * columns + 1, untouched);
      ASSERT_TRUE(succeeded(run(PROBE(map_grid), cells, buffer(bases), columns)));
      ASSERT_TRUE(holds(cells, with_spare(expected))) << rows << " by " << columns;
    }
  }
}

TEST_P(Primitives, GridWithoutColumnsHasNoCells) {
  const auto cells = filled(1, untouched);
  for (const Index columns : {0, -3}) {
    EXPECT_TRUE(succeeded(run(PROBE(map_grid), cells, buffer({1, 2}), columns)));
    EXPECT_TRUE(holds(cells, {untouched}));
  }
}

TEST_P(Primitives, GridOfWildlyManyColumnsStopsAtItsOutput) {
  for (const Index columns : {Index{1} << 33, none}) {
    const auto cells = filled(2049, untouched);
    EXPECT_TRUE(faulted(run(PROBE(map_grid), cells, buffer({0, 1, 2}), columns)));
    EXPECT_TRUE(holds(cells, positions_below(2049)));
  }
}

TEST_P(Primitives, CheckedGridStoresEachCellOrFindsItsFirstFailure) {
  on_both_routes(*this, [&](int shift) {
    for (const Index columns : {1, 2, 3, 12, 13, 128, 129, 6000}) {
      SCOPED_TRACE(std::to_string(columns) + " columns");
      const Index size = divide_up(5003, columns) * columns;
      Indices values = random_values(size, 0, 999);
      Indices expected(size);
      for (Index cell = 0; cell < size; ++cell) {
        expected[cell] = packed(cell / columns, cell % columns);
      }
      const auto copy = filled(size + 1, untouched, shift);
      const auto places = filled(size + 1, untouched);
      ASSERT_TRUE(succeeded(run(PROBE(check_grid), buffer(values), columns)));
      ASSERT_TRUE(succeeded(run(PROBE(checked_grid), copy, places, buffer(values), columns)));
      ASSERT_TRUE(holds(copy, with_spare(values)));
      ASSERT_TRUE(holds(places, with_spare(expected)));
      // In a narrow grid, the later failure is in an earlier column.
      values[2999] = -1;
      values[3000] = -2;
      const auto spoiled = buffer(values);
      ASSERT_TRUE(failed(run(PROBE(check_grid), spoiled, columns), negative, 2999, expected[2999]));
      ASSERT_TRUE(
          failed(run(PROBE(checked_grid), copy, places, spoiled, columns), negative, 2999, -1));
    }
  });
}

// No buffer is large enough to reach these cells through a map.
TEST_P(Primitives, GridDividesTheLargestCellsExactly) {
  Indices all_columns = random_values(100, 1, none);
  for (int bit = 1; bit < 63; ++bit) {
    for (const Index step : {-1, 0, 1}) all_columns.push_back((Index{1} << bit) + step);
  }
  for (const Index columns : all_columns) {
    const Grid grid(over(1), columns);
    const Index last_start = none / columns * columns;
    for (const Index cell : {columns - 1, columns, last_start - 1, last_start, none}) {
      ASSERT_EQ(grid.row_of(cell), cell / columns) << cell << " in " << columns << " columns";
    }
  }
}

/// Checks that pieces have marked each of the first `count` positions once, and no other. Those of
/// a Kokkos engine must have the grain.
void test_pieces(Rig& rig, const Indices& marks, Index count, Index grain) {
  Indices expected(marks.size());
  for (Index begin = 0, end = 0; begin < count; begin = end) {
    end = rig.engine().is_kokkos() ? begin + grain : marks[begin] - packed(begin, 0);
    end = std::clamp(end, begin + 1, count);
    std::fill(expected.begin() + begin, expected.begin() + end, packed(begin, end));
  }
  ASSERT_EQ(marks, expected) << count << " positions in pieces of " << grain;
}

TEST_P(Primitives, PiecesCoverEachPositionOnce) {
  for (const Index count : {-3, 0, 1, 31, 32, 33, 1000, 70'001}) {
    for (const Index grain : {1, 7, 32}) {
      const auto marks = filled(greater(count, 0) + 1);
      ASSERT_TRUE(succeeded(run(PROBE(mark_pieces), marks, count, grain)));
      ASSERT_NO_FATAL_FAILURE(test_pieces(*this, marks.items(), count, grain));
    }
  }
}

TEST_P(Primitives, PiecesOfALateCountStopAtItOrAtTheirBound) {
  for (const Index most : {0, 1, 100, 70'001}) {
    for (const Index count : {Index{-3}, Index{0}, most / 3, most, most + 1, none}) {
      const auto marks = filled(most + 1);
      ASSERT_TRUE(succeeded(run(PROBE(mark_late_pieces), marks, filled(1, count), most, Index{7})));
      ASSERT_NO_FATAL_FAILURE(test_pieces(*this, marks.items(), lesser(count, most), 7));
    }
  }
}

}  // namespace
}  // namespace serrate::detail::probes
