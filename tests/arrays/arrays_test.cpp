// Building, printing and moving arrays, and their errors. test_operations.py checks the results of
// the whole operations.
#include <gtest/gtest.h>

#include <ranges>
#include <thread>

#include <serrate/arrays.hpp>

#include "text.hpp"

namespace {

using namespace serrate;
using Ints = Array<int>;
using Lists = Array<List<int>>;
using Indices = Array<Index>;

struct Point {
  float x;
  std::int8_t layer;
  static constexpr const char* field_names[] = {"x", "layer"};
  bool operator==(const Point&) const = default;
};

struct Track {
  String name;
  List<Point> points;
  Maybe<Point> end;
};

static_assert(std::ranges::forward_range<List<Point>>);
static_assert(std::is_trivially_copyable_v<List<Maybe<Track>>>);

TEST(Arrays, HoldAndPrintEveryKindOfItem) {
  const std::vector<Array<Track>::Value> values{{"a \"b\"", {{0.1F, -1}, {2, 3}}, std::nullopt},
                                                {"", {}, Point{4, 5}}};
  const Array<Track> tracks(values);
  EXPECT_EQ(tracks.to_vector(), values);
  EXPECT_EQ(text(tracks), R"([("a \"b\"", [{x: 0.1, layer: -1}, {x: 2, layer: 3}], None), )"
                          R"(("", [], {x: 4, layer: 5})])");
  EXPECT_EQ(tracks.type(),
            "2 * (string, var * {x: float32, layer: int8}, ?{x: float32, layer: int8})");
  EXPECT_EQ(text(tracks[&Track::points][&Point::layer]), "[[-1, 3], []]");
  EXPECT_EQ(text(tracks[&Track::end][&Point::x]), "[None, 4]");
  EXPECT_EQ(text(Array<List<bool>>{{true, false}, {}}), "[[true, false], []]");
  EXPECT_EQ(text(Lists()), "[]");
}

TEST(Arrays, PrintTheEndsOfALongList) {
  const Lists lists{std::vector<int>(1000)};
  EXPECT_EQ(
      text(local_index(lists)),
      "[[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, ..., 990, 991, 992, 993, 994, 995, 996, 997, 998, 999]]");
}

TEST(Arrays, BorrowViewsAndKeepThemAlive) {
  Kokkos::View<int*> numbers("numbers", 4);
  Kokkos::deep_copy(numbers, 7);
  const int* const address = numbers.data();
  const Lists lists = from_offsets(Array<std::int32_t>{1, 1, 3}, Ints(numbers));
  EXPECT_GT(numbers.use_count(), 1);
  numbers = {};
  EXPECT_EQ(flatten(lists).view().data(), address + 1);
  EXPECT_EQ(text(lists), "[[], [7, 7]]");
  EXPECT_EQ(text(offsets(lists)), "[0, 0, 2]");
}

TEST(Arrays, MoveBetweenSpacesAndWorkspaces) {
  const Array<List<Maybe<String>>> words{{"one", std::nullopt}, {}, {"three"}};
  const auto on_host = words.to<Kokkos::DefaultHostExecutionSpace>();
  EXPECT_EQ((*on_host.items()[2][0])[1], 'h');
  const Workspace<> own(Kokkos::DefaultExecutionSpace{});
  EXPECT_EQ(concatenate(on_host.to(own), words).part(3, 6).to_vector(), words.to_vector());
#ifdef KOKKOS_ENABLE_SERIAL
  EXPECT_EQ(sort(words.to<Kokkos::Serial>()).to(own).to_vector(), words.to_vector());
#endif
}

