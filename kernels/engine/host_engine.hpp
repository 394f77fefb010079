#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include <serrate/kernels/engine/engine.hpp>

namespace serrate::detail {

/// A borrowed function of one number.
struct Job {
  void (*function)(const void* state, Index number);
  const void* state;

  void operator()(Index number) const { function(state, number); }
};

/// The threads that a host engine may use. Host kernels know Kokkos only through this, so they
/// compile without it, and never with nvcc, which would call their lambdas indirectly.
class Threads {
 public:
  virtual ~Threads() = default;
  [[nodiscard]] virtual int count() const = 0;

  /// Runs `job(0)` to `job(workers - 1)`, in any order or at once, and waits for them.
  virtual void run(const std::string& label, int workers, Job job) = 0;
};

/// Runs kernels on host memory. Calls are synchronous; deferring only holds their errors back.
class HostEngine final : public EngineBase {
 public:
  /// Reports failures from inside a launch. Of those given to one reporter the lowest position
  /// wins; the first reporter of a call to be given one wins over the others.
  class Reporter {
   public:
    Reporter(HostEngine* engine, std::uint64_t stage) : engine_(engine), stage_(stage) {}

    void operator()(Index position, Check check) const {
      if (check.failed()) [[unlikely]] {
        engine_->report(stage_, position, check.error, check.identity, check.attempt);
      }
    }

   private:
    HostEngine* engine_;
    std::uint64_t stage_;
  };

  /// Without `threads`, all work runs in the calling thread and Kokkos is never entered.
  explicit HostEngine(Threads* threads = nullptr);

  Reporter reporter() { return {this, ++stages_}; }

  /// What the checks of a scan, a reduction or a selection report to. On the host a predicted
  /// branch is free.
  Reporter watch() { return reporter(); }

  /// Into how many chunks `work` lists plus items should be cut; at least 1.
  Index chunks_for(Index work);

  /// Runs `job(0)` to `job(chunks - 1)`: the one place where host work meets threads.
  void run_chunks(const char* phase, Index chunks, Job job);

  /// Whether chunks may use the code compiled for vectors: AVX2 on x86, and NEON on Arm.
  bool use_vectors() { return has_vectors_ && !tuning().portable; }

  void fail(Error error, Index identity = none, Index attempt = none) override;
  [[nodiscard]] bool is_kokkos() const override { return false; }
  void copy_from_host(void* to, const void* from, std::size_t bytes) override;
  void copy_to_host(void* to, const void* from, std::size_t bytes) override;

 private:
  [[gnu::cold]] void report(std::uint64_t stage, Index position, Error error, Index identity,
                            Index attempt);
  Fault begin_call() override;
  void end_call() override;
  void settle() override {}

  Threads* threads_;
  bool has_vectors_ = false;
  int faulted_ = 0;
  std::uint64_t stages_ = 0;
  std::mutex failure_mutex_;
  std::atomic<std::uint64_t> failed_stage_ = 0;
  std::atomic<Index> failed_position_ = none;
  Check failure_;
};

}  // namespace serrate::detail
