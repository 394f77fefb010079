// The public functions of the reference, on standard containers.
#include <gtest/gtest.h>

#include <array>
#include <span>
#include <vector>

#include <serrate/reference.hpp>

namespace serrate::reference {
namespace {

using Indices = std::vector<Index>;

TEST(Reference, TakesVectorsArraysAndSpans) {
  const std::array<std::uint32_t, 3> starts = {4, 9, 0};
  std::vector<std::uint32_t> stops = {7, 9, 2};
  Indices offsets(6, -1);
  EXPECT_TRUE(list_array::compact_offsets(std::span(offsets).subspan(1), starts, stops, 3).ok());
  EXPECT_EQ(offsets, (Indices{-1, 0, 3, 3, 5, -1}));
}

TEST(Reference, TakesAVectorOfVectorsAsATable) {
  std::vector<Indices> columns(2, Indices(3));
  Indices totals(2);
  EXPECT_TRUE(regular_array::combinations(columns, totals, Indices(), 2, false, 3, 1).ok());
  EXPECT_EQ(columns, (std::vector<Indices>{{0, 0, 1}, {1, 2, 2}}));
  EXPECT_EQ(totals, (Indices{3, 3}));
}

TEST(Reference, NamesTheKernelAndTheListThatFailed) {
  Indices offsets(3);
  const Status status = list_array::compact_offsets(offsets, Indices{0, 5}, Indices{1, 4}, 2);
  EXPECT_EQ(status.error, Error::stops_before_starts);
  EXPECT_EQ(to_string(status), "list_array::compact_offsets: stops[i] < starts[i] (at 1)");
}

TEST(Reference, StaysInsideAShortOutput) {
  Indices offsets(3, -1);
  const auto two = std::span(offsets).first(2);
  EXPECT_EQ(list_array::compact_offsets(two, Indices{0, 5}, Indices{1, 7}, 2).error,
            Error::out_of_bounds);
  EXPECT_EQ(offsets[2], -1);
}

TEST(Reference, RefusesAnOutputThatOverlapsButNotInputsThatDo) {
  Indices memory = {0, 2, 5, -1, -1, -1};
  const std::span all(memory);
  const auto into = [&](std::span<Index> offsets) {
    return list_array::compact_offsets(offsets, all.first(2), all.subspan(1, 2), 2).error;
  };
  EXPECT_EQ(into(all.subspan(2)), Error::output_overlaps);
  EXPECT_EQ(memory, (Indices{0, 2, 5, -1, -1, -1}));
  EXPECT_EQ(into(all.subspan(3)), Error::none);
  EXPECT_EQ(memory, (Indices{0, 2, 5, 0, 2, 5}));

  Indices totals(2);
  const std::vector columns = {all.first(3), all.subspan(2, 3)};
  EXPECT_EQ(regular_array::combinations(columns, totals, Indices(), 2, false, 3, 1).error,
            Error::output_overlaps);
}

TEST(Status, SpellsOutWhatItKnows) {
  EXPECT_EQ(to_string(Status{}), "ok");
  EXPECT_EQ(to_string({Error::index_out_of_range, none, none, "k"}), "k: index out of range");
  EXPECT_EQ(to_string({Error::index_out_of_range, none, -3, "k"}),
            "k: index out of range (attempt -3)");
  EXPECT_EQ(to_string({Error::index_out_of_range, 1, 3, "k"}),
            "k: index out of range (at 1, attempt 3)");
}

}  // namespace
}  // namespace serrate::reference