TEST(Arrays, AreCheckedOnTheWayIn) {
  const Ints three{1, 2, 3};
  EXPECT_REFUSED(from_offsets(Indices({0, 2, 1, 0}), three),
                 "serrate::from_offsets: the offsets decrease (list 1)");
  EXPECT_REFUSED(from_offsets(Indices({0, 2, 4}), three),
                 "serrate::from_offsets: an offset lies beyond the content (list 1)");
  EXPECT_REFUSED(from_offsets(Indices({-1, 2}), three),
                 "serrate::from_offsets: an offset is negative (list 0)");
  EXPECT_REFUSED(
      from_offsets(Indices(), three),
      "serrate::from_offsets: there must be one more offset than lists, but there is none");
  EXPECT_REFUSED(from_counts(Indices({4, -1}), three),
                 "serrate::from_counts: a count is negative (list 1)");
  EXPECT_REFUSED(from_counts(Indices({1, 1}), three),
                 "serrate::from_counts: the counts add up to 2, but the content has 3 items");
  EXPECT_REFUSED(
      from_counts(Indices({INT64_MAX, INT64_MAX, 5}), three),
      "serrate::from_counts: the counts add up to 2^63 or more, but the content has 3 items");
  using Pair = Tuple<int, int>;
  EXPECT_REFUSED(zip<Pair>(Lists({{1}, {2, 3}, {}}), Lists({{1}, {2}, {3}})),
                 "serrate::zip: the lists differ in length (list 1)");
}

TEST(Operations, NameTheListAndTheIndexOfAnError) {
  const Lists lists{{1, 2, 3}, {4}, {}};
  try {
    (void)take(lists, Array<List<Index>>{{2}, {0, -2}, {0}});
    FAIL();
  } catch (const ArrayError& error) {
    EXPECT_STREQ(error.operation(), "take");
    EXPECT_EQ(error.list(), 1);
    EXPECT_EQ(error.index(), -2);
  }
  EXPECT_REFUSED(at(lists, 1), "serrate::at: index out of range (list 1, index 1)");
  EXPECT_REFUSED(at(lists, Array<Maybe<Index>>({-3, 1, std::nullopt})),
                 "serrate::at: index out of range (list 1, index 1)");
  EXPECT_REFUSED(take(lists, Indices({-3, 3})), "serrate::take: index out of range (index 3)");
  EXPECT_REFUSED(select(lists, Array<List<bool>>({{true, true, true}, {}, {true}})),
                 "serrate::select: the lists differ in length (list 1)");
  EXPECT_REFUSED(broadcast(Ints({1, 2}), lists),
                 "serrate::broadcast: one array has 2 items and another 3");
  EXPECT_REFUSED(slice(lists, 0, 1, 0), "serrate::slice: the step must not be 0");
  EXPECT_REFUSED(pad_none(lists, -1), "serrate::pad_none: the size must not be negative");
  EXPECT_REFUSED(lists.part(2, 4), "serrate::part: an array of 3 items has no part from 2 to 4");
  const auto shorten = [](const Ints& items) { return items.part(0, 1); };
  EXPECT_REFUSED(inside(lists, shorten),
                 "serrate::inside: the operation was given 4 items and returned 1");
  EXPECT_THROW(pad_none(lists, INT64_MAX / 2), std::bad_alloc);
  EXPECT_REFUSED(combinations<8>(Lists(std::vector(2, std::vector<int>(5000)))),
                 "serrate::combinations: number of combinations overflows int64 (list 0)");
  EXPECT_EQ(text(num(lists)), "[3, 1, 0]");
}

TEST(Operations, ReduceAFlatArrayToOneValue) {
  const Array<Maybe<int>> numbers{4, std::nullopt, -2, 9};
  EXPECT_EQ(sum(numbers), 11);
  EXPECT_EQ(argmin(numbers), 2);
  EXPECT_EQ(max(Ints()), std::nullopt);
  EXPECT_TRUE(all(numbers));
}

