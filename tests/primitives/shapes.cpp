#include "shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <serrate/harness/edges.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

namespace serrate::detail::probes {
namespace {

template <class Draw>
Indices sizes_until(Index items, Draw draw) {
  std::mt19937_64 random(static_cast<std::uint64_t>(items));
  Indices sizes;
  for (Index left = items; left > 0; left -= sizes.back()) {
    sizes.push_back(std::min(draw(random), left));
  }
  return sizes;
}

Indices poisson_sizes(Index items, double mean) {
  return sizes_until(items, std::poisson_distribution<Index>(mean));
}

Indices pareto_sizes(Index items) {
  return sizes_until(items, [](std::mt19937_64& random) {
    const double uniform = std::uniform_real_distribution<double>(1e-9, 1)(random);
    return static_cast<Index>(std::pow(uniform, -1 / 1.1) - 1);
  });
}

Indices with_empty_runs(Index run) {
  Indices sizes;
  for (const Index size : {1, 70, 3, 2500}) {
    sizes.insert(sizes.end(), run, 0);
    sizes.push_back(size);
  }
  sizes.insert(sizes.end(), run, 0);
  return sizes;
}

}  // namespace

Indices edge_sizes() { return harness::edge_lengths(); }

Indices sizes_up_to(Index largest) {
  Indices sizes = edge_sizes();
  sizes.push_back(largest);
  return sizes;
}

Indices positions_below(Index count) {
  Indices positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  return positions;
}

Indices random_values(Index count, Index least, Index greatest, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::uniform_int_distribution<Index> draw(least, greatest);
  Indices values(count);
  for (Index& value : values) value = draw(random);
  return values;
}

Indices offsets_of(const Indices& sizes, Index first) {
  Indices offsets = {first};
  offsets.reserve(sizes.size() + 1);
  for (const Index size : sizes) offsets.push_back(offsets.back() + size);
  return offsets;
}

std::vector<Shape> shapes(Index items) {
  std::vector<Shape> all = {
      {"short", offsets_of(poisson_sizes(items, 3))},
      {"short from 5", offsets_of(poisson_sizes(items / 3, 3), 5)},
      {"medium", offsets_of(poisson_sizes(items, 40), 1)},
      {"long", offsets_of(poisson_sizes(items, 1000), 2)},
      {"skewed", offsets_of(pareto_sizes(items), 3)},
      {"one", {0, items}},
      {"one from 4099", {4099, 4099 + items}},
      {"no lists", {7}},
      {"only empty lists", Indices(items / 4 + 2, 3)},
      {"runs of empty lists", offsets_of(with_empty_runs(items / 8), 9)},
      {"lists of every length below 300", offsets_of(positions_below(300))},
      {"lists of every edge size", offsets_of(edge_sizes(), 1)},
  };
  for (const Index size : edge_sizes()) {
    if (size > 2 * tile_items + 1) break;
    const std::string count = std::to_string(size);
    all.push_back({"one list of " + count, {0, size}});
    all.push_back({count + " lists of one", offsets_of(Indices(size, 1))});
    all.push_back({count + " tiny lists", offsets_of(random_values(size, 0, 2, size), size % 3)});
  }
  return all;
}

std::vector<Indices> wild_offsets(Index extent) {
  const Indices wild = {INT64_MIN, -(Index{1} << 40), -1, extent + 1, Index{1} << 32, INT64_MAX};
  std::vector<Indices> all;
  for (const Index lists : {1, 2, 40, 3000}) {
    Indices tame = random_values(lists + 1, 0, extent, lists);
    std::sort(tame.begin(), tame.end());
    for (const Index value : wild) {
      for (const Index at : {Index{0}, lists / 2, lists}) {
        all.push_back(tame);
        all.back()[at] = value;
      }
    }
    all.push_back(random_values(lists + 1, INT64_MIN, INT64_MAX, lists));
    all.push_back(random_values(lists + 1, -extent, 2 * extent, lists));
    all.back()[0] = -1;
  }
  return all;
}

bool leaves(const Indices& offsets, Index extent) {
  const auto outside = [=](Index start, Index stop) {
    return start < stop && (start < 0 || stop > extent);
  };
  return std::adjacent_find(offsets.begin(), offsets.end(), outside) != offsets.end();
}

std::string name_of(const Indices& offsets) {
  return std::to_string(offsets.size()) + " offsets from " + std::to_string(offsets.front()) +
         " to " + std::to_string(offsets.back());
}

}  // namespace serrate::detail::probes
