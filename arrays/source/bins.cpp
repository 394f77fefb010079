#include <serrate/arrays/bins.hpp>

#include <algorithm>
#include <limits>
#include <utility>

#include <serrate/arrays/detail/binning.hpp>
#include <serrate/arrays/detail/whole.hpp>

namespace serrate {
namespace {

constexpr Index most_equal_bins = Index{1} << 30U;

std::vector<double> equal_edges(Index count, double low, double high) {
  if (count < 1 || count > most_equal_bins) {
    throw ArrayError("Bins", "there can be 1 to 2^30 equal bins, and not " + std::to_string(count));
  }
  const double width = (high - low) / static_cast<double>(count);
  std::vector<double> edges(count + 1, high);
  for (Index k = 0; k < count; ++k) edges[k] = low + static_cast<double>(k) * width;
  return edges;
}

}  // namespace

Bins::Bins(Index count, double low, double high) : Bins(equal_edges(count, low, high), true) {}

Bins::Bins(std::vector<double> edges, bool are_equal)
    : edges_(std::move(edges)), are_equal_(are_equal) {
  const auto disorder = std::ranges::adjacent_find(edges_, std::not_fn(std::less()));
  if (edges_.size() < 2 || disorder != edges_.end()) {
    throw ArrayError("Bins", "there must be two edges or more, each above the one before it");
  }
}

Bins Bins::between(std::vector<double> edges) { return {std::move(edges), false}; }

Bins Bins::with_flow() const {
  Bins bins = *this;
  bins.have_flow_ = true;
  return bins;
}

namespace detail::arrays {

Binning::Binning(const ArrayCall& call, const Bins& bins) : has_flow_(bins.have_flow()) {
  using Limits = std::numeric_limits<double>;
  std::vector<double> edges = bins.edges();
  const Index count = std::ssize(edges) - 1;
  const double scale = static_cast<double>(count) / (edges.back() - edges.front());
  finder_ = {nullptr, count + 2, edges.front(),
             bins.are_equal() && scale < Limits::max() ? scale : 0};
  edges.insert(edges.begin(), -Limits::infinity());
  edges.push_back(Limits::quiet_NaN());
  edges_ = call.upload(Kind::float64, edges.data(), std::ssize(edges));
  finder_.edges = edges_.as<const double>();
}

Node Binning::wanted_of(const ArrayCall& call, const Node& all) const {
  return has_flow_ ? all : part(call, all, 1, all.size - 1);
}

}  // namespace detail::arrays
}  // namespace serrate
