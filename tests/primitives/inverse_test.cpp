// The kernel sorts whatever `invert` refuses, so only these tests see a permutation refused
// wrongly.
#include "rig.hpp"

namespace serrate::detail::probes {
namespace {

constexpr Index origin = 5;

/// The positions of a table's items, column by column.
Indices transposed(Index rows, Index columns) {
  Indices positions(rows * columns);
  for (Index i = 0; i < rows * columns; ++i) positions[i] = origin + i % rows * columns + i / rows;
  return positions;
}

/// Tables whose tiles have long runs, short runs in nearby buckets, and, where buckets are forced
/// to be small, so many stray tiles that they are scattered.
std::vector<Indices> tables() {
  return {transposed(1, 1),     transposed(1, 20'001),  transposed(50'001, 3),
          transposed(101, 299), transposed(2, 100'001), transposed(700, 401)};
}

TEST_P(Primitives, InvertsATransposedTable) {
  for (const Indices& index : tables()) {
    const Index size = std::ssize(index);
    SCOPED_TRACE(size);
    Indices expected(size);
    for (Index i = 0; i < size; ++i) expected[index[i] - origin] = i;
    const auto inverse = filled(size, untouched);
    const auto verdict = filled(1, untouched);
    ASSERT_TRUE(succeeded(run(PROBE(invert_index), inverse, verdict, buffer(index))));
    ASSERT_TRUE(holds(verdict, {1}));
    ASSERT_TRUE(holds(inverse, expected));
  }
}

TEST_P(Primitives, RefusesToInvertWildPositions) {
  for (const Indices& index : tables()) {
    const Index size = std::ssize(index);
    if (size == 1) continue;
    for (const Index at : {Index{1}, size / 2, size - 1}) {
      for (const Index position : {index[at - 1], origin, origin - 1, origin + size}) {
        SCOPED_TRACE(testing::Message() << position << " at " << at << " of " << size);
        Indices spoiled = index;
        spoiled[at] = position;
        const auto verdict = filled(1, untouched);
        ASSERT_TRUE(succeeded(run(PROBE(invert_index), filled(size), verdict, buffer(spoiled))));
        ASSERT_TRUE(holds(verdict, {0}));
      }
    }
  }
}

}  // namespace
}  // namespace serrate::detail::probes
