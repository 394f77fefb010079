#include "benchmarks/merge.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace serrate::detail::benchmarks {
namespace {

Results run_on(const std::string& space, Index size, const std::vector<Rival>& rivals) {
  Measurement row;
  row.space = space;
  row.size = size;
  row.rivals = rivals;
  return {{{"seed", "1"}, {"where", space}}, {row}};
}

TEST(Merge, LendsHostRivalsToOtherSpacesOfTheSameSize) {
  const Results all =
      merge({run_on("serial", 10, {{peer_rival, 2, false, ""}, {"CUB", 1, false, ""}}),
             run_on("openmp", 10, {}), run_on("openmp", 20, {})});
  ASSERT_EQ(all.measurements.size(), 3U);
  EXPECT_EQ(all.measurements[0].rivals.size(), 2U);
  ASSERT_EQ(all.measurements[1].rivals.size(), 1U);
  EXPECT_EQ(all.measurements[1].rivals[0].seconds, 2);
  EXPECT_TRUE(all.measurements[2].rivals.empty());
  EXPECT_EQ(all.setting.at("where"), "serial; openmp");
}

TEST(Merge, RefusesOtherInputs) {
  Results other = run_on("openmp", 10, {});
  other.setting["seed"] = "2";
  EXPECT_THROW(merge({run_on("serial", 10, {}), other}), std::runtime_error);
}

}  // namespace
}  // namespace serrate::detail::benchmarks
