#include <serrate/kernels/sorting_unique.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

namespace serrate::detail {
namespace {

/// Integers of one width are equal in the same way.
template <class T>
using Compared = std::conditional_t<IntegerType<T>, BitsOf<T>, T>;

template <class Engine, class T>
void drop_repeats(Engine& engine, Out<T> items, In<Index> offsets, Index offset_count,
                  Out<Index> kept_offsets) {
  const Window<const Index> bounds = offsets.subspan(0, offset_count);
  if (bounds.size() == 0) return;
  const Index origin = engine.read(offsets, 0);
  const Window<const T> all =
      In<T>(items).subspan(origin, distance(origin, engine.read(offsets, offset_count - 1)));

  const Out<std::uint8_t> heads = engine.template scratch<std::uint8_t>(all.size());
  const auto clear = SERRATE_LAMBDA(Index /*i*/) { return 0; };
  tabulate(engine, heads, all.size(), clear);
  const auto mark = SERRATE_LAMBDA(Index list) {
    if (bounds[list] < bounds[list + 1]) heads.store(wrapping_subtract(bounds[list], origin), 1);
  };
  map(engine, offset_count - 1, mark);

  // The first item is always kept and moves by itself, so that each of the rest has one before it.
  // They move through a copy, or one thread would overwrite what another has yet to read.
  const Index count = greater(all.size() - 1, 0);
  const Window<const std::uint8_t> is_head = In<std::uint8_t>(heads).subspan(1, count);
  const Window<T> copy = engine.template scratch<T>(count).subspan(0, count);
  const auto keep = SERRATE_LAMBDA(Index i) {
    const T item = all[i + 1];
    const int is_new = is_head[i] | (item != all[i] ? 1 : 0);
    copy.store(i, item);
    return is_new != 0;
  };
  const Ranks kept = rank(engine, count, keep);
  const auto kept_before = SERRATE_LAMBDA(Index list) {
    if (list == 0 && all.size() > 0) items.store(0, items[origin]);
    const Index slot = distance(origin, bounds[list]);
    return lesser(slot, 1) + kept.before(slot - 1);
  };
  tabulate(engine, kept_offsets, offset_count, kept_before);
  const auto move = SERRATE_LAMBDA(Index i, Index place) { items.store(place + 1, copy[i]); };
  compact(engine, kept, move);
}

/// Keeps the pair of ranges whose first comes last.
struct LastPair {
  struct State {
    Index first;
    Index second;
  };
  SERRATE_FUNCTION static State neutral() { return {-1, -1}; }
  SERRATE_FUNCTION static State combine(State a, State b) { return a.first < b.first ? b : a; }
};

struct Twins {
  bool found;
  Index first_start;
  Index second_start;
  Index size;
};

/// The last pair of equal sizes among the last `count` ranges. Blocks.
template <class Engine>
Twins find_twins(Engine& engine, Bounds<Index> ranges, Index count) {
  const ScratchScope scope(engine);
  const Index first = ranges.count() - count;
  const Out<Index> sizes = engine.template scratch<Index>(count);
  const Out<Index> order = engine.template scratch<Index>(count);
  const Out<Index> ends = engine.template scratch<Index>(2);
  const Out<Twins> twins = engine.template scratch<Twins>(1);
  const auto size = SERRATE_LAMBDA(Index i) {
    if (i < 2) ends.store(i, i * count);
    return ranges.size(first + i);
  };
  tabulate(engine, sizes, count, size);
  segmented_argsort(engine, order, sizes, ends, 1, true);
  const auto pair = SERRATE_LAMBDA(Index i) {
    const LastPair::State neighbours{order[i], order[i + 1]};
    return sizes[neighbours.first] == sizes[neighbours.second] ? neighbours : LastPair::neutral();
  };
  const auto finish = SERRATE_LAMBDA(LastPair::State last) {
    twins.store(0, last.first < 0 ? Twins{}
                                  : Twins{true, ranges.start(first + last.first),
                                          ranges.start(first + last.second), sizes[last.first]});
  };
  reduce(engine, count - 1, LastPair{}, pair, finish);
  return engine.read(twins, 0);
}

template <class Engine, class T>
void compare_twins(Engine& engine, In<T> items, Bounds<Index> ranges, Out<bool> equal) {
  // `k` different sizes take some `k * k / 2` items, so the pair is seldom far from the end.
  constexpr Index growth = 32;
  Twins twins{};
  for (Index count = 1; !twins.found && count < ranges.count();) {
    count = lesser(count * growth, ranges.count());
    twins = find_twins(engine, ranges, count);
  }
  const Window<const T> a = items.subspan(twins.first_start, twins.size);
  const Window<const T> b = items.subspan(twins.second_start, twins.size);
  const auto differs = SERRATE_LAMBDA(Index i) { return Index{a[i] != b[i]}; };
  const auto finish = SERRATE_LAMBDA(Index unequal) {
    equal.store(0, twins.found && unequal == 0);
  };
  reduce(engine, lesser(a.size(), b.size()), Add{}, differs, finish);
}

}  // namespace

namespace sorting {

template <class Engine, ItemType T>
void unique_ranges(Engine& engine, InOut<T> items, In<Index> offsets, Index offset_count,
                   Out<Index> kept_offsets) {
  drop_repeats(engine, items.template as<Compared<T>>(), offsets, offset_count, kept_offsets);
}
SERRATE_COMPILE(unique_ranges, SERRATE_NUMBER_TYPES)
SERRATE_COMPILE(unique_ranges, SERRATE_BOOL_TYPE)

template <class Engine, IntegerType T>
requires std::is_signed_v<T>
void unique_offsets(Engine& engine, Out<T> restored, Index offset_count, In<Index> offsets,
                    In<Index> starts, Index lists) {
  const Window<const Index> given = offsets.subspan(0, offset_count);
  if (given.size() == 0) return engine.fault().raise();
  const Window<const Index> heads = starts.subspan(0, lists);
  const auto opens_run = SERRATE_LAMBDA(Index i) { return heads[i + 1] != heads[i]; };
  const Ranks runs = rank(engine, heads.size() - 1, opens_run);
  const auto restore = SERRATE_LAMBDA(Index i) {
    const Index run = runs.before(i);
    if (run < given.size()) restored.store(i, given[run]);
  };
  map(engine, heads.size(), restore);
  const auto append = SERRATE_LAMBDA(Index k) {
    const Index left = k == 0 ? given.size() - 1 : runs.total() + lesser(heads.size(), 1) + k;
    if (left < given.size()) restored.store(heads.size() + k, given[left]);
  };
  map(engine, clamp(restored.size() - heads.size(), 1, given.size()), append);
}
SERRATE_COMPILE(unique_offsets, SERRATE_SIGNED_TYPES)

}  // namespace sorting

namespace numpy_array {

template <class Engine, ItemType T>
void subrange_equal(Engine& engine, In<T> items, In<Index> starts, In<Index> stops, Index length,
                    Out<bool> equal) {
  const Bounds ranges(starts, stops, greater(length, 1) - 1);
  compare_twins(engine, items.template as<Compared<T>>(), ranges, equal);
}
SERRATE_COMPILE(subrange_equal, SERRATE_NUMBER_TYPES)
SERRATE_COMPILE(subrange_equal, SERRATE_BOOL_TYPE)

}  // namespace numpy_array
}  // namespace serrate::detail
