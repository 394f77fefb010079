#include "race.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <optional>
#include <stdexcept>

#include <serrate/harness/comparison.hpp>

#include "timer.hpp"

namespace serrate::detail::benchmarks {
namespace {

/// A call of `reduce_sum` whose terms may be added in any order. A strict bound would let a long
/// list have any sum, but a benchmark's terms have random signs, so their errors stay below this.
harness::Call with_tolerant_sums(harness::Call call) {
  constexpr double roundings = 16;
  const harness::Buffer& items = call.values[1].rows[0];
  const harness::Buffer& offsets = call.values[2].rows[0];
  if (!is_floating(items.type())) return call;
  const double epsilon = items.type() == catalog::Type::float32 ? FLT_EPSILON : DBL_EPSILON;
  for (Index list = 0; list + 1 < offsets.size(); ++list) {
    double magnitude = 0;
    for (Index i = offsets.integer(list), end = offsets.integer(list + 1); i < end; ++i) {
      magnitude += std::abs(items.real(i));
    }
    call.values[0].tolerances.push_back(roundings * epsilon * magnitude);
  }
  return call;
}

std::optional<std::string> disagreement(const harness::Call& call, harness::StagedCall& staged) {
  const std::uint8_t poison = harness::Mode().poison;
  const harness::Result theirs{{}, staged.download(), poison};
  const Status status = staged.run();
  const harness::Result ours{status, staged.download(), poison};
  if (call.kernel->name == "reduce_sum") return difference(with_tolerant_sums(call), ours, theirs);
  return difference(call, ours, theirs);
}

}  // namespace

void race(std::span<Measurement> rows, const std::string& name, const Binder& bind,
          const harness::Call& call, harness::StagedCall& staged, int repetitions) {
  if (std::ranges::any_of(rows, [](const Measurement& row) { return !row.error.empty(); })) return;
  Rival rival{name, 0, false, ""};
  std::optional<std::string> differs;
  try {
    const std::function<void()> run = bind(*call.kernel, *call.specialisation, staged.arguments());
    if (!run) return;
    rival.seconds = median_seconds({run}, repetitions);
    differs = disagreement(call, staged);
  } catch (const std::exception& error) {
    rival.error = error.what();
  }
  for (Measurement& row : rows) {
    row.rivals.push_back(rival);
    if (differs) row.error = name + " gives another output: " + *differs;
  }
}

}  // namespace serrate::detail::benchmarks
