// Builds a graph in CSR form from a list of edges.
#pragma once

#include <serrate/arrays.hpp>

namespace jobs {

struct Edge {
  int from, to;
};

/// The neighbours of each vertex. `offsets` and `flatten` of that are the two arrays of CSR.
inline auto build_graph(const serrate::Array<Edge>& edges, int vertices) {
  return group_by(edges[&Edge::to], edges[&Edge::from], vertices);
}

}  // namespace jobs
