#pragma once

#include <functional>
#include <string>

#include "results.hpp"

namespace serrate::detail::benchmarks {

struct Timed {
  std::function<void()> call;          ///< Returns when its work is done, and throws if it fails.
  std::function<void()> restore = {};  ///< Runs before every call, untimed.
};

/// The seconds that one call takes once it is warm: the median of `repetitions`, each of which
/// averages as many calls as fill a millisecond. A call that takes over a second is timed once,
/// after one call to warm up; so is one over a millisecond, if there is one repetition.
double median_seconds(const Timed& timed, int repetitions);

/// As `median_seconds`, for a call on the host that may take hours, or crash. It runs in a child
/// process, which stops when one call outlasts `cap_seconds`, and must not use Kokkos.
Rival time_in_child(const std::string& name, const Timed& timed, int repetitions, int cap_seconds);

}  // namespace serrate::detail::benchmarks
