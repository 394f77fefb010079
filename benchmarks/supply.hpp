#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <span>

#include "plan.hpp"

namespace serrate::detail::benchmarks {

/// Generates the inputs of configurations ahead, on several threads: at 2^26 items that takes a
/// hundred times as long as timing a GPU on them.
class Supply {
 public:
  /// With `overlap` the threads work on while the caller times a device. Without it they are idle
  /// except during `next`.
  Supply(std::span<const Configuration> configurations, std::uint64_t seed, bool overlap);

  /// The call of the next configuration, valid until the one after. Throws what its generator does.
  const harness::Call& next();

 private:
  void start_more();

  std::span<const Configuration> waiting_;
  std::uint64_t seed_;
  bool overlap_;
  std::size_t most_ahead_;
  std::deque<std::future<harness::Call>> ahead_;
  harness::Call current_;
};

/// The bytes of main memory.
Index host_memory();

}  // namespace serrate::detail::benchmarks
