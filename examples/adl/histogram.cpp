#include "histogram.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iomanip>
#include <limits>
#include <numeric>
#include <string>
#include <string_view>

namespace adl {
namespace {

constexpr std::string_view header = "histogram,low,high,count\n";

/// Where entry `k` of `counts` begins.
double edge(const Histogram& histogram, int k) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (k == 0 || k == Histogram::bins + 2) return k == 0 ? -infinity : infinity;
  return histogram.low + (histogram.high - histogram.low) * (k - 1) / Histogram::bins;
}

}  // namespace

std::vector<Histogram> empty_histograms() {
  return {{1, "Q1", "missing pT", 0, 200},
          {2, "Q2", "pT of all jets", 0, 200},
          {3, "Q3", "pT of the jets with |eta| < 1", 0, 200},
          {4, "Q4", "missing pT, with two jets of pT > 40", 0, 200},
          {5, "Q5", "missing pT, with opposite muons of mass 60 to 120", 0, 200},
          {6, "Q6a", "pT of the three jets whose mass is nearest 172.5", 0, 200},
          {6, "Q6b", "the greatest b-tag of those jets", 0, 1},
          {7, "Q7", "summed pT of the jets with pT > 30 that are far from leptons", 0, 200},
          {8, "Q8", "transverse mass of the missing pT and the lepton beside a Z", 0, 200}};
}

void draw(std::ostream& out, const Histogram& histogram) {
  constexpr int row_bins = 10;
  constexpr std::int64_t longest_bar = 50;
  const auto& counts = histogram.counts;
  std::array<std::int64_t, Histogram::bins / row_bins> rows{};
  for (int bin = 0; bin < Histogram::bins; ++bin) rows[bin / row_bins] += counts[bin + 1];
  out << histogram.name << ": " << histogram.title << " ("
      << std::accumulate(counts.begin(), counts.end(), std::int64_t{0}) << " values, "
      << counts.front() << " below and " << counts.back() << " above)\n";
  const std::int64_t most = std::max<std::int64_t>(std::ranges::max(rows), 1);
  for (int row = 0; row < std::ssize(rows); ++row) {
    const std::string bar((rows[row] * longest_bar + most - 1) / most, '#');
    out << std::setw(7) << edge(histogram, 1 + row * row_bins) << " |" << bar << ' ' << rows[row]
        << '\n';
  }
  out << '\n';
}

void save(std::ostream& out, const std::vector<Histogram>& histograms) {
  out << header;
  for (const Histogram& histogram : histograms) {
    for (int k = 0; k < std::ssize(histogram.counts); ++k) {
      out << histogram.name << ',' << edge(histogram, k) << ',' << edge(histogram, k + 1) << ','
          << histogram.counts[k] << '\n';
    }
  }
}

bool holds_histograms(const std::filesystem::path& path) {
  std::string start(header.size(), ' ');
  std::ifstream(path).read(start.data(), std::ssize(start));
  return start == header;
}

}  // namespace adl
