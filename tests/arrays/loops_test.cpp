// Fused loops against plain loops on the host. Functors stand for lambdas, which nvcc does not
// allow in a test's body; the guide and the examples have those.
#include <gtest/gtest.h>

#include <random>

#include <serrate/arrays.hpp>

#include "text.hpp"

namespace {

using namespace serrate;
using Vectors = std::vector<std::vector<int>>;
using Lists = Array<List<int>>;

/// Short lists, and among them lists of the given sizes.
Vectors draw(const std::vector<int>& sizes) {
  std::mt19937 random(sizes.back());
  Vectors lists(12000);
  for (auto& list : lists) list.resize(random() % 7);
  for (const int size : sizes) lists[random() % lists.size()].resize(size);
  lists.emplace_back(sizes.back());
  for (auto& list : lists) {
    for (int& item : list) item = static_cast<int>(random() % 1000);
  }
  return lists;
}

/// Depends on every value and on their order.
struct Mix {
  template <class... Values>
  KOKKOS_FUNCTION int operator()(Values... values) const {
    int mixed = 0;
    ((mixed = (mixed * 31 + values) % 1009), ...);
    return mixed;
  }
};

struct Rare {
  KOKKOS_FUNCTION bool operator()(int value) const { return value % 50 == 0; }
};

struct Double {
  KOKKOS_FUNCTION int operator()(int value) const { return 2 * value; }
};

struct Product {
  KOKKOS_FUNCTION float operator()(float a, float b) const { return a * b; }
};

/// The map `x -> scale * x + shift`. Composing such maps is associative, but does not commute.
struct Affine {
  std::uint32_t scale, shift;
  bool operator==(const Affine&) const = default;
};

struct Compose {
  KOKKOS_FUNCTION Affine operator()(int value) const {
    return {3, static_cast<std::uint32_t>(value)};
  }
  KOKKOS_FUNCTION Affine operator()(Affine a, Affine b) const {
    return {a.scale * b.scale, b.scale * a.shift + b.shift};
  }
};

/// Whether a loop of single numbers has these steps, in this order.
template <class Loop>
void expect_steps(const Loop& loop, const Vectors& expected) {
  std::vector<Affine> composed;
  Vectors rare;
  for (const auto& steps : expected) {
    Affine all{1, 0};
    for (const int step : steps) all = Compose{}(all, Compose{}(step));
    composed.push_back(all);
    std::ranges::copy_if(steps, std::back_inserter(rare.emplace_back()), Rare{});
  }
  EXPECT_TRUE(loop.transform(Compose{}).reduce(Affine{1, 0}, Compose{}).to_vector() == composed);
  EXPECT_TRUE(loop.filter(Rare{}).lists().to_vector() == rare);
}

TEST(Loops, OverItems) {
  // The longest takes every round of merging.
  const Vectors lists = draw({255, 256, 257, 4096, 4097, 300'000});
  const Lists array(lists);
  expect_steps(each(array), lists);

  const Array<Index> sizes = num(array);
  Vectors mixed = lists;
  for (auto& list : mixed) {
    for (int& item : list) item = Mix{}(item, std::ssize(list));
  }
  expect_steps(each(array).with(sizes).transform(Mix{}), mixed);
  const auto rare = each(array).filter(Rare{});
  EXPECT_TRUE(rare.with(sizes).transform(Mix{}).max().to_vector() ==
              max(each(rare.lists()).with(sizes).transform(Mix{}).lists()).to_vector());
  EXPECT_EQ(each(array).transform(Double{}).flatten().to_vector().back(), 2 * lists.back().back());
  EXPECT_TRUE(each(array).sum().to_vector() == sum(array).to_vector());
  EXPECT_TRUE(each(array).argmax().to_vector() == argmax(array).to_vector());
}

TEST(Loops, OverPairsWithNarrowOffsets) {
  const Vectors lists = draw({22, 23, 24, 91, 1500});
  Vectors expected;
  std::vector<std::int32_t> narrow{0};
  for (const auto& list : lists) {
    narrow.push_back(narrow.back() + std::ssize(list));
    auto& steps = expected.emplace_back();
    for (auto a = list.begin(); a != list.end(); ++a) {
      for (auto b = a + 1; b != list.end(); ++b) steps.push_back(Mix{}(*a, *b));
    }
  }
  const Lists array = from_offsets(Array<std::int32_t>(narrow), flatten(Lists(lists)));
  expect_steps(pairs(array).transform(Mix{}), expected);
}

TEST(Loops, OverPreparedTuples) {
  const Lists array(draw({10, 11, 12, 45}));
  Vectors expected;
  for (const auto& list : combinations<4>(array).to_vector()) {
    auto& steps = expected.emplace_back();
    for (const auto& [a, b, c, d] : list) steps.push_back(Mix{}(2 * a, 2 * b, 2 * c, 2 * d));
  }
  expect_steps(tuples<4>(array, Double{}).transform(Mix{}), expected);
}

TEST(Loops, OverCrossProducts) {
  const Vectors first = draw({1, 50, 300, 20'000, 900});
  const Vectors second = draw({64, 257, 5000, 700});
  Vectors expected(first.size());
  for (std::size_t list = 0; list < first.size(); ++list) {
    for (const int a : first[list]) {
      for (const int b : second[list]) expected[list].push_back(Mix{}(a, b));
    }
  }
  const auto loop = cross(Lists(first), Lists(second)).transform(Mix{});
  expect_steps(loop, expected);
  EXPECT_TRUE(loop.min().to_vector() == min(Lists(expected)).to_vector());
}

TEST(Loops, OverTheRowsOfCrossProducts) {
  Vectors first = draw({300, 2});
  Vectors second = draw({256, 257, 300'000});
  first[0].assign(700, 5);
  second[0].assign(300, 7);
  Vectors rows;
  for (std::size_t list = 0; list < first.size(); ++list) {
    for (const int a : first[list]) {
      auto& steps = rows.emplace_back();
      for (const int b : second[list]) steps.push_back(Mix{}(a, b, std::ssize(first[list])));
    }
  }
  const Lists x(first);
  const Lists expected(rows);
  const auto loop = cross(x, Lists(second)).with(num(x)).nested().transform(Mix{});
  const auto in_lists = [&](const auto& each_row) {
    return from_counts(num(x), each_row).to_vector();
  };
  const auto composed = [](const auto& steps) {
    return steps.transform(Compose{}).reduce(Affine{1, 0}, Compose{});
  };
  EXPECT_TRUE(composed(loop).to_vector() == in_lists(composed(each(expected))));
  EXPECT_TRUE(loop.argmin().to_vector() == in_lists(argmin(expected)));
  EXPECT_TRUE(loop.max().to_vector() == in_lists(max(expected)));
  EXPECT_TRUE(loop.lists().to_vector() == in_lists(expected));
}

TEST(Loops, OverPickedLists) {
  const Lists lists(draw({30, 300}));
  const Array<int> rows = flatten(Lists(draw({5})));
  const auto picked = pick(lists, concatenate(rows, {-1}));
  const Lists copied = take(lists, concatenate(rows, {-1}));
  const auto mixed = [](const auto& loop) { return loop.transform(Mix{}).sum().to_vector(); };
  EXPECT_TRUE(each(picked).lists().to_vector() == copied.to_vector());
  EXPECT_TRUE(mixed(pairs(picked, Double{})) == mixed(pairs(copied, Double{})));
  EXPECT_TRUE(mixed(cross(picked, picked)) == mixed(cross(copied, copied)));
  EXPECT_TRUE(mixed(cross(picked, picked).nested()) == mixed(cross(copied, copied).nested()));
  EXPECT_REFUSED(pick(lists, Array<int>{12'001}),
                 "serrate::pick: index out of range (index 12001)");
}

TEST(Loops, OverJoinedPicks) {
  const Lists lists(draw({300, 5000}));
  Vectors chosen = draw({2000});
  chosen[7] = {-1, 0, -1};
  const Lists picks(chosen);
  const Lists copied =
      flatten_inside(inside(picks, [&](const auto& rows) { return take(lists, rows); }));
  expect_steps(each(pick(lists, picks)), copied.to_vector());
  EXPECT_TRUE(each(pick(lists, picks)).max().to_vector() == max(copied).to_vector());
}

TEST(Loops, EndInHistograms) {
  const Lists lists(draw({23, 24, 400}));
  const Bins bins(30, 100, 900);
  const auto expect_histograms = [&](const auto& loop) {
    const Array<int> steps = loop.flatten();
    EXPECT_EQ(loop.histogram(bins).to_vector(), histogram(steps, bins).to_vector());
    EXPECT_EQ(loop.histogram(bins, Double{}, Mix{}).to_vector(),
              histogram(transform(steps, Double{}), bins, transform(steps, Mix{})).to_vector());
  };
  expect_histograms(each(lists).filter(Rare{}));
  expect_histograms(pairs(lists).transform(Mix{}));
}

TEST(Loops, CountFlags) {
  const Lists lists(draw({63, 64, 65, 70'000}));
  const auto expected = sum(each(lists).transform(Rare{}).lists()).to_vector();
  EXPECT_TRUE(each(lists).transform(Rare{}).sum().to_vector() == expected);
  EXPECT_TRUE(each(lists).filter(Rare{}).count().to_vector() == expected);
}

TEST(Loops, ChooseTheFirstBestTriple) {
  const Lists array(draw({12, 13, 90}));
  const auto keys = triples(array).transform(Mix{}).lists();
  EXPECT_TRUE(triples(array).argmin(Mix{}).to_vector() ==
              at(combinations<3>(local_index(array)), argmin(keys)).to_vector());
  const auto doubled = each(array).transform(Double{}).lists();
  EXPECT_TRUE(
      triples(array, Double{}).max(Mix{}).to_vector() ==
      at(combinations<3>(doubled), argmax(triples(doubled).transform(Mix{}).lists())).to_vector());
}

TEST(Loops, SearchAndSkipNaN) {
  Vectors lists{{}, {50, 1}, {50, 100}, std::vector(999, 1), std::vector(999, 50)};
  lists[3][700] = 0;
  EXPECT_EQ(text(each(Lists(lists)).any(Rare{})), "[false, true, true, true, true]");
  EXPECT_EQ(text(each(Lists(lists)).all(Rare{})), "[true, false, true, false, true]");
  constexpr float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_EQ(text(each(Array<List<float>>{{nan, 2, nan, 1}, {nan}}).min()), "[1, None]");
  constexpr float infinity = std::numeric_limits<float>::infinity();
  EXPECT_EQ(text(each(Array<List<float>>{{nan, infinity, infinity}, {infinity, 1}}).argmin()),
            "[1, 1]");
  const auto rows = cross(Array<List<float>>{{nan, infinity, 1}}, Array<List<float>>{{nan, 2, 1}});
  EXPECT_EQ(text(rows.nested().argmin(Product{})), "[[None, 1, 2]]");
  EXPECT_EQ(text(each(Lists()).any(Rare{})), "[]");
}

TEST(Loops, RoundAlikeWhateverTheThreadsAndTheOtherLists) {
  std::vector<float> items(100'000);
  for (std::size_t i = 0; i < items.size(); ++i) items[i] = 1.0F / static_cast<float>(i % 977 + 1);
  // Pieces of 64, and their sums in groups of 64.
  std::vector<float> sums = items;
  while (sums.size() > 1) {
    std::vector<float> merged((sums.size() + 63) / 64);
    for (std::size_t i = 0; i < sums.size(); ++i) merged[i / 64] += sums[i];
    sums = merged;
  }
  const Array<List<float>> lists{items, {1, 2}, items};
  EXPECT_EQ(each(lists).sum().to_vector(), std::vector<float>({sums[0], 3, sums[0]}));
}

TEST(Loops, RefuseWhatTheyCannotRun) {
  const Lists lists{{1}, std::vector<int>(200'000)};
  EXPECT_REFUSED(cross(lists, Lists()), "serrate::cross: one array has 2 items and another 0");
  EXPECT_REFUSED(each(lists).with(Array<Index>{1}),
                 "serrate::with: one array has 2 items and another 1");
  const auto loop = tuples<4>(lists, Double{}).transform(Mix{}).filter(Rare{});
  EXPECT_REFUSED(loop.lists(), "serrate::lists: number of combinations overflows int64 (list 1)");
}

}  // namespace
