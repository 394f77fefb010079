// Matches each point of one list to its nearest in another.
#pragma once

#include <serrate/arrays.hpp>

namespace jobs {

struct Point {
  float x, y;
};

using Clouds = serrate::Array<serrate::List<Point>>;

struct SquaredDistance {
  KOKKOS_FUNCTION float operator()(Point a, Point b) const {
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
  }
};

/// For each point, its index among the candidates of the same list; missing if there are none.
inline auto match_nearest(const Clouds& points, const Clouds& candidates) {
  return cross(points, candidates).nested().argmin(SquaredDistance{});
}

}  // namespace jobs
