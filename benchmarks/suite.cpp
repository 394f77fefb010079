#include "suite.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <deque>
#include <optional>
#include <span>
#include <stdexcept>

#include <serrate/harness/space.hpp>

#include "cub.hpp"
#include "race.hpp"
#include "supply.hpp"
#include "timer.hpp"

namespace serrate::detail::benchmarks {
namespace {

using harness::Call;
using harness::StagedCall;

/// A space, and how fast it copies.
struct Station {
  explicit Station(const std::string& name) : space(name) {}

  harness::Space space;
  double copy_bytes_per_second = 0;
};

/// Larger than any cache at the sizes whose shares matter, and quick at small ones.
Index copy_bytes_for(const std::vector<Configuration>& configurations) {
  const Index size = std::ranges::max(configurations, {}, &Configuration::size).size;
  return std::clamp(32 * size, Index{1} << 26, Index{1} << 30);
}

double time_copy(harness::Space& space, Index bytes) {
  constexpr int repetitions = 9;
  harness::StagedCopy copy(space, static_cast<std::size_t>(bytes));
  return 2 * static_cast<double>(bytes) / median_seconds({[&] { copy.run(); }}, repetitions);
}

Timed timed(StagedCall& staged) {
  const auto call = [&staged] {
    const Status status = staged.run();
    if (!status.ok()) throw std::runtime_error(to_string(status));
  };
  if (!staged.changes_inputs()) return {call};
  return {call, [&staged] { staged.restore(); }};
}

std::vector<Rival> time_rivals(const Call& call, const SuiteOptions& options) {
  std::vector<Rival> rivals;
  if (!options.reference && options.peer == nullptr) return rivals;
  harness::Space reference("reference");
  StagedCall staged(reference, call);
  Timed work = timed(staged);
  if (options.reference) {
    rivals.push_back(
        time_in_child(reference_rival, work, options.repetitions, options.cap_seconds));
  }
  if (options.peer == nullptr) return rivals;
  work.call = options.peer->bind(*call.kernel, *call.specialisation, staged.arguments());
  if (work.call) {
    rivals.push_back(time_in_child(peer_rival, work, options.repetitions, options.cap_seconds));
  }
  return rivals;
}

/// Stages the call unless an earlier form has.
void time_kernel(Measurement& row, const Call& call, harness::Space& space,
                 std::optional<StagedCall>& staged, int repetitions) {
  try {
    space.release_scratch();
    if (!staged) staged.emplace(space, call);
    staged->set_portable(row.form == "portable");
    row.seconds = median_seconds(timed(*staged), repetitions);
    row.scratch_bytes = static_cast<Index>(space.scratch_peak());
  } catch (const std::exception& error) {
    row.error = error.what();
  }
}

void measure(const Configuration& configuration, Supply& supply, std::deque<Station>& stations,
             const SuiteOptions& options, std::vector<Measurement>& rows) {
  Measurement common = configuration.unmeasured();
  const Call* call = nullptr;
  try {
    call = &supply.next();
    common.bytes = bytes_moved(*call);
    common.buffer_bytes = bytes_held(*call);
    common.rivals = time_rivals(*call, options);
  } catch (const std::exception& error) {
    common.error = std::string("making the inputs: ") + error.what();
  }
  for (Station& station : stations) {
    std::optional<StagedCall> staged;
    for (const std::string& form : options.forms) {
      Measurement& row = rows.emplace_back(common);
      row.space = station.space.name();
      row.form = form;
      row.copy_bytes_per_second = station.copy_bytes_per_second;
      if (row.error.empty()) time_kernel(row, *call, station.space, staged, options.repetitions);
    }
    if constexpr (has_cub) {
      if (options.cub && station.space.on_gpu() && staged) {
        const auto forms = std::span(rows).last(options.forms.size());
        race(forms, "CUB", bind_cub, *call, *staged, options.repetitions);
      }
    }
  }
}

/// The hardware, the versions and the date.
std::map<std::string, std::string> describe_setting() {
  const auto facts = harness::describe_machine();
  std::map<std::string, std::string> setting(facts.begin(), facts.end());
  setting["serrate"] = SERRATE_BUILD;
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%FT%TZ", std::gmtime(&now));
  setting["date"] = date.data();
  return setting;
}

}  // namespace

Results run_suite(const std::vector<Configuration>& configurations, const SuiteOptions& options,
                  const std::function<void(const Results&, std::size_t)>& progress) {
  const Index copy_bytes = copy_bytes_for(configurations);
  Results results{describe_setting(), {}};
  results.setting["seed"] = std::to_string(options.seed);
  results.setting["repetitions"] = std::to_string(options.repetitions);
  results.setting["copy"] = std::to_string(copy_bytes >> 20) + " MiB";
  if (options.peer != nullptr) results.setting["awkward-cpp"] = options.peer->version();
  progress(results, 0);

  std::deque<Station> stations;
  bool times_host = options.reference || options.peer != nullptr;
  for (const std::string& name : options.spaces) {
    Station& station = stations.emplace_back(name);
    station.copy_bytes_per_second = time_copy(station.space, copy_bytes);
    times_host = times_host || !station.space.on_gpu();
  }
  Supply supply(configurations, options.seed, !times_host);
  for (std::size_t k = 0; k < configurations.size(); ++k) {
    measure(configurations[k], supply, stations, options, results.measurements);
    progress(results, k + 1);
  }
  return results;
}

}  // namespace serrate::detail::benchmarks
