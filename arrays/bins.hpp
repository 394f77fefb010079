#pragma once

#include <vector>

#include <serrate/core/types.hpp>

namespace serrate {

/// The bins of a histogram. Each has its lower edge, and not its upper one. Making them throws
/// `ArrayError` unless there is a bin and the edges ascend.
class Bins {
 public:
  /// Equal bins, with the edges of NumPy's `linspace`.
  Bins(Index count, double low, double high);

  static Bins between(std::vector<double> edges);

  /// With one more bin at each end: for what lies below, and for what lies above or is NaN.
  [[nodiscard]] Bins with_flow() const;

  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }
  [[nodiscard]] bool are_equal() const { return are_equal_; }
  [[nodiscard]] bool have_flow() const { return have_flow_; }

 private:
  Bins(std::vector<double> edges, bool are_equal);

  std::vector<double> edges_;
  bool are_equal_;
  bool have_flow_ = false;
};

}  // namespace serrate
