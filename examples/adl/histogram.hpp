#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <ostream>
#include <span>
#include <vector>

#include "analysis.hpp"

namespace adl {

struct Histogram {
  static constexpr int bins = 100;

  const char* name;
  const char* title;
  double low;
  double high;

  /// What lies below `low`, the bins, and what lies at or above `high` or is NaN.
  std::array<std::int64_t, bins + 2> counts{};

  void fill(std::span<const float> values);
};

/// One histogram for each query, and two for the sixth.
std::vector<Histogram> fill_histograms(const Report& report);

/// As bars, for a terminal.
void draw(std::ostream& out, const Histogram& histogram);

/// As CSV, with a row `histogram,low,high,count` for each bin.
void save(std::ostream& out, const std::vector<Histogram>& histograms);

/// Whether a file begins as `save` does.
bool holds_histograms(const std::filesystem::path& path);

}  // namespace adl
