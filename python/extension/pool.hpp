#pragma once

#include <atomic>
#include <string>
#include <vector>

#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::python {

/// The threads of the host module. An OpenMP runtime is a poor guest in Python: its workers spin
/// for milliseconds after a call, each calling thread gets its own, and a forked child hangs.
///
/// Workers start when first needed and sleep between calls. They serve one caller at a time; any
/// other runs its work itself. A forked child starts workers of its own.
class Pool final : public Threads {
 public:
  /// The process's pool, which is never destroyed.
  static Pool& instance();

  /// Where workers may run. Call it before any has started.
  static void set_processors(const std::vector<int>& numbers);

  /// The threads that a call may use, the caller among them.
  [[nodiscard]] int count() const override { return count_.load(std::memory_order_relaxed); }
  void set_count(int count) { count_.store(count, std::memory_order_relaxed); }

  void run(const std::string& label, int workers, Job job) override;

 private:
  class Team;

  Pool();

  std::atomic<int> count_ = 1;
  Team* team_;
};

}  // namespace serrate::detail::python
