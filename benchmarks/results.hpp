// What a run of benchmarks found, and its JSON file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/core/types.hpp>
#include <serrate/harness/json_output.hpp>

namespace serrate::detail::benchmarks {

/// Another implementation of the same work, timed on the same inputs.
struct Rival {
  std::string name;     ///< "reference", "awkward-cpp", "CUB"
  double seconds = 0;   ///< Of one call; 0 if it failed.
  bool capped = false;  ///< It was stopped after `seconds`, so it needs longer.
  std::string error;
};

/// The rivals that run on one thread of the host, whatever the space of their row.
inline constexpr const char* reference_rival = "reference";
inline constexpr const char* peer_rival = "awkward-cpp";

/// What a kernel's speed is judged against.
enum class Yardstick : std::uint8_t {
  copy,     ///< A copy and the rivals.
  rivals,   ///< The rivals alone: sorts and shuffled gathers cannot reach a copy.
  nothing,  ///< Its work does not grow with its input, or is serial.
};

/// "copy", "rivals" or "nothing".
std::string_view name_of(Yardstick yardstick);

/// One kernel on one input and one space.
struct Measurement {
  std::string kernel;
  std::string types;    ///< Those that tell its specialisations apart.
  std::string shape;    ///< "flat" for a kernel without lists.
  std::string variant;  ///< Such as the share of missing values; may be empty.
  std::string space;
  std::string form;
  Yardstick yardstick = Yardstick::copy;
  Index size = 0;
  Index bytes = 0;          ///< That it must move: each needed input read, each output written.
  Index buffer_bytes = 0;   ///< Of all its inputs and outputs.
  Index scratch_bytes = 0;  ///< At the peak; `none` if unknown.
  double seconds = 0;       ///< Of a call and its wait; 0 if it failed.
  double copy_bytes_per_second = 0;
  std::string error;
  std::vector<Rival> rivals;

  [[nodiscard]] double bytes_per_second() const { return static_cast<double>(bytes) / seconds; }
  [[nodiscard]] double share_of_copy() const { return bytes_per_second() / copy_bytes_per_second; }
};

struct Results {
  std::map<std::string, std::string> setting;  ///< Hardware, versions and options.
  std::vector<Measurement> measurements;
  bool merged = false;  ///< Whether `report` has made them of other files.
};

inline constexpr harness::JsonKind results_file{"results of serrate bench", "/measurements"};
inline constexpr harness::JsonKind merged_file{"results merged by serrate report", "/merged"};

void write_results(const Results& results, std::ostream& out);

/// Replaces the file in one step, so that a run that is killed leaves its last whole state.
void write_results(const Results& results, const std::filesystem::path& path);

/// Throws std::runtime_error, with the file and the field at fault.
Results parse_results(std::string_view text, const std::string& source);
Results read_results(const std::filesystem::path& path);

}  // namespace serrate::detail::benchmarks
