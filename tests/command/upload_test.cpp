#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>
#include <vector>

#include <serrate/harness/memory.hpp>
#include <serrate/harness/space.hpp>
#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::harness {
namespace {

TEST(Upload, CarriesEveryPieceOfALargeBuffer) {
  const Runtime runtime(1);
  HostEngine engine(nullptr);
  Memory memory(&engine, false);
  std::vector<std::uint64_t> from(2 * Memory::upload_piece / 8 + 5);
  std::iota(from.begin(), from.end(), 1);
  std::vector<std::uint64_t> to(from.size());
  memory.upload(reinterpret_cast<std::byte*>(to.data()),
                reinterpret_cast<const std::byte*>(from.data()), 8 * (from.size() - 1));
  from.back() = 0;
  EXPECT_TRUE(to == from);
}

}  // namespace
}  // namespace serrate::detail::harness
