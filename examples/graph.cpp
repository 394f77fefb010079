// A graph as the list of each vertex's neighbours: its paths of two steps, and its triangles.
#include <iostream>

#include <serrate/arrays.hpp>

using serrate::Array;
using serrate::Index;
using serrate::List;

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Array<List<Index>> neighbours{{1, 2}, {0, 2, 3}, {0, 1, 3}, {1, 2, 4}, {3}};
  std::cout << "degrees: " << num(neighbours) << '\n';

  // The neighbours of each vertex's neighbours, without the paths that come back.
  const auto elsewhere = KOKKOS_LAMBDA(Index end, Index start) { return end != start; };
  const auto end_of = KOKKOS_LAMBDA(Index end, Index /*start*/) { return end; };
  const auto vertices = serrate::iota(neighbours.size());
  const auto paths = each(pick(neighbours, neighbours)).with(vertices).filter(elsewhere);
  std::cout << "two steps away: " << sort(paths.transform(end_of).lists()) << '\n';

  // A triangle is a pair of neighbours that are neighbours too. A hub's pairs are shared out.
  const List<List<Index>> graph = neighbours.items();
  const auto adjacent = KOKKOS_LAMBDA(Index a, Index b) {
    for (const Index next : graph[a]) {
      if (next == b) return true;
    }
    return false;
  };
  const auto triangles = pairs(neighbours).filter(adjacent).count();
  std::cout << "triangles: " << triangles << ", " << sum(triangles) / 3 << " in all\n";
}
