// A write that ends midway. outputs_test.py has what the command refuses.
#include <gtest/gtest.h>

#include <csignal>

#include <serrate/files/output.hpp>
#include <serrate/harness/input_file.hpp>

namespace serrate::detail::files {
namespace {

TEST(OutputFile, StaysWholeIfItsWriterThrowsOrIsKilled) {
  const Path folder = testing::TempDir() + "serrate-output-" + std::to_string(getpid());
  const Path path = folder / "file";
  create_directories(folder);
  Target(path).write("old");
  const auto write_until = [&](void (*end)()) {
    Target(path).write([&](std::FILE* file) {
      std::fputs("half of the new", file);
      std::fflush(file);
      end();
    });
  };
  EXPECT_THROW(write_until([] { throw std::length_error("enough"); }), std::length_error);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder), {}), 1);
  EXPECT_EXIT(write_until([] { std::raise(SIGKILL); }), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(harness::read_file(path), "old");
  remove_all(folder);
}

}  // namespace
}  // namespace serrate::detail::files
