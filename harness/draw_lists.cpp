// The lengths and layouts of lists.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <serrate/harness/draws.hpp>
#include <serrate/harness/edges.hpp>
#include <serrate/harness/parallel.hpp>

namespace serrate::detail::harness {
namespace {

/// Draws lengths by inverting their distribution. A table answers all but a few draws in a hundred.
class Distribution {
 public:
  explicit Distribution(std::function<Index(double)> quantile) : quantile_(std::move(quantile)) {
    for (int cell = 0; cell < cells; ++cell) {
      const Index low = quantile_(double(cell) / cells);
      table_[cell] = low == quantile_(std::nextafter(double(cell + 1) / cells, 0)) ? low : -1;
    }
  }

  Index operator()(Random& random) const {
    const double unit = random.unit();
    const Index length = table_[static_cast<int>(unit * cells)];
    return length >= 0 ? length : quantile_(unit);
  }

 private:
  static constexpr int cells = 4096;
  std::function<Index(double)> quantile_;
  std::array<Index, cells> table_{};
};

Distribution poisson(Index mean) {
  std::vector<double> cumulative;
  auto logarithm = static_cast<double>(-mean);
  for (Index k = 0; k < 2 * mean + 50; ++k) {
    cumulative.push_back((k == 0 ? 0 : cumulative.back()) + std::exp(logarithm));
    logarithm += std::log(static_cast<double>(mean) / static_cast<double>(k + 1));
  }
  return Distribution([cumulative](double unit) -> Index {
    return std::upper_bound(cumulative.begin(), cumulative.end(), unit) - cumulative.begin();
  });
}

Index mean_of(Shape shape) {
  constexpr std::array<Index, 4> means = {3, 40, 1000, 10};
  return means.at(static_cast<std::size_t>(shape));
}

const Distribution& distribution_of(Shape shape) {
  static const std::array<Distribution, 4> all = {
      poisson(mean_of(Shape::short_lists)), poisson(mean_of(Shape::medium_lists)),
      poisson(mean_of(Shape::long_lists)), Distribution([](double unit) {
        return static_cast<Index>(std::pow(1 - unit, -1 / 1.1)) - 1;
      })};
  return all.at(static_cast<std::size_t>(shape));
}

/// Appends `count` lengths of a shape other than `one`, within `[least, most]`.
void append_lengths(Integers& lengths, Index count, Shape shape, Index least, Index most,
                    Random& random) {
  const Distribution& distribution = distribution_of(shape);
  const std::uint64_t seed = random.bits();
  lengths.resize(lengths.size() + count);
  Index* const added = lengths.data() + (count_of(lengths) - count);
  in_pieces(count, [&](Index begin, Index end) {
    Random local(Random(seed + begin).bits());
    for (Index i = begin; i < end; ++i) {
      added[i] = greater(lesser(distribution(local), most), least);
    }
  });
}

/// One of the edge lengths up to `most`.
Index draw_edge(Random& random, Index most) {
  const Integers& edges = edge_lengths();
  return edges[random.below(std::upper_bound(edges.begin(), edges.end(), most) - edges.begin())];
}

/// Fuzzing's departures from a shape, for the lists from `begin` on.
void vary_lengths(Integers& lengths, Index begin, Index room, const Lengths& options,
                  Random& random) {
  const Index count = count_of(lengths) - begin;
  const auto allowed = [&](Index length) {
    return greater(lesser(length, options.most), options.least);
  };
  const double style = random.unit();
  if (count > 0 && style < 0.08) {
    std::fill(lengths.begin() + begin, lengths.end(), allowed(random.between(1, 5)));
  } else if (count > 0 && style < 0.3) {
    for (Index k = random.between(1, 4); k > 0; --k) {
      lengths[begin + random.below(count)] = allowed(draw_edge(random, room));
    }
  }
}

Integers lengths_by_items(Draft& draft, Index items, const Lengths& options, Random& random) {
  const Shape shape = draft.recipe().shape;
  Integers lengths = with_room<Index>(shape == Shape::one ? 1 : items / mean_of(shape) * 2);
  for (Index left = items; left > 0;) {
    Index list = count_of(lengths);
    if (shape == Shape::one) {
      lengths.push_back(greater(lesser(left, options.most), options.least));
    } else {
      const Index mean = greater(lesser(mean_of(shape), options.most), greater(options.least, 1));
      append_lengths(lengths, left / mean + 1, shape, options.least, options.most, random);
      if (draft.fuzzing()) vary_lengths(lengths, list, left, options, random);
      if (draft.variant_has(equal_lengths.variant)) {
        std::fill(lengths.begin() + list, lengths.end(), mean);
      }
    }
    for (; list < count_of(lengths) && left > 0; ++list) {
      lengths[list] = greater(lesser(lengths[list], left), options.least);
      left -= lengths[list];
    }
    lengths.resize(list);
  }
  while (options.least <= 0 && draft.sometimes(0.3)) {
    const Index count = count_of(lengths);
    const Index place = random.pick({Index{0}, count, random.between(0, count)});
    const Index run = random.between(1, random.chance(0.5) ? 3 : items + 3);
    if (count + run > 4 * items + 12) break;
    lengths.insert(lengths.begin() + place, run, 0);
  }
  return lengths;
}

Integers lengths_by_lists(Draft& draft, Index lists, const Lengths& options, Random& random) {
  Shape shape = draft.recipe().shape;
  const Index room = greater(lists, draft.size());
  if (lists <= 0) return {};
  Integers lengths = with_room<Index>(lists);
  if (shape == Shape::one) {
    lengths.assign(lists, greater(options.least, 0));
    lengths[random.below(lists)] = greater(lesser(room, options.most), options.least);
    return lengths;
  }
  const bool holds_items = options.lists != none;
  if (holds_items && shape != Shape::skewed && lists * mean_of(shape) > 2 * room + 2000) {
    shape = Shape::short_lists;
  }
  const Index most = shape == Shape::skewed ? lesser(options.most, room + 64) : options.most;
  append_lengths(lengths, lists, shape, options.least, most, random);
  if (!draft.fuzzing()) return lengths;
  vary_lengths(lengths, 0, room, options, random);
  while (options.least <= 0 && draft.sometimes(0.3)) {
    const Index run = random.between(1, random.chance(0.5) ? lesser(lists, 3) : lists);
    const Index place = random.pick({Index{0}, lists - run, random.between(0, lists - run)});
    std::fill_n(lengths.begin() + place, run, 0);
  }
  return lengths;
}

/// Where lists that span `extent` positions begin.
Index draw_origin(Draft& draft, Index extent, const Layout& layout) {
  Random& random = draft.random();
  if (layout.limit > extent && draft.sometimes(0.2)) {
    const Index last = layout.limit - extent;
    const Index across = (Index{1} << random.between(31, 32)) - random.between(0, extent);
    return clamp(random.pick({last, last - 1, across}), 0, last);
  }
  if (!draft.sometimes(0.35)) return 0;
  const Index origin = random.between(1, 20);
  return layout.limit > 0 ? clamp(layout.limit - extent, 0, origin) : origin;
}

}  // namespace

Integers draw_lengths(Draft& draft, const Lengths& options) {
  // Benchmarks of different kernels get the same lists, whatever each drew before.
  Random shared(draft.recipe().seed ^ Random(options.lists).bits());
  Random& random = draft.fuzzing() ? draft.random() : shared;
  const Index items = options.items == none ? draft.size() : options.items;
  if (options.lists == none) {
    const bool by_lists = (draft.size_counts_lists() && options.items == none) || options.most <= 0;
    return by_lists ? lengths_by_lists(draft, items, options, random)
                    : lengths_by_items(draft, items, options, random);
  }
  Integers lengths = lengths_by_lists(draft, options.lists, options, random);
  if (options.items == none || lengths.empty()) return lengths;
  Index left = items;
  for (Index& length : lengths) {
    length = lesser(length, left);
    left -= length;
  }
  lengths.back() += left;
  return lengths;
}

Integers draw_offsets(Draft& draft, const Integers& lengths, const Layout& layout) {
  return running_sum(lengths, draft.fuzzing() ? draw_origin(draft, total_of(lengths), layout) : 0);
}

void Ranges::reverse(Index list, Random& random) {
  stops[list] = random.below(10);
  starts[list] = stops[list] + random.between(1, 4);
}

Ranges draw_ranges(Draft& draft, const Integers& lengths, const Layout& layout) {
  Random& random = draft.random();
  const Index count = count_of(lengths);
  Ranges lists{zeroed<Index>(count), zeroed<Index>(count)};

  Integers order;
  if (draft.sometimes(0.3)) {
    order.resize(count);
    std::iota(order.begin(), order.end(), 0);
    for (Index k = count - 1; k > 0; --k) std::swap(order[k], order[random.between(0, k)]);
  }
  const bool gaps = draft.sometimes();
  const Index pool = !layout.disjoint && draft.sometimes() ? total_of(lengths) / 2 + 1 : 0;
  Index extent = 0;
  for (Index k = 0; k < count; ++k) {
    const Index list = order.empty() ? k : order[k];
    Index start = gaps ? extent + random.below(3) : extent;
    if (pool > 0) start = random.between(0, pool - lengths[list]);
    lists.starts[list] = start;
    lists.stops[list] = start + lengths[list];
    extent = greater(extent, start + lengths[list]);
  }
  lists.extent = extent;
  if (!draft.fuzzing()) return lists;

  const Index origin = draw_origin(draft, extent, layout);
  const bool wild = !layout.tame_empties && draft.sometimes(0.4);
  lists.extent += origin;
  for (Index list = 0; list < count; ++list) {
    const bool stray = wild && lengths[list] == 0 && random.chance(0.5);
    lists.starts[list] = stray ? draw_extreme(random) : lists.starts[list] + origin;
    lists.stops[list] = lists.starts[list] + lengths[list];
  }
  return lists;
}

Grid draw_grid(Draft& draft) {
  Random& random = draft.random();
  const Index size = draft.size();
  if (draft.sometimes(0.1)) return random.pick<Grid>({{0, size}, {size, 0}});
  if (draft.sometimes(0.15)) return {size, 1};
  if (draft.recipe().shape == Shape::one) return {1, size};
  const Index mean = mean_of(draft.recipe().shape);
  const Index columns = clamp(draft.vary(mean, 1, 2 * mean), 1, greater(size, 1));
  return {size / columns, columns};
}

}  // namespace serrate::detail::harness
