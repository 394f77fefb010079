#include "progress.hpp"

#include <unistd.h>

#include <iostream>

namespace serrate::detail::command {

Progress::Progress(Index total) : total_(total), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::show(Index done, const std::string& doing) {
  const Clock::time_point now = Clock::now();
  if (now < due_) return;
  due_ = now + std::chrono::milliseconds(on_terminal_ ? 200 : 10'000);
  const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(now - start_).count();
  const std::string line = "[" + std::to_string(done) + "/" + std::to_string(total_) + ", " +
                           std::to_string(seconds) + " s] " + doing;
  clear();
  std::cerr << (on_terminal_ ? line.substr(0, 79) : line + '\n');
  line_is_open_ = on_terminal_;
}

void Progress::clear() {
  if (line_is_open_) std::cerr << "\r\033[K";
  line_is_open_ = false;
}

}  // namespace serrate::detail::command
