#pragma once

#include <chrono>
#include <string>

#include <serrate/core/types.hpp>

namespace serrate::detail::command {

/// Shows on standard error how far a run is, once it has taken two seconds: on a terminal as one
/// changing line, and otherwise as a line every ten seconds.
class Progress {
 public:
  explicit Progress(Index total);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(Index done, const std::string& doing);

  /// Makes way for other output.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  Index total_;
  bool on_terminal_;
  bool line_is_open_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point due_ = start_ + std::chrono::seconds(2);
};

}  // namespace serrate::detail::command
