#include "timer.hpp"

#include <benchmark/benchmark.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <exception>
#include <memory>
#include <new>
#include <string_view>
#include <system_error>
#include <vector>

namespace serrate::detail::benchmarks {
namespace {

constexpr double repetition_seconds = 1e-3;
constexpr double slow_seconds = 1;
constexpr double most_calls = 1000;

double seconds_of_one_call(const Timed& timed) {
  if (timed.restore) timed.restore();
  const auto start = std::chrono::steady_clock::now();
  timed.call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Keeps the median of a benchmark's repetitions, or the time of its only one.
class MedianReporter final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type == Run::RT_Iteration || run.aggregate_name == "median") {
        seconds_ = run.GetAdjustedRealTime();
      }
    }
  }

  [[nodiscard]] double seconds() const { return seconds_; }

 private:
  double seconds_ = 0;
};

/// What a child process leaves for its parent, in memory that they share.
struct Outcome {
  double seconds = 0;
  std::array<char, 256> error{};
};

std::shared_ptr<Outcome> shared_outcome() {
  void* const memory =
      mmap(nullptr, sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc();  // NOLINT(performance-no-int-to-ptr)
  return {new (memory) Outcome, [](Outcome* outcome) { munmap(outcome, sizeof(Outcome)); }};
}

}  // namespace

double median_seconds(const Timed& timed, int repetitions) {
  // The first call grows the scratch and touches the outputs; the second shows the pace.
  seconds_of_one_call(timed);
  const double estimate = seconds_of_one_call(timed);
  if (estimate > slow_seconds || (repetitions == 1 && estimate > repetition_seconds))
    return estimate;
  const double calls = std::clamp(repetition_seconds / estimate, 1.0, most_calls);

  std::exception_ptr failure;
  const auto body = [&](benchmark::State& state) {
    while (state.KeepRunning()) {
      try {
        if (!failure) state.SetIterationTime(seconds_of_one_call(timed));
      } catch (...) {
        failure = std::current_exception();
      }
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it
  benchmark::RegisterBenchmark("call", body)
      ->UseManualTime()
      ->Unit(benchmark::kSecond)
      ->Iterations(static_cast<benchmark::IterationCount>(calls))
      ->Repetitions(repetitions);
  MedianReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter, "all");
  benchmark::ClearRegisteredBenchmarks();
  if (failure) std::rethrow_exception(failure);
  return reporter.seconds();
}

Rival time_in_child(const std::string& name, const Timed& timed, int repetitions, int cap_seconds) {
  const std::shared_ptr<Outcome> outcome = shared_outcome();
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (child == 0) {
    const auto restore_and_arm = [&] {
      alarm(0);
      if (timed.restore) timed.restore();
      alarm(static_cast<unsigned>(cap_seconds));
    };
    try {
      outcome->seconds = median_seconds({timed.call, restore_and_arm}, repetitions);
    } catch (const std::exception& error) {
      std::string_view(error.what()).copy(outcome->error.data(), outcome->error.size() - 1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFSIGNALED(status)) return {name, outcome->seconds, false, outcome->error.data()};
  if (WTERMSIG(status) == SIGALRM) return {name, static_cast<double>(cap_seconds), true, ""};
  return {name, 0, false, "died of signal " + std::to_string(WTERMSIG(status))};
}

}  // namespace serrate::detail::benchmarks
