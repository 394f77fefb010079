// The ingredients of generators keep their promises, and reach the oddities that they claim.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include <serrate/harness/draws.hpp>
#include <serrate/harness/tolerances.hpp>

#include "toy_kernel.hpp"

namespace serrate::detail::harness {
namespace {

Draft draft_of(const Recipe& recipe, bool size_counts_lists = false) {
  return {toy::kernel(), toy::kernel().specialisations[0], recipe, size_counts_lists};
}

Draft benchmark_draft(Shape shape, const std::string& variant = "") {
  return draft_of({1, 300'000, shape, 0, Purpose::benchmark, variant});
}

Recipe fuzz_recipe(std::uint64_t seed) {
  return {seed, static_cast<Index>(seed % 97), all_shapes[seed % all_shapes.size()], 3};
}

TEST(Draws, BenchmarkShapesHaveTheirDistributions) {
  for (const auto& [shape, mean] : std::map<Shape, double>{
           {Shape::short_lists, 3}, {Shape::medium_lists, 40}, {Shape::long_lists, 1000}}) {
    Draft draft = benchmark_draft(shape);
    const Integers lengths = draw_lengths(draft);
    ASSERT_EQ(total_of(lengths), draft.size());
    const auto whole_lists = static_cast<double>(lengths.size() - 1);
    double squares = 0;
    for (Index i = 0; i < count_of(lengths) - 1; ++i) squares += std::pow(lengths[i] - mean, 2);
    EXPECT_NEAR(draft.size() / whole_lists, mean, 0.01 * mean);
    EXPECT_NEAR(squares / whole_lists, mean, 0.25 * mean) << "a Poisson's variance is its mean";
  }
  Draft skewed = benchmark_draft(Shape::skewed);
  const Integers lengths = draw_lengths(skewed, {.lists = 100'000});
  EXPECT_NEAR(std::count(lengths.begin(), lengths.end(), 0), 100'000 * (1 - std::pow(2, -1.1)),
              500);
  EXPECT_GT(*std::max_element(lengths.begin(), lengths.end()), 5000);
  Draft one = benchmark_draft(Shape::one);
  EXPECT_EQ(draw_lengths(one), Integers{300'000});
}

TEST(Draws, BenchmarkVariantsSetRatesAndOrders) {
  Draft sparse = benchmark_draft(Shape::one, "10%, ordered");
  Draft dense = benchmark_draft(Shape::one, "50%, shuffled");
  EXPECT_NEAR(count_set(draw_missing(sparse, 100'000)), 10'000, 500);
  EXPECT_NEAR(count_set(draw_missing(dense, 100'000)), 50'000, 500);
  const Integers ordered = draw_carry(sparse, 100'000, 70'000);
  const Integers shuffled = draw_carry(dense, 100'000, 70'000);
  EXPECT_TRUE(std::is_sorted(ordered.begin(), ordered.end()));
  EXPECT_EQ(ordered.back(), 69'999);
  EXPECT_FALSE(std::is_sorted(shuffled.begin(), shuffled.end()));

  const std::vector<Scenario> all = scenarios(toy::kernel());
  ASSERT_EQ(all.size(), 10);
  EXPECT_EQ(all[0].judge, Judge::copy);
  EXPECT_EQ(all[1].judge, Judge::peers);
  const Call call =
      generate(toy::kernel(), toy::kernel().specialisations[0], all[8].recipe(1, 100));
  EXPECT_EQ(bytes_moved(call), 4 + 100 * 4 + 2 * 8 + 2 * 8);
}

TEST(Draws, FuzzedLengthsKeepTheirOptions) {
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Draft draft = draft_of(fuzz_recipe(seed));
    ASSERT_EQ(total_of(draw_lengths(draft)), draft.size());
    for (const Index length : draw_lengths(draft, {.least = 2, .most = 5})) {
      ASSERT_TRUE(length >= 2 && length <= 5);
    }
    const Integers both = draw_lengths(draft, {.items = 50, .lists = 7});
    ASSERT_TRUE(both.size() == 7 && total_of(both) == 50);
    Draft by_lists = draft_of(fuzz_recipe(seed), true);
    ASSERT_EQ(count_of(draw_lengths(by_lists)), draft.size());
    for (const Index i : draw_faults(draft, draft.size())) ASSERT_TRUE(is_below(i, draft.size()));
    for (const Index i : draw_carry(draft, draft.size(), 5)) ASSERT_TRUE(is_below(i, 5));
  }
}

TEST(Draws, FuzzedRangesAreValidAndOdd) {
  std::map<std::string, bool> seen;
  for (std::uint64_t seed = 0; seed < 1000; ++seed) {
    Draft draft = draft_of(fuzz_recipe(seed));
    const Integers lengths = draw_lengths(draft);
    const bool disjoint = seed % 2 == 0;
    const Ranges lists = draw_ranges(draft, lengths, {.limit = UINT32_MAX, .disjoint = disjoint});
    ASSERT_LE(lists.extent, UINT32_MAX);
    seen["above 2^31"] |= lists.extent > INT32_MAX;
    seen["more lists than items"] |= lists.count() > 2 * draft.size() + 10;
    std::map<Index, int> owners;
    for (Index i = 0; i < lists.count(); ++i) {
      ASSERT_EQ(lists.size(i), lengths[i]);
      seen["wild empty list"] |= lists.starts[i] < 0;
      if (lengths[i] == 0) continue;
      ASSERT_TRUE(lists.starts[i] >= 0 && lists.stops[i] <= lists.extent);
      seen["out of order"] |=
          disjoint && !owners.empty() && lists.starts[i] < owners.begin()->first;
      for (Index at = lists.starts[i]; at < lists.stops[i]; ++at) {
        seen["overlap"] |= ++owners[at] > 1;
        ASSERT_TRUE(!disjoint || owners[at] == 1);
      }
    }
    seen["first offset above 0"] |= draw_offsets(draft, lengths)[0] > 0;
    const Buffer& items = draw_items(draft, "items", 20);
    for (const char* const word : {"nan", "inf", "-inf", "-0"}) seen[word] |= items.text(0) == word;
    seen["longer than needed"] |= items.size() > 20;
  }
  for (const auto& [oddity, reached] : seen) EXPECT_TRUE(reached) << oddity;
}

TEST(Draft, RefusesWrongNamesAndMissingParameters) {
  Draft draft = draft_of({});
  EXPECT_THROW(draft.scalar("list", 1), std::logic_error);
  EXPECT_THROW(draft.output("items", 1), std::logic_error);
  EXPECT_THROW(std::move(draft).finish(), std::logic_error);
}

Buffer repeated(Index count, double value) {
  Buffer buffer(Type::float64, count);
  for (Index i = 0; i < count; ++i) buffer.set_real(i, value);
  return buffer;
}

TEST(Tolerances, FollowTheBounds) {
  const auto sum = [](Index count, double term) {
    return sum_tolerance(Type::float32, 0, count, [term](Index /*i*/) { return term; });
  };
  EXPECT_EQ(sum(32, 0.25), 0);
  EXPECT_EQ(sum(33, -0.25), 2 * 32 * 0x1p-24 * 33 * 0.25);
  EXPECT_EQ(sum(1000, 3), 0);
  EXPECT_EQ(sum(1000, any_result), 0);
  EXPECT_EQ(sum(1000, 1e36), any_result);

  EXPECT_EQ(product_tolerance(repeated(32, 2), 0, 32), 0);
  EXPECT_NEAR(product_tolerance(repeated(53, 2), 0, 53), 2 * 52, 1e-9);
  EXPECT_EQ(product_tolerance(repeated(40, 0), 0, 40), 0);
  EXPECT_EQ(product_tolerance(repeated(40, 1e-10), 0, 40), any_result);
  EXPECT_NEAR(complex_product_tolerance(repeated(212, 1), 0, 106), 2 * 105 * 3, 1e-6);
  EXPECT_TRUE(std::isnan(complex_product_tolerance(repeated(80, any_result), 0, 40)));
}

}  // namespace
}  // namespace serrate::detail::harness
