// Views and items that outlive their arrays. New arrays would take over any memory that they lost.
#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include <serrate/arrays.hpp>

#include "text.hpp"

namespace {

using namespace serrate;
using Host = Kokkos::DefaultHostExecutionSpace;
using IndexLists = Array<List<Index>>;
using HostLists = Array<List<Index>, Host>;

// A plain List cannot be made of the items of a temporary, but of those that have been given a
// name.
using Items = decltype(std::declval<IndexLists>().items());
using FirstItem = decltype(std::declval<IndexLists>().items()[0]);
static_assert(!std::is_constructible_v<List<List<Index>>, Items>);
static_assert(!std::is_assignable_v<List<List<Index>>&, Items>);
static_assert(!std::is_constructible_v<List<Index>, FirstItem>);
static_assert(!std::is_constructible_v<Maybe<List<Index>>, FirstItem>);
static_assert(std::is_convertible_v<const Items&, List<List<Index>>>);

template <class Space>
void reuse_memory(const Workspace<Space>& workspace) {
  const std::vector others(20, std::vector<Index>{-1, -1, -1});
  std::vector<Array<Index, Space>> alive;
  alive.reserve(others.size());
  for (const auto& values : others) alive.emplace_back(values, workspace);
}

TEST(Views, KeepTheirMemoryAlive) {
  const IndexLists lists{{1, 2}, {}, {4}};
  const auto sums = sum(lists).view();
  const Kokkos::View<const Index*> sizes = num(lists).view();
  const auto last = Kokkos::subview(flatten(sort(lists)).view(), std::pair(1, 3));
  Array<Index> named = offsets(lists.part(1, 3));
  const auto starts = named.view();
  named = {};
  reuse_memory(lists.workspace());
  EXPECT_EQ(text(Array<Index>(sums)), "[3, 0, 4]");
  EXPECT_EQ(text(Array<Index>(sizes)), "[2, 0, 1]");
  EXPECT_EQ(text(Array<Index>(last)), "[2, 4]");
  EXPECT_EQ(text(Array<Index>(starts)), "[0, 0, 1]");
  EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), sums)(2), 4);
}

TEST(Views, OutliveTheirWorkspaceAndThenLetGo) {
  const Kokkos::View<int*> numbers("numbers", 3);
  auto view = Array<int>(numbers, Workspace<>(Kokkos::DefaultExecutionSpace{})).view();
  EXPECT_EQ(view.data(), numbers.data());
  EXPECT_EQ(numbers.use_count(), 2);
  view = {};
  EXPECT_EQ(numbers.use_count(), 1);
}

TEST(Views, OfATemporaryServeInOneExpression) {
  const Kokkos::View<Index*> copy("copy", 2);
  Kokkos::deep_copy(copy, sum(IndexLists{{1, 2}, {4}}).view());
  EXPECT_EQ(text(Array<Index>(copy)), "[3, 4]");
  EXPECT_EQ(sum(HostLists{{1, 2}, {4}}).view()(1), 4);
}

TEST(ItemsOfATemporary, KeepTheirMemoryAlive) {
  const HostLists lists{{2, 1}, {}, {4}};
  const auto sums = sum(lists).items();
  const auto first = sort(lists).items()[0];
  const auto word = *Array<Maybe<String>, Host>{"word"}.items()[0];
  reuse_memory(lists.workspace());
  EXPECT_EQ(std::vector(sums.begin(), sums.end()), std::vector<Index>({3, 0, 4}));
  EXPECT_EQ(std::vector(first.begin(), first.end()), std::vector<Index>({1, 2}));
  EXPECT_EQ(std::string(word.begin(), word.end()), "word");

  std::vector<Index> seen;
  for (const Index item : sort(lists).items()[0]) {
    reuse_memory(lists.workspace());
    seen.push_back(item);
  }
  EXPECT_EQ(seen, std::vector<Index>({1, 2}));
}

struct FirstOf {
  Items lists;

  KOKKOS_FUNCTION Index operator()(Index list) const { return lists[list][0]; }
};

TEST(ItemsOfATemporary, MayBeCapturedByAKernel) {
  const Array<Index> rows{1, 0};
  const FirstOf least{sort(IndexLists{{2, 1}, {5, 4}}).items()};
  reuse_memory(rows.workspace());
  EXPECT_EQ(text(transform(rows, least)), "[4, 1]");
}

/// Kokkos would abort if these destroyed a View then, or from its version 5.1 on an instance.
void outlive_kokkos() {
  {
    const IndexLists lists{{1, 2}, {}, {4}};
    const Array<Index> sums = sum(lists);
    static_cast<void>(sums.view());
    const Array borrowing(Kokkos::View<float*>("mine", 3));
    Kokkos::finalize();
    try {
      static_cast<void>(sum(lists));
    } catch (const std::logic_error& error) {
      std::cerr << error.what();
    }
  }
  std::_Exit(0);
}

TEST(ArrayDeathTest, MayBeDestroyedAfterKokkosButNotUsed) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(outlive_kokkos(), testing::ExitedWithCode(0), "use arrays before Kokkos::finalize");
}

}  // namespace
