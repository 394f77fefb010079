// The four jobs as one would write them in Kokkos, to compare with. They work on Views of structs,
// with 32-bit offsets, and fill outputs that exist already. The first three count, scan and fill
// with atomics, so unlike `group_by` they leave the order within a list to chance.
#pragma once

#include "cells.hpp"
#include "csr.hpp"
#include "nearest.hpp"
#include "transpose.hpp"

namespace jobs::by_hand {

template <class T>
struct Lists {
  Kokkos::View<int*> offsets;
  Kokkos::View<T*> items;

  [[nodiscard]] KOKKOS_FUNCTION int size() const { return offsets.extent_int(0) - 1; }
  [[nodiscard]] std::size_t bytes() const {
    return offsets.size() * sizeof(int) + items.size() * sizeof(T);
  }
};

/// Turns counts at `offsets(list + 1)` into starts there. Filling then moves each on to its stop.
inline void counts_to_starts(const Kokkos::View<int*>& offsets) {
  const auto add = KOKKOS_LAMBDA(int list, int& before, bool is_final) {
    const int count = offsets(list + 1);
    if (is_final) offsets(list + 1) = before;
    before += count;
  };
  Kokkos::parallel_scan("starts", offsets.size() - 1, add);
}

inline void bin_particles(const Kokkos::View<Particle*>& particles, int side,
                          const Lists<Particle>& cells) {
  const auto count = KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_add(&cells.offsets(cell_of(particles(i), side) + 1), 1);
  };
  const auto fill = KOKKOS_LAMBDA(int i) {
    const Particle particle = particles(i);
    cells.items(Kokkos::atomic_fetch_add(&cells.offsets(cell_of(particle, side) + 1), 1)) =
        particle;
  };
  Kokkos::deep_copy(cells.offsets, 0);
  Kokkos::parallel_for("count", particles.size(), count);
  counts_to_starts(cells.offsets);
  Kokkos::parallel_for("fill", particles.size(), fill);
}

inline void build_graph(const Kokkos::View<Edge*>& edges, const Lists<int>& graph) {
  const auto count = KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_add(&graph.offsets(edges(i).from + 1), 1);
  };
  const auto fill = KOKKOS_LAMBDA(int i) {
    const Edge edge = edges(i);
    graph.items(Kokkos::atomic_fetch_add(&graph.offsets(edge.from + 1), 1)) = edge.to;
  };
  Kokkos::deep_copy(graph.offsets, 0);
  Kokkos::parallel_for("count", edges.size(), count);
  counts_to_starts(graph.offsets);
  Kokkos::parallel_for("fill", edges.size(), fill);
}

inline void transpose(const Lists<Entry>& matrix, const Lists<Entry>& result) {
  const auto count = KOKKOS_LAMBDA(int i) {
    Kokkos::atomic_add(&result.offsets(matrix.items(i).column + 1), 1);
  };
  const auto fill = KOKKOS_LAMBDA(int row) {
    for (int i = matrix.offsets(row), stop = matrix.offsets(row + 1); i < stop; ++i) {
      const Entry entry = matrix.items(i);
      const int place = Kokkos::atomic_fetch_add(&result.offsets(entry.column + 1), 1);
      result.items(place) = {row, entry.value};
    }
  };
  Kokkos::deep_copy(result.offsets, 0);
  Kokkos::parallel_for("count", matrix.items.size(), count);
  counts_to_starts(result.offsets);
  Kokkos::parallel_for("fill", matrix.size(), fill);
}

/// -1 where there are no candidates.
inline void match_nearest(const Lists<Point>& points, const Lists<Point>& candidates,
                          const Kokkos::View<int*>& matches) {
  const auto match = KOKKOS_LAMBDA(int list) {
    const int first = candidates.offsets(list);
    const int count = candidates.offsets(list + 1) - first;
    for (int i = points.offsets(list), stop = points.offsets(list + 1); i < stop; ++i) {
      const Point point = points.items(i);
      float least = Kokkos::Experimental::infinity_v<float>;
      int nearest = -1;
      for (int k = 0; k < count; ++k) {
        const float distance = SquaredDistance{}(point, candidates.items(first + k));
        nearest = distance < least ? k : nearest;
        least = distance < least ? distance : least;
      }
      matches(i) = nearest;
    }
  };
  Kokkos::parallel_for("match", points.size(), match);
}

}  // namespace jobs::by_hand
