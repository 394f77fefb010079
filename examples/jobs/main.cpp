// jobs [ITEMS]: runs the four jobs with Serrate and by hand, on Kokkos' default space. It prints
// the best times of each, and fails if their results differ.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "by_hand.hpp"

namespace jobs {
namespace {

using serrate::Array;
using serrate::List;
using serrate::Workspace;

constexpr int default_items = 10'000'000;
constexpr int most_items = 1'000'000'000;
constexpr int repetitions = 5;

/// The mean size of a cell, of a vertex's neighbours and of a row.
constexpr int usual_size = 10;

template <class T>
Kokkos::View<T*> view_of(const std::vector<T>& items) {
  const Kokkos::View<T*> view("items", items.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

template <class T>
std::vector<T> vector_of(const Kokkos::View<T*>& view) {
  std::vector<T> items(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size()), view);
  return items;
}

template <class T>
by_hand::Lists<T> room_for(int lists, int items) {
  return {Kokkos::View<int*>("offsets", lists + 1), Kokkos::View<T*>("items", items)};
}

/// Whether both have the same lists, once the items of each are in the order of `key`.
template <class T, class Key>
bool agree(const Array<List<T>>& ours, const by_hand::Lists<T>& theirs, const Key& key) {
  const std::vector<int> edges = vector_of(theirs.offsets);
  if (!std::ranges::equal(offsets(ours).to_vector(), edges)) return false;
  const auto sorted = [&](std::vector<T> items) {
    for (std::size_t list = 0; list + 1 < edges.size(); ++list) {
      std::ranges::sort(items.begin() + edges[list], items.begin() + edges[list + 1], {}, key);
    }
    return items;
  };
  return sorted(flatten(ours).to_vector()) == sorted(vector_of(theirs.items));
}

template <class Job>
double best_ms(const Job& job) {
  double best = HUGE_VAL;
  for (int run = 0; run < repetitions; ++run) {
    const Kokkos::Timer timer;
    job();
    Kokkos::fence();
    best = std::min(best, 1e3 * timer.seconds());
  }
  return best;
}

class Race {
 public:
  explicit Race(int items) : items_(items) {}

  bool cells() {
    const int side = std::max(static_cast<int>(std::cbrt(items_ / usual_size)), 1);
    const auto given = made([&] { return Particle{{unit(), unit(), unit()}, unit()}; });
    const Array<Particle> particles(given, fresh());
    const auto view = view_of(given);
    const auto cells = room_for<Particle>(side * side * side, items_);
    const auto ours = [&] { return bin_particles(particles, side); };
    time(
        "cells", ours, [&] { by_hand::bin_particles(view, side, cells); },
        items_ * sizeof(Particle) + cells.bytes());
    return agree(ours(), cells, [](const Particle& p) { return std::pair(p.mass, p.position[0]); });
  }

  /// Files often have their edges in order, which is the best case for atomics.
  bool graph(bool in_order) {
    const int vertices = items_ / usual_size + 1;
    auto given = made([&] { return Edge{below(vertices), below(vertices)}; });
    if (in_order) std::ranges::sort(given, {}, &Edge::from);
    const Array<Edge> edges(given, fresh());
    const auto view = view_of(given);
    const auto graph = room_for<int>(vertices, items_);
    const auto ours = [&] { return build_graph(edges, vertices); };
    time(
        in_order ? "csr, edges in order" : "csr", ours, [&] { by_hand::build_graph(view, graph); },
        items_ * sizeof(Edge) + graph.bytes());
    return agree(ours(), graph, std::identity());
  }

  bool transposition() {
    const int size = items_ / usual_size + 1;
    const Workspace<> workspace = fresh();
    const auto [matrix, views] = lists(size, workspace, [&] { return Entry{below(size), unit()}; });
    const auto result = room_for<Entry>(size, items_);
    const auto ours = [&, &matrix = matrix] { return transpose(matrix, size); };
    time(
        "transpose", ours, [&, &views = views] { by_hand::transpose(views, result); },
        views.bytes() + result.bytes());
    return agree(ours(), result, [](Entry entry) { return std::pair(entry.column, entry.value); });
  }

  bool nearest(int mean_size) {
    const int count = items_ / mean_size + 1;
    const Workspace<> workspace = fresh();
    const auto point = [&] { return Point{unit(), unit()}; };
    const auto points = lists(count, workspace, point);
    const auto candidates = lists(count, workspace, point);
    const Kokkos::View<int*> matches("matches", items_);
    const auto ours = [&] { return match_nearest(points.first, candidates.first); };
    time(
        "nearest, lists of " + std::to_string(mean_size), ours,
        [&] { by_hand::match_nearest(points.second, candidates.second, matches); },
        2 * points.second.bytes() + items_ * sizeof(int));
    return std::ranges::equal(fill_none(flatten(ours()), -1).to_vector(), vector_of(matches));
  }

 private:
  float unit() { return std::uniform_real_distribution<float>()(random_); }
  int below(int limit) { return std::uniform_int_distribution(0, limit - 1)(random_); }

  /// A workspace for one job, so that its peak is that job's.
  Workspace<> fresh() { return workspace_ = Workspace<>(Kokkos::DefaultExecutionSpace()); }

  template <class Make, class T = std::invoke_result_t<Make>>
  std::vector<T> made(const Make& make) {
    std::vector<T> items(items_);
    std::ranges::generate(items, make);
    return items;
  }

  /// The same lists both ways. Each item falls into any of them.
  template <class Make, class T = std::invoke_result_t<Make>>
  std::pair<Array<List<T>>, by_hand::Lists<T>> lists(int count, const Workspace<>& workspace,
                                                     const Make& make) {
    std::vector<int> edges(count + 1);
    for (int i = 0; i < items_; ++i) ++edges[below(count) + 1];
    std::partial_sum(edges.begin(), edges.end(), edges.begin());
    const std::vector<T> items = made(make);
    return {from_offsets(Array<int>(edges, workspace), Array<T>(items, workspace)),
            {view_of(edges), view_of(items)}};
  }

  template <class Ours, class Theirs>
  void time(const std::string& name, const Ours& ours, const Theirs& theirs, std::size_t bytes) {
    const double own_ms = best_ms(ours);
    const double hand_ms = best_ms(theirs);
    std::printf("%-22s %10.3f %10.3f %8.2f %8.2f\n", name.c_str(), own_ms, hand_ms,
                hand_ms / own_ms,
                static_cast<double>(workspace_.peak_bytes()) / static_cast<double>(bytes));
  }

  int items_;
  std::mt19937 random_;
  Workspace<> workspace_;
};

}  // namespace
}  // namespace jobs

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  char* end = nullptr;
  const long items = argc > 1 ? std::strtol(argv[1], &end, 10) : jobs::default_items;
  if (argc > 2 || (end != nullptr && *end != '\0') || items < 1 || items > jobs::most_items) {
    std::fprintf(stderr, "Usage: jobs [ITEMS], with 1 to %d items\n", jobs::most_items);
    return 2;
  }
  std::printf("%ld items on %s. Speed and memory are Serrate's over those by hand.\n", items,
              Kokkos::DefaultExecutionSpace::name());
  std::printf("%-22s %10s %10s %8s %8s\n", "", "Serrate ms", "by hand ms", "speed", "memory");
  jobs::Race race(static_cast<int>(items));
  const bool agree = race.cells() && race.graph(false) && race.graph(true) &&
                     race.transposition() && race.nearest(3) && race.nearest(10) &&
                     race.nearest(30);
  std::puts(agree ? "The results agree." : "The last job's results differ.");
  return agree ? 0 : 1;
}
