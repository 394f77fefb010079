// The analysis on one thread, with the reference kernels and std::vector.
#include <array>
#include <span>

#include <serrate/reference.hpp>

#include "analysis.hpp"

namespace demo {
namespace {

namespace list_array = serrate::reference::list_array;
namespace reducers = serrate::reference::reducers;

class ReferenceAnalysis {
 public:
  explicit ReferenceAnalysis(const Events& events)
      : events_(events),
        pair_offsets_(events.count() + 1),
        results_{std::vector<Index>(events.count()), {}, std::vector<float>(events.count()), 0} {}

  void run() {
    const Index count = events_.count();
    const auto starts = std::span(events_.offsets).first(count);
    const auto stops = std::span(events_.offsets).last(count);
    std::array<Index, 2> totals{};
    require(list_array::combinations_length(totals, pair_offsets_, 2, false, starts, stops, count));

    const Index pairs = totals[0];
    for (std::vector<Index>& member : members_) member.resize(pairs);
    require(list_array::combinations(members_, totals, starts, 2, false, starts, stops, count));

    std::vector<float>& miss = results_.miss;
    miss.resize(pairs);
    for (Index k = 0; k < pairs; ++k) {
      miss[k] = distance_from_z(events_.muons[members_[0][k]], events_.muons[members_[1][k]]);
    }
    require(reducers::argmin(results_.best, miss, pair_offsets_, pair_offsets_, count));
    require(reducers::sum(results_.total_pt, events_.pt, events_.offsets, count));
  }

  Results& results() { return results_; }

 private:
  const Events& events_;
  std::vector<Index> pair_offsets_;
  std::array<std::vector<Index>, 2> members_;
  Results results_;
};

}  // namespace

Results analyse_on_reference(const Events& events) {
  ReferenceAnalysis analysis(events);
  analysis.results().seconds = best_seconds(analysis);
  return std::move(analysis.results());
}

}  // namespace demo
