// Fuzzing: RapidCheck draws recipes, generators turn them into calls, and a space must agree with
// the reference on each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <serrate/harness/space.hpp>

namespace serrate::detail::harness {

struct FuzzOptions {
  std::uint64_t seed = 1;

  /// How many cases to draw, spread over the kernel's specialisations.
  Index cases = 300;

  /// Also run each length around the primitives' thresholds, 100,001 and 1,000,001, once.
  bool edges = true;

  /// Where a failing case is saved, as KERNEL.json, or as KERNEL-2.json and so on if another file
  /// has that name. The folder is made if needed; empty for nowhere.
  std::filesystem::path save_to{};

  /// Called after each case, with the number run so far. Shrinking does not count.
  std::function<void(Index)> progress{};
};

struct FuzzReport {
  Index cases = 0;  ///< How many ran, edges included.

  /// What went wrong on the shrunk case, with its recipe, types and mode. Empty if nothing did.
  std::string failure;
  std::filesystem::path saved;  ///< The failing case, if it was saved.

  /// Errors of the kernel's catalog line that no case reached. A short run may leave some.
  std::vector<Error> unreached;
};

/// Whether a failing case of the kernel may be saved under this name.
bool is_name_of_failure(const std::filesystem::path& name, const Kernel& kernel);

/// Compares `space` with the reference on valid input and on planted faults, in random modes.
/// A generator that breaks the rules of generator.hpp is a failure too. Stops at the first.
FuzzReport fuzz(const Kernel& kernel, Space& space, const FuzzOptions& options = {});

/// Spoils each generated call in every way of spoilt_call.hpp, and runs the results on the
/// reference and on `space`: singly, and as one deferred chain behind a failure. The next call must
/// be right. Accesses outside a span are left for a memory checker to find. Ignores `edges`, saves
/// nothing, and leaves `unreached` empty.
FuzzReport fuzz_hostile(const Kernel& kernel, Space& space, const FuzzOptions& options = {});

}  // namespace serrate::detail::harness
