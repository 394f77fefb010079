#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <serrate/kernels/primitives/device/failures.hpp>
#include <serrate/kernels/primitives/engine.hpp>

namespace serrate::detail {

/// The GPU space. In a build without one it is a host space, on which the portable forms run too.
using DeviceSpace = Kokkos::DefaultExecutionSpace;

/// Counts of what one launch queues for the next.
struct QueueCounters {
  std::uint64_t whole;
  std::uint64_t divided;
};

/// Runs kernels on device memory, through one instance. Nothing waits unless it says so.
class DeviceEngine final : public EngineBase {
 public:
  using Reporter = DeviceReporter;

  /// Throws as `refuse_capture` does.
  explicit DeviceEngine(const DeviceSpace& space);
  ~DeviceEngine() override;

  [[nodiscard]] const DeviceSpace& space() const { return space_; }

  /// As `HostEngine::reporter`. One launch may use one reporter.
  Reporter reporter() { return {&state_->failure, &signals_->failed, ++stages_}; }

  /// A lowered flag. It is good until the next one is raised.
  DeviceFlag flag() { return {&state_->flagged_stage, ++stages_}; }

  /// What `checked_scan` and `checked_rank` report to; `explain` then finds the first failure.
  DeviceWatch watch() { return {flag(), &state_->suspect}; }

  /// Counters that are zero, and those that the same launch must clear for the next taker.
  std::array<QueueCounters*, 2> take_counters() {
    turn_ = 1 - turn_;
    return {&state_->counters[turn_], &state_->counters[1 - turn_]};
  }

  /// Memory for the notices of look_back.hpp, which holds nothing else. Empty without CUDA.
  [[nodiscard]] Window<char> notice_board() const {
    return {notice_board_.get(), notice_board_ ? notice_board_bytes : 0};
  }

  /// A positive number that this engine has never given before.
  std::uint64_t new_stamp() { return ++stamps_; }

  /// How many threads the device runs at once.
  [[nodiscard]] Index concurrency() const { return concurrency_; }

  void refuse_capture() const override;
  void fail(Error error, Index identity = none, Index attempt = none) override;
  [[nodiscard]] bool on_device() const override { return true; }
  void copy_from_host(void* to, const void* from, std::size_t bytes) override;
  void copy_to_host(void* to, const void* from, std::size_t bytes) override;

 private:
  /// Deferred calls that may be under way; one more waits for them first.
  static constexpr std::size_t most_pending = 1024;

  /// Enough for a scan of 2^26 offsets. Clearing scratch instead takes 4 µs.
  static constexpr Index notice_board_bytes = 2'048'000;

  /// In device memory.
  struct State {
    FailureSlot failure;
    std::uint64_t flagged_stage = 0;
    Index suspect = 0;
    QueueCounters counters[2] = {};
  };

  /// In pinned host memory, so that a call that succeeds copies nothing back.
  struct Signals {
    int failed = 0;
    int faults[most_pending] = {};
    char item[most_read_bytes] = {};
  };

  struct PendingCall {
    const char* kernel;
    std::uint64_t last_stage;
    Check host_failure;
    std::uint64_t host_stage;
  };

  template <class Memory>
  struct Free {
    DeviceSpace space;
    void operator()(void* block) const;
  };

  void read_item(void* to, const void* from, std::size_t bytes) override;
  Fault begin_call() override;
  void end_call() override;
  void settle() override;

  DeviceSpace space_;
  std::unique_ptr<State, Free<DeviceSpace::memory_space>> state_;
  std::unique_ptr<Signals, Free<Kokkos::SharedHostPinnedSpace>> signals_;
  std::unique_ptr<char, Free<DeviceSpace::memory_space>> notice_board_;
  std::vector<PendingCall> pending_;
  Index concurrency_;
  std::uint64_t stages_ = 0;
  std::uint64_t stamps_ = 0;
  int turn_ = 0;
};

}  // namespace serrate::detail
