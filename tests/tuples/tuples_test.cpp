// The arithmetic of combinations, at sizes whose tuples no test could store.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

#include <serrate/kernels/tuples/unranking.hpp>
#include <serrate/reference/combinations.hpp>

namespace serrate::detail {
namespace {

TupleCount expected_count(Index depths, Index width) {
  const std::optional<Index> count = reference::tuples::count(depths, width);
  return count ? static_cast<TupleCount>(*count) : too_many;
}

/// All numbers up to 80, those around each power of two, and some of every magnitude.
std::vector<Index> magnitudes() {
  std::vector<Index> values = {INT64_MAX - 1, INT64_MAX};
  for (Index value = 0; value <= 80; ++value) values.push_back(value);
  std::mt19937_64 random(1);
  for (int bits = 6; bits < 63; ++bits) {
    const Index power = Index{1} << bits;
    values.insert(values.end(), {power - 1, power, power + 1});
    for (int k = 0; k < 4; ++k) values.push_back(power + static_cast<Index>(random() % power));
  }
  return values;
}

TEST(Tuples, AreCountedExactlyOrAreTooMany) {
  const std::vector<Index> values = magnitudes();
  for (const Index width : values) {
    if (width == 0) continue;
    for (const Index depths : values) {
      ASSERT_EQ(count_tuples(depths, width), expected_count(depths, width))
          << depths << " depths, width " << width;
    }
  }
}

template <int width>
void expect_unranked(Index later) {
  std::array<Index, width> depths{};
  NarrowTuples<width>::unrank(later, depths.data());
  TupleCount sum = 0;
  for (int j = 0; j < width; ++j) sum += expected_count(depths[j], width - j);
  EXPECT_EQ(sum, static_cast<TupleCount>(later)) << "width " << width;
  EXPECT_TRUE(depths.back() >= 0 && std::is_sorted(depths.rbegin(), depths.rend())) << later;
}

/// Roots are least sure where the first depth changes.
template <int width>
void expect_all_unranked() {
  constexpr Index limit = Index{1} << 56;
  for (const Index value : magnitudes()) {
    if (value < limit) expect_unranked<width>(value);
    const TupleCount change = expected_count(value, width);
    if (change == 0 || change >= limit) continue;
    expect_unranked<width>(static_cast<Index>(change) - 1);
    expect_unranked<width>(static_cast<Index>(change));
  }
}

TEST(Tuples, AreUnrankedExactlyInAListOfAnyLength) {
  expect_all_unranked<2>();
  expect_all_unranked<3>();
  expect_all_unranked<4>();
}

}  // namespace
}  // namespace serrate::detail
