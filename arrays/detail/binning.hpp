// Which bin a value falls into. Here the bins always have their flow.
#pragma once

#include <serrate/arrays/bins.hpp>
#include <serrate/arrays/detail/runtime.hpp>
#include <serrate/kernels/primitives/common/lists.hpp>

namespace serrate::detail::arrays {

struct BinFinder {
  const double* edges;  ///< The lower edge of each bin, and then NaN, which nothing reaches.
  Index bins;
  double low;
  double scale;  ///< Bins for each unit, or 0 if they differ.

  SERRATE_FUNCTION Index operator()(double value) const {
    if (scale == 0) {
      return first_where(bins - 1, [&](Index bin) { return value < load(edges + bin + 1); });
    }
    // Rounding may put the guess one bin off, and NaN takes the last.
    const double place = (value - low) * scale + 1;
    const auto last = static_cast<double>(bins - 1);
    const auto guess = static_cast<Index>(greater(place < last ? place : last, 0.0));
    return guess + Index{value >= load(edges + guess + 1)} - Index{value < load(edges + guess)};
  }
};

/// Bins in the memory of a call.
class Binning {
 public:
  Binning(const ArrayCall& call, const Bins& bins);

  [[nodiscard]] const BinFinder& finder() const { return finder_; }

  /// A result for each bin, without the flow unless that was asked for.
  [[nodiscard]] Node wanted_of(const ArrayCall& call, const Node& all) const;

 private:
  Node edges_;
  BinFinder finder_{};
  bool has_flow_;
};

}  // namespace serrate::detail::arrays
