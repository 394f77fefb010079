// Times a rival on the very buffers of a kernel, and holds it to the kernel's outputs.
#pragma once

#include <functional>
#include <span>
#include <string>

#include <serrate/harness/space.hpp>

#include "results.hpp"

namespace serrate::detail::benchmarks {

/// Gives a call of the rival on these arguments, or nothing if it lacks the specialisation.
using Binder = std::function<std::function<void()>(
    const catalog::Kernel&, const catalog::Specialisation&, catalog::Arguments)>;

/// Adds the rival to `rows`, the measurements of `staged`, unless one of them has failed. If its
/// outputs differ from the kernel's, the rows fail. Floating sums may differ by their rounding.
void race(std::span<Measurement> rows, const std::string& name, const Binder& bind,
          const harness::Call& call, harness::StagedCall& staged, int repetitions);

}  // namespace serrate::detail::benchmarks
