#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <serrate/kernels/engine/engine.hpp>
#include <serrate/kernels/engine/failures.hpp>

static_assert(KOKKOS_VERSION >= 40500, "Serrate needs Kokkos 4.5 or later");

namespace serrate::detail {

/// The GPU space. In a build without one it is the host space.
using DeviceSpace = Kokkos::DefaultExecutionSpace;
using HostSpace = Kokkos::DefaultHostExecutionSpace;

/// Asks for the portable form on the host.
struct OnHost {
  HostSpace instance;
};

/// The library holds the portable form for Kokkos' default host space. Another host space, such as
/// Serial beside OpenMP, gets an instance of that with as many threads.
template <class Space>
OnHost on_host_like([[maybe_unused]] const Space& instance) {
  if constexpr (std::is_same_v<Space, HostSpace>) {
    return {instance};
  } else if constexpr (std::is_constructible_v<HostSpace, int>) {
    return {HostSpace(instance.concurrency())};
  } else {
    return {HostSpace()};
  }
}

/// Counts of what one launch queues for the next.
struct QueueCounters {
  std::uint64_t whole;
  std::uint64_t divided;
};

/// Runs kernels through one Kokkos instance: in the portable form, or on CUDA in the tuned one. On
/// a GPU nothing waits unless it says so.
class KokkosEngine final : public EngineBase {
 public:
  using Reporter = KokkosReporter;

  /// Throws as `refuse_capture` does. In a build without a GPU, this engine does on the host just
  /// what it would do on one, which is how the tests reach that code.
  explicit KokkosEngine(const DeviceSpace& space);
  explicit KokkosEngine(const OnHost& host);
  ~KokkosEngine() override;

  /// Whether the engine was made for the device space, and so folds lists in a GPU's order.
  [[nodiscard]] bool is_for_device() const { return memory_.is_device; }

  /// The instance of an engine that is for the device, and that of another.
  [[nodiscard]] const DeviceSpace& space() const { return memory_.space; }
  [[nodiscard]] const HostSpace& host_space() const { return host_space_; }

  /// Whether a build with CUDA uses its forms.
  bool is_tuned() { return is_for_device() && !tuning().portable; }

  /// As `HostEngine::reporter`. One launch may use one reporter.
  Reporter reporter() { return {&state_->failure, &signals_->failed, ++stages_}; }

  /// A lowered flag. It is good until the next one is raised.
  KokkosFlag flag() { return {&state_->flagged_stage, ++stages_}; }

  /// What the checks of a scan, a reduction or a selection report to; `explain` then finds the
  /// first failure.
  KokkosWatch watch() { return {flag(), &state_->suspect}; }

  /// Counters that are zero, and those that the same launch must clear for the next taker.
  std::array<QueueCounters*, 2> take_counters() {
    turn_ = 1 - turn_;
    return {&state_->counters[turn_], &state_->counters[1 - turn_]};
  }

  /// Memory for the tile states of cuda/look_back.hpp, which holds nothing else. Empty without
  /// CUDA.
  [[nodiscard]] Window<char> tile_states() const {
    return {tile_states_.get(), tile_states_ ? tile_state_bytes : 0};
  }

  /// A positive number that this engine has never given before.
  std::uint64_t new_stamp() { return ++stamps_; }

  /// How many threads the space runs at once.
  [[nodiscard]] Index concurrency() const { return concurrency_; }

  void refuse_capture() const override;
  void fail(Error error, Index identity = none, Index attempt = none) override;
  [[nodiscard]] bool is_kokkos() const override { return true; }
  void copy_from_host(void* to, const void* from, std::size_t bytes) override;
  void copy_to_host(void* to, const void* from, std::size_t bytes) override;

 private:
  /// Deferred calls that may be under way; one more waits for them first.
  static constexpr std::size_t most_pending = 1024;

  /// Enough for a scan of 2^26 offsets. Clearing scratch instead takes 4 µs.
  static constexpr Index tile_state_bytes = 2'048'000;

  /// In the space's memory.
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

  /// The space's memory. As a deleter, it waits for the launches that may still use a block.
  struct Memory {
    DeviceSpace space;
    bool is_device;
    bool is_pinned = false;

    [[nodiscard]] void* allocate(std::size_t bytes) const;
    void operator()(void* block) const;
  };

  KokkosEngine(const Memory& memory, HostSpace host_space);

  void fence(const std::string& label) const;
  void read_item(void* to, const void* from, std::size_t bytes) override;
  Fault begin_call() override;
  void end_call() override;
  void settle() override;

  Memory memory_;
  HostSpace host_space_;
  std::unique_ptr<State, Memory> state_;
  std::unique_ptr<Signals, Memory> signals_;
  std::unique_ptr<char, Memory> tile_states_;
  std::vector<PendingCall> pending_;
  Index concurrency_;
  std::uint64_t stages_ = 0;
  std::uint64_t stamps_ = 0;
  int turn_ = 0;
};

}  // namespace serrate::detail
