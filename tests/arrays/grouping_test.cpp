// Groups and histograms at sizes where their ways change, and what they refuse. test_keys.py
// compares them with NumPy.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include <serrate/arrays.hpp>

#include "text.hpp"

namespace {

using namespace serrate;

struct Wide {
  std::int8_t a;
  std::int16_t b;
  float c[5];
  Index d;
  bool operator==(const Wide&) const = default;
};

struct Pair {
  int a, b;
  bool operator==(const Pair&) const = default;
};

/// Half of the keys are among the first three.
template <class Key, class Make>
void expect_groups(int size, Index groups, const Make& make) {
  using Item = decltype(make(0));
  std::mt19937 random(size);
  std::vector<Key> keys(size);
  std::vector<Item> items;
  std::vector<std::vector<Item>> expected(groups);
  for (int i = 0; i < size; ++i) {
    keys[i] = static_cast<Key>(random() % (i % 2 == 0 ? groups : std::min<Index>(groups, 3)));
    expected[keys[i]].push_back(items.emplace_back(make(i)));
  }
  const auto lists = group_by(Array<Item>(items), Array<Key>(keys), groups);
  EXPECT_TRUE(lists.to_vector() == expected) << size << " items in " << groups << " groups";
  EXPECT_TRUE(bincount(Array<Key>(keys), groups).to_vector() == num(lists).to_vector());
}

TEST(Groups, KeepTheOrderOfTheirItems) {
  const auto wide = [](int i) {
    const auto real = static_cast<float>(i);
    return Wide{
        static_cast<std::int8_t>(i), static_cast<std::int16_t>(i), {real, 1, 2, 3, -real}, i};
  };
  for (const Index groups : {1, 2, 256, 257, 512, 513, 70'000}) {
    for (const int size : {0, 1, 40'000}) {
      expect_groups<int>(size, groups, wide);
      expect_groups<std::uint64_t>(size, groups, [](int i) { return i; });
    }
  }
  expect_groups<std::uint16_t>(5000, 60'000, [](int i) { return Pair{i, -i}; });
  expect_groups<Index>(600'000, 300'000, [](int i) { return Index{i} << 20U; });
}

TEST(Groups, TakeKeysThatAreInOrder) {
  EXPECT_EQ(text(group_by(Array<Pair>{{1, 2}, {3, 4}, {5, 6}}, Array<Index>{0, 2, 2}, 4)),
            "[[(1, 2)], [], [(3, 4), (5, 6)], []]");
}

TEST(Groups, RefuseAKeyThatIsInNone) {
  const Array<int> items{7, 8, 9};
  const std::string words = ": a key is negative or not below 3 (index 1)";
  EXPECT_REFUSED(group_by(items, Array<int>{0, 3, 4}, 3), "serrate::group_by" + words);
  EXPECT_REFUSED(group_by(items, Array<std::int8_t>{0, -1, 1}, 3), "serrate::group_by" + words);
  EXPECT_REFUSED(group_by(items, Array<Index>{0, Index{1} << 32U, 1}, 3),
                 "serrate::group_by" + words);
  EXPECT_REFUSED(bincount(Array<std::uint64_t>{0, UINT64_MAX}, 3), "serrate::bincount" + words);
  EXPECT_REFUSED(bincount(Array<int>{2, -1}), "serrate::bincount" + words);
  EXPECT_REFUSED(group_by(items, items, 0),
                 "serrate::group_by: a key is negative or not below 0 (index 0)");
  EXPECT_REFUSED(group_by(items, items, -1),
                 "serrate::group_by: there can be 0 to 2^32 groups, and not -1");
  EXPECT_REFUSED(group_by(items, Array<int>{0}),
                 "serrate::group_by: one array has 3 items and another 1");
}

TEST(Groups, TakeKeysFromOneEndOfTheirTypeToTheOther) {
  EXPECT_EQ(text(group_by(iota(3), Array<Index>{INT64_MAX, INT64_MIN, INT64_MAX})),
            "[(-9223372036854775808, [1]), (9223372036854775807, [0, 2])]");
  EXPECT_EQ(text(group_by(iota(3), Array<std::int8_t>{1, -1, 1})), "[(-1, [1]), (1, [0, 2])]");
}

double total_of(const std::vector<double>& weights) {
  const Array<float> values(std::vector<float>(weights.size()));
  return histogram(values, Bins(1, 0, 1), Array<double>(weights)).to_vector()[0];
}

TEST(Histograms, AddWeightsExactly) {
  using Limits = std::numeric_limits<double>;
  EXPECT_EQ(total_of({}), 0);
  EXPECT_EQ(total_of({1e300, 1e-300, -1e300}), 1e-300);
  EXPECT_EQ(total_of({-1e16, -1, 1e16, 0}), -1);
  EXPECT_EQ(total_of({Limits::denorm_min(), Limits::denorm_min()}), 2 * Limits::denorm_min());
  EXPECT_EQ(total_of({Limits::max(), Limits::max(), -Limits::max()}), Limits::max());
  EXPECT_EQ(total_of({Limits::max(), Limits::max()}), Limits::infinity());
  EXPECT_EQ(total_of({1, -Limits::infinity()}), -Limits::infinity());
  EXPECT_TRUE(std::isnan(total_of({Limits::infinity(), -Limits::infinity()})));
  EXPECT_TRUE(std::isnan(total_of({1, Limits::quiet_NaN()})));
  EXPECT_EQ(total_of(std::vector<double>(1 << 20, 0.1)), 0.1 * (1 << 20));
}

TEST(Histograms, PutAnEdgeIntoTheBinAboveIt) {
  for (const Bins& bins :
       {Bins(1000, -0.3, 0.7), Bins(49, 0, 1), Bins::between({-1e300, 0, 0.1})}) {
    std::vector<double> values = bins.edges();
    for (const double edge : bins.edges()) values.push_back(std::nextafter(edge, -HUGE_VAL));
    values.insert(values.end(), {-HUGE_VAL, HUGE_VAL, std::nan("")});
    std::vector<Index> expected(bins.edges().size() + 1, 2);
    expected.back() = 3;
    EXPECT_EQ(histogram(Array<double>(values), bins.with_flow()).to_vector(), expected);
  }
}

TEST(Histograms, RefuseBinsThatAreNone) {
  const std::string words =
      "serrate::Bins: there must be two edges or more, each above the one before it";
  EXPECT_REFUSED(Bins(0, 0, 1), "serrate::Bins: there can be 1 to 2^30 equal bins, and not 0");
  EXPECT_REFUSED(Bins(2, 1, 1), words);
  EXPECT_REFUSED(Bins(2, 0, HUGE_VAL), words);
  EXPECT_REFUSED(Bins::between({0}), words);
  EXPECT_REFUSED(Bins::between({0, std::nan(""), 1}), words);
}

}  // namespace
