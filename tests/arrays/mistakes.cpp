// Each MISTAKE must meet a static_assert before any other error. Without one, this compiles.
#include <string>

#include <serrate/arrays.hpp>

namespace serrate::mistakes {

struct Point {
  float x, y;
};

struct Named {
  Point point;
  std::string name;
};

struct Derived : Point {
  float z;
};

void make([[maybe_unused]] const Array<List<Point>>& points,
          [[maybe_unused]] const Array<List<Point>, Kokkos::Serial>& elsewhere) {
#if MISTAKE == 1
  (void)pairs(points).transform([](Point a) { return a.x; }).sum();
#elif MISTAKE == 2
  (void)each(points).argmin([](Point& a) { return a.x; });
#elif MISTAKE == 3
  (void)transform(points, [](Point a) { return a.x; });
#elif MISTAKE == 4
  (void)each(points).filter([](Point) {}).count();
#elif MISTAKE == 5
  const Array<List<Named>> named;
#elif MISTAKE == 6
  (void)each(points).transform([](Point) { return Derived{}; }).lists();
#elif MISTAKE == 7
  (void)cross(points, elsewhere).count();
#elif MISTAKE == 8
  (void)take(points, num(elsewhere));
#elif MISTAKE == 9
  (void)select(points, num(points));
#elif MISTAKE == 10
  (void)sum(points);
#endif
}

}  // namespace serrate::mistakes
