// Runs a plan: threads take morsels, and an assembly makes whole columns of what they leave.
#pragma once

#include <atomic>
#include <chrono>
#include <exception>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <serrate/plans/run/assembly.hpp>

namespace serrate::detail::plans {

/// Floating-point exceptions that a function has raised.
struct Raised {
  std::string function;
  int exceptions;
  bool is_speculative;  ///< Then they may come from rows that nobody asked for.
};

enum class Progress : std::uint8_t { under_way, done, spares_too_costly };

/// The plan and the place must outlive it. Any member may throw `Failure` or std::bad_alloc.
class Run {
 public:
  Run(const Plan& plan, const Place& place);

  /// Works for a while, at most some tens of milliseconds unless one row takes longer.
  Progress advance();

  Results take_results() { return assembly_.take_results(); }
  [[nodiscard]] std::vector<Raised> raised() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// A worker's morsel, and the rows that it will try next.
  struct Hand {
    Morsel morsel;
    Index rows;
  };

  void work(Hand& hand, Clock::time_point deadline);
  Range work_on(Hand& hand, Range rows, Clock::time_point deadline);
  std::optional<Piece> try_morsel(Hand& hand, Range rows) const;
  void run_large_rows();
  std::optional<Range> claim(Index morsel_rows);
  [[nodiscard]] bool must_pause(Clock::time_point deadline) const;

  const Place& place_;
  Program program_;
  Assembly assembly_;
  std::vector<Hand> hands_;
  std::optional<Morsel> for_large_rows_;
  bool has_begun_ = false;

  std::mutex mutex_;
  std::map<Index, Index> unclaimed_;  ///< The end of each stretch of rows, by its beginning.
  std::vector<Index> large_rows_;
  std::vector<Piece> pieces_;
  std::exception_ptr failure_;
  std::atomic<std::size_t> waiting_bytes_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace serrate::detail::plans
