#pragma once

#include <cstdint>
#include <filesystem>
#include <ostream>
#include <vector>

namespace adl {

struct Histogram {
  static constexpr int bins = 100;

  int query;  ///< From 1. The histograms of one query share its values equally.
  const char* name;
  const char* title;
  double low;
  double high;

  /// What lies below `low`, the bins, and what lies at or above `high` or is NaN.
  std::vector<std::int64_t> counts = {};
};

/// One histogram for each query, and two for the sixth.
std::vector<Histogram> empty_histograms();

/// As bars, for a terminal.
void draw(std::ostream& out, const Histogram& histogram);

/// As CSV, with a row `histogram,low,high,count` for each bin.
void save(std::ostream& out, const std::vector<Histogram>& histograms);

/// Whether a file begins as `save` does.
bool holds_histograms(const std::filesystem::path& path);

}  // namespace adl
