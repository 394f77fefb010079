// What the command asks of the analysis, and what it gets back. This does not include Kokkos.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "histogram.hpp"

namespace adl {

inline constexpr int query_count = 8;

struct Request {
  std::vector<std::string> files;  ///< Seeded events if there are none.
  std::string muons;               ///< Another file, whose muons replace the events' own.
  std::string write;               ///< Where to save the events.
  std::optional<std::int64_t> events;
  std::uint64_t seed = 0;
  bool on_host = false;
  int repeat = 0;
};

struct Answer {
  std::int64_t count = 0;
  double sum = 0;
  double first_ms = 0;
  double best_ms = 0;
};

struct Report {
  std::string space;
  int threads = 0;  ///< On the host.
  std::int64_t events = 0;
  std::size_t input_bytes = 0;
  std::size_t peak_bytes = 0;
  std::vector<Answer> answers;
  std::vector<Histogram> histograms = empty_histograms();
};

/// Whether a file has just the columns that `Request::write` gives it, in their order.
bool holds_saved_events(const std::string& path);

/// Initialises and finalises Kokkos.
Report analyse(const Request& request);

}  // namespace adl
