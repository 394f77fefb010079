// The subcommands of `serrate`. Each returns the exit status, and throws on bad input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <serrate/core/types.hpp>

namespace serrate::detail::command {

inline constexpr int success = 0;
inline constexpr int failure = 1;  ///< A mismatch, or a benchmark whose call failed.
inline constexpr int bad_input = 2;

/// The command line. docs/command.md says what each member means.
struct Options {
  std::vector<std::string> files;
  std::vector<std::string> kernels;
  std::vector<std::string> spaces;
  std::string json;
  int threads = 0;
  std::uint64_t seed = 1;

  bool markdown = false;

  Index cases = 300;
  bool hostile = false;
  bool no_edges = false;
  std::string save = "fuzz-failures";

  std::vector<std::string> forms = {"tuned"};
  std::vector<std::string> shapes;
  std::vector<std::string> inputs;
  std::vector<Index> sizes = {Index{1} << 24};
  std::vector<std::string> without;
  bool all_types = false;
  Index share = 1;
  Index shares = 1;
  int repetitions = 5;
  bool reference = false;
  bool cub = false;
  std::string peer;
  int cap = 10;

  Index row = none;

  std::string baseline;
  bool growth = false;
  bool json_before_files = false;
};

int list(const Options& options);
int run(const Options& options);
int fuzz(const Options& options);
int bench(const Options& options);
int inputs(const Options& options);
int report(const Options& options);

}  // namespace serrate::detail::command
