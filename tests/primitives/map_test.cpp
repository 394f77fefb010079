#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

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

TEST_P(Primitives, CheckedMapVisitsAllThatPass) {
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
    ASSERT_TRUE(
        failed(run(PROBE(checked_copy), copy, buffer(values)), Error::index_negative, at, -7));
  }
}

template <class T>
void test_tabulate(Rig& rig) {
  for (const Index size : edge_sizes()) {
    for (const int shift : {0, 1, 3}) {
      std::vector<T> expected(size + 2, -1);
      for (Index i = 0; i < size; ++i) expected[i] = static_cast<T>(i % 101);
      const auto out = rig.filled<T>(size + 2, -1, shift);
      ASSERT_TRUE(succeeded(rig.run(PROBE(tabulate_residues), out, size)));
      ASSERT_TRUE(holds(out, expected)) << sizeof(T) << " bytes an item, shifted by " << shift;
    }
  }
}

TEST_P(Primitives, TabulateStoresItemsOfAnyWidthAndAlignment) {
  test_tabulate<Index>(*this);
  test_tabulate<std::int32_t>(*this);
  test_tabulate<std::int8_t>(*this);
}

TEST_P(Primitives, TabulateOfAWildCountStopsAtItsOutput) {
  for (const Index count : {Index{4}, Index{1} << 40, none}) {
    const auto out = filled<std::int8_t>(3, -1);
    EXPECT_TRUE(faulted(run(PROBE(tabulate_residues), out, count)));
    EXPECT_TRUE(holds(out, {0, 1, 2}));
  }
}

TEST_P(Primitives, GridMapKnowsRowAndColumn) {
  for (const Index size : {0, 1, 257, 2048, 40'001}) {
    for (const Index columns : Indices{1, 2, 3, 7, 32, 255, 2049, 40'001, Index{1} << 33, none}) {
      Indices expected(size);
      for (Index cell = 0; cell < size; ++cell) {
        expected[cell] = 1 + packed(cell / columns, cell % columns);
      }
      const auto cells = filled(size, 1);
      ASSERT_TRUE(succeeded(run(PROBE(map_grid), cells, columns)));
      ASSERT_TRUE(holds(cells, expected)) << columns << " columns";
    }
  }
}

}  // namespace
}  // namespace serrate::detail::probes