TEST(Workspaces, ReuseTheMemoryOfDeadArrays) {
  const Workspace<> workspace(Kokkos::DefaultExecutionSpace{});
  const Lists lists(std::vector(1000, std::vector<int>(100)), workspace);
  const Index* const first = flatten(local_index(lists)).view().data();
  const std::size_t peak = workspace.peak_bytes();
  EXPECT_GE(peak, lists.bytes() + 100'000 * sizeof(Index));
  EXPECT_EQ(flatten(local_index(lists)).view().data(), first);
  // Sizes that fit no idle block do not pile up.
  for (Index size = 1; size < 1000; size += 7) (void)local_index(lists.part(0, size));
  EXPECT_LT(workspace.peak_bytes(), peak + peak / 2);
}

TEST(Arrays, TakeIndicesOfAnyIntegerType) {
  const Lists lists{{1, 2, 3}, {4}};
  EXPECT_EQ(text(take(lists, Array<std::int8_t>{-1, 0})), "[[4], [1, 2, 3]]");
  EXPECT_EQ(text(take(lists, Array<List<std::uint16_t>>{{2, 0}, {}})), "[[3, 1], []]");
  EXPECT_EQ(text(at(lists, Array<unsigned>{1, 0})), "[2, 4]");
  EXPECT_EQ(text(at(lists, Array<Maybe<int>>{-1, std::nullopt})), "[3, None]");
  EXPECT_EQ(text(from_offsets(Array<std::size_t>{1, 2, 2}, iota(3))), "[[1], []]");
  EXPECT_REFUSED(take(lists, Array<std::uint64_t>{0, UINT64_MAX}),
                 "serrate::take: a number does not fit its new type (index 1)");
  EXPECT_REFUSED(iota<std::int8_t>(129), "serrate::iota: the last number does not fit int8");
}

TEST(Arrays, TakeIndicesAndMasksInBraces) {
  const Array<int> numbers{7, 8, 9};
  EXPECT_EQ(text(take(numbers, {2, 0, 1})), "[9, 7, 8]");
  EXPECT_EQ(text(select(numbers, {true, false, true})), "[7, 9]");
  EXPECT_EQ(text(concatenate(numbers, {1, 2, 3})), "[7, 8, 9, 1, 2, 3]");
}

TEST(Arrays, ChooseOnlyBetweenWhatFits) {
  const Array<bool> flags{true, false};
  EXPECT_EQ(text(where(flags, Array<String>{"a", "b"}, "none")), "[\"a\", \"none\"]");
  EXPECT_EQ(text(where(flags, Lists{{1}, {2}}, Lists{{}, {3, 4}})), "[[1], [3, 4]]");
  EXPECT_REFUSED(where(flags, iota(2), 0.5), "serrate::where: the value does not fit int64");
  EXPECT_REFUSED(where(flags, 0, iota(3)), "serrate::where: one array has 2 items and another 3");
  EXPECT_REFUSED(where(Array<List<bool>>{{true}}, Lists{{1, 2}}, 0),
                 "serrate::where: the lists differ in length (list 0)");
}

struct Body {
  float position[2];
  Kokkos::Array<int, 1> kind;
  std::int8_t turn[2][2];
  static constexpr const char* field_names[] = {"position", "kind", "turn"};
};

struct Turned {
  KOKKOS_FUNCTION Body operator()(Body body) const {
    body.position[0] = body.position[1] * static_cast<float>(body.turn[0][1] + body.kind[0]);
    return body;
  }
};

TEST(Arrays, HoldFixedSizeArrays) {
  const Array<Body> bodies{{{1, 2}, {3}, {{4, 5}, {6, 7}}}};
  EXPECT_EQ(bodies.type(), "1 * {position: 2 * float32, kind: 1 * int32, turn: 2 * 2 * int8}");
  EXPECT_EQ(text(transform(bodies, Turned{})),
            "[{position: [16, 2], kind: [3], turn: [[4, 5], [6, 7]]}]");
  EXPECT_EQ(bodies.to_vector()[0].turn[1][0], 6);
  const auto positions = bodies[&Body::position];
  EXPECT_EQ(text(zip<FixedArray<float, 2>>(positions.member<1>(), positions.member<0>())),
            "[[2, 1]]");
  EXPECT_EQ(text(zip<Body>(positions, bodies[&Body::kind], bodies[&Body::turn])), text(bodies));
}

TEST(Workspaces, MayBeSharedByThreads) {
  const Lists lists{{1, 2, 3}, {4}};
  const auto work = [&] {
    for (int k = 0; k < 200; ++k) EXPECT_EQ(sum(at(sort(lists, Order::descending), 0)), 7);
  };
  const std::jthread other(work);
  work();
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  return RUN_ALL_TESTS();
}
