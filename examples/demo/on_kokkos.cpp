// The analysis on Kokkos' default space, with the parallel kernels and Views.
#include <array>
#include <string>
#include <utility>

#include <serrate/serrate.hpp>

#include "analysis.hpp"

namespace demo {
namespace {

namespace list_array = serrate::list_array;
namespace reducers = serrate::reducers;

template <class T>
using Column = Kokkos::View<T*>;

template <class T>
using HostColumn = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

template <class T>
Column<T> upload(const std::string& label, const std::vector<T>& items) {
  Column<T> column(label, items.size());
  Kokkos::deep_copy(column, HostColumn<const T>(items.data(), items.size()));
  return column;
}

template <class T>
std::vector<T> download(const Column<T>& column) {
  std::vector<T> items(column.size());
  Kokkos::deep_copy(HostColumn<T>(items.data(), items.size()), column);
  return items;
}

/// The physics is the program's own launch, on the instance that the kernels use.
void measure_pairs(const Kokkos::DefaultExecutionSpace& instance, const Column<float>& miss,
                   const Column<Muon>& muons, const Column<Index>& first,
                   const Column<Index>& second) {
  const Kokkos::RangePolicy<Kokkos::IndexType<Index>> each_pair(instance, 0, miss.size());
  Kokkos::parallel_for(
      "demo::measure_pairs", each_pair,
      KOKKOS_LAMBDA(Index k) { miss(k) = distance_from_z(muons(first(k)), muons(second(k))); });
}

class KokkosAnalysis {
 public:
  explicit KokkosAnalysis(const Events& events)
      : count_(events.count()),
        offsets_(upload("offsets", events.offsets)),
        muons_(upload("muons", events.muons)),
        pt_(upload("pt", events.pt)) {}

  void run() {
    const auto starts = Kokkos::subview(offsets_, std::pair(Index{0}, count_));
    const auto stops = Kokkos::subview(offsets_, std::pair(Index{1}, count_ + 1));
    require(list_array::combinations_length(context_, totals_, pair_offsets_, 2, false, starts,
                                            stops, count_));

    const Index pairs = download(totals_)[0];
    for (Column<Index>& member : members_) {
      Kokkos::realloc(Kokkos::WithoutInitializing, member, pairs);
    }
    require(list_array::combinations(context_, members_, totals_, starts, 2, false, starts, stops,
                                     count_));

    Kokkos::realloc(Kokkos::WithoutInitializing, miss_, pairs);
    measure_pairs(context_.instance(), miss_, muons_, members_[0], members_[1]);
    require(reducers::argmin(context_, best_, miss_, pair_offsets_, pair_offsets_, count_));
    require(reducers::sum(context_, total_pt_, pt_, offsets_, count_));
  }

  [[nodiscard]] Results results(double seconds) const {
    return {download(best_), download(miss_), download(total_pt_), seconds};
  }

 private:
  serrate::Context<> context_;
  Index count_;
  Column<Index> offsets_;
  Column<Muon> muons_;
  Column<float> pt_;
  Column<Index> totals_{"totals", 2};
  Column<Index> pair_offsets_{"pair offsets", static_cast<std::size_t>(count_ + 1)};
  std::array<Column<Index>, 2> members_{Column<Index>("first", 0), Column<Index>("second", 0)};
  Column<float> miss_{"miss", 0};
  Column<Index> best_{"best", static_cast<std::size_t>(count_)};
  Column<float> total_pt_{"total pt", static_cast<std::size_t>(count_)};
};

}  // namespace

Results analyse_on_kokkos(const Events& events) {
  KokkosAnalysis analysis(events);
  return analysis.results(best_seconds(analysis));
}

}  // namespace demo
