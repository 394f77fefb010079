#include <iostream>

#include <serrate/arrays.hpp>

struct Point {
  float x, y;
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const serrate::Array<serrate::List<Point>> clouds{{{0, 0}, {3, 4}, {3, 5}}, {}, {{7, 1}, {1, 9}}};
  const auto distance = KOKKOS_LAMBDA(Point a, Point b) {
    return Kokkos::hypot(a.x - b.x, a.y - b.y);
  };
  std::cout << sort(clouds[&Point::x]) << '\n';         // [[0, 3, 3], [], [1, 7]]
  std::cout << sum(clouds[&Point::y]) << '\n';          // [9, 0, 10]
  std::cout << pairs(clouds).argmin(distance) << '\n';  // [(1, 2), None, (0, 1)]
}
