// The search for a failing trial, and for the smallest. Only its source file includes RapidCheck.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <serrate/harness/generator.hpp>
#include <serrate/harness/space.hpp>

namespace serrate::detail::harness {

/// All that determines one case of fuzzing.
struct Trial {
  const Kernel* kernel;
  const Specialisation* specialisation;
  Recipe recipe;
  Mode mode;

  [[nodiscard]] Call call() const { return generate(*kernel, *specialisation, recipe); }
};

/// For example "starts:int32; seed 7, size 3, short, 1 fault; portable".
std::string to_string(const Trial& trial);

/// What is wrong with a trial, if anything. An exception counts as its message.
using Verdict = std::function<std::optional<std::string>(const Trial&)>;

struct Counterexample {
  Trial trial;
  std::string problem;
};

struct Search {
  Verdict verdict;
  std::function<void()> count_trial;  ///< Called after each trial but those that shrink.

  /// Draws `count` trials, as many of each specialisation, and shrinks the first that fails.
  [[nodiscard]] std::optional<Counterexample> among_drawn(const Kernel& kernel, std::uint64_t seed,
                                                          Index count) const;

  /// Runs one trial, and shrinks it if it fails.
  [[nodiscard]] std::optional<Counterexample> from(const Trial& trial) const;
};

/// Mixes the kernel's name into a run's seed, so that kernels do not all get the same trials.
std::uint64_t seed_for(const Kernel& kernel, std::uint64_t seed);

/// A trial of that size, with no faults, drawn from `random` in all else.
Trial trial_of_size(const Kernel& kernel, Index size, Random& random);

}  // namespace serrate::detail::harness
