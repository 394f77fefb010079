#include <gtest/gtest.h>

#include <optional>

#include <serrate/harness/space.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  std::optional<serrate::detail::harness::Runtime> runtime;
  if (!GTEST_FLAG_GET(list_tests)) runtime.emplace();
  return RUN_ALL_TESTS();
}
