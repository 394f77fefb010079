#include <serrate/kernels/sorting_unique.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {
namespace {

/// Integers of one width are equal in the same way.
template <class T>
using Compared = std::conditional_t<IntegerType<T>, BitsOf<T>, T>;

struct Differs {
  template <class T>
  SERRATE_FUNCTION bool operator()(T item, T previous) const {
    return item != previous;
  }
};

/// Keeps the pair of ranges whose first comes last.
struct LastPair {
  struct State {
    Index first;
    Index second;
  };

  SERRATE_FUNCTION static State neutral() { return {-1, -1}; }
  SERRATE_FUNCTION static State combine(State a, State b) { return a.first < b.first ? b : a; }
};

/// Two ranges of one size.
struct Twins {
  Index found;  ///< 0 or 1.
  Index first_start;
  Index second_start;
  Index size;
};

SERRATE_FUNCTION Twins twins_among_few(Lists<Index> ranges) {
  for (Index i = ranges.size() - 2; i >= greater(ranges.size() - few_ranges, 0); --i) {
    for (Index later = i + 1; later < ranges.size(); ++later) {
      if (ranges[i].size == ranges[later].size) {
        return {1, ranges[i].start, ranges[later].start, ranges[i].size};
      }
    }
  }
  return {};
}

/// The last pair of equal sizes among the last `count` ranges.
template <class Engine>
void sort_out_twins(Engine& engine, Out<Twins> twins, Lists<Index> ranges, Index count) {
  const ScratchScope scope(engine);
  const Index first = ranges.size() - count;
  const Out<Index> sizes = engine.template scratch<Index>(count);
  const Out<Index> order = engine.template scratch<Index>(count);
  const auto size = SERRATE_LAMBDA(Index i) { return ranges[first + i].size; };
  map(engine, over(count), size, sizes);
  argsort_all(engine, sizes, order);

  const auto pair = SERRATE_LAMBDA(Index i) {
    const LastPair::State neighbours{order[i], order[i + 1]};
    return sizes[neighbours.first] == sizes[neighbours.second] ? neighbours : LastPair::neutral();
  };
  const auto finish = SERRATE_LAMBDA(LastPair::State last) {
    if (last.first < 0) return;
    const ListBounds range = ranges[first + last.first];
    twins.store(0, Twins{1, range.start, ranges[first + last.second].start, range.size});
  };
  reduce(engine, over(count - 1), pair, LastPair{}, finish);
}

/// Finds the last pair of equal sizes, and stores whether there is one.
template <class Engine>
In<Twins> find_twins(Engine& engine, Lists<Index> ranges, Out<bool> found) {
  const Out<Twins> twins = engine.template scratch<Twins>(1);
  const auto try_few = SERRATE_LAMBDA() {
    twins.store(0, twins_among_few(ranges));
    found.store(0, twins[0].found != 0);
  };
  once(engine, try_few);
  // `k` different sizes take some `k * k / 2` items, so the pair is seldom far from the end.
  const auto note = SERRATE_LAMBDA() { found.store(0, twins[0].found != 0); };
  for (Index count = few_ranges; count < ranges.size() && engine.read(twins, 0).found == 0;) {
    count = lesser(count * few_ranges, ranges.size());
    sort_out_twins(engine, twins, ranges, count);
    once(engine, note);
  }
  return twins;
}

/// Lowers `equal[0]` if the twins differ.
template <class Engine, class T>
void compare_twins(Engine& engine, In<T> items, In<Twins> twins, Out<bool> equal) {
  const auto size = SERRATE_LAMBDA() {
    const Twins own = twins[0];
    return lesser(items.subspan(own.first_start, own.size).size(),
                  items.subspan(own.second_start, own.size).size());
  };
  const auto compare = SERRATE_LAMBDA(Range piece) {
    const Twins own = twins[0];
    if (items_differ(Window<const T>(items.data(), items.size()), own.first_start + piece.begin,
                     own.second_start + piece.begin, piece.end - piece.begin)) {
      atomic_store(equal.template as<Byte>(), 0, 0);
    }
  };
  map(engine, Pieces(size, greater(items.size(), 1), vector_bytes / sizeof(T)), compare);
}

}  // namespace

namespace sorting {

template <class Engine, ItemType T>
void unique_ranges(Engine& engine, InOut<T> items, In<Index> offsets, Index offset_count,
                   Out<Index> kept_offsets) {
  const Window<const Index> edges = offsets.subspan(0, offset_count);
  if (edges.size() == 0) return;
  select_in_place(engine, edges, items.template as<Compared<T>>(), Differs{}, kept_offsets);
}
SERRATE_COMPILE(unique_ranges, SERRATE_NUMBER_TYPES)
SERRATE_COMPILE(unique_ranges, SERRATE_BOOL_TYPE)

template <class Engine, IntegerType T>
requires std::is_signed_v<T>
void unique_offsets(Engine& engine, Out<T> restored, Index offset_count, In<Index> offsets,
                    In<Index> starts, Index lists) {
  const Window<const Index> given = first_items(offsets, offset_count);
  if (given.size() == 0) return engine.fault().raise();
  const auto check_fit = SERRATE_LAMBDA(Index /*i*/, Index offset) {
    return fits_in<T>(offset) ? Check(pass) : fail(Error::offset_overflow);
  };
  if (sizeof(T) < sizeof(Index)) map(engine, over(given), check_fit);

  const Window<const Index> heads = starts.subspan(0, lists);
  const auto opens_run = SERRATE_LAMBDA(Index i, Index start) { return heads[i + 1] != start; };
  const Selection runs = select(engine, over(heads.size() - 1, heads), opens_run);
  const auto restore = SERRATE_LAMBDA(Index i) {
    const Index run = runs[i].before;
    restored.store_when(run < given.size(), i, given[lesser(run, given.size() - 1)]);
  };
  map(engine, over(heads.size()), restore);

  const auto append = SERRATE_LAMBDA(Index k) {
    const Index left = k == 0 ? given.size() - 1 : runs.total() + lesser(heads.size(), 1) + k;
    if (left < given.size()) restored.store(heads.size() + k, given[left]);
  };
  map(engine, over(clamp(restored.size() - heads.size(), 1, given.size())), append);
}
SERRATE_COMPILE(unique_offsets, SERRATE_SIGNED_TYPES)

}  // namespace sorting

namespace numpy_array {

template <class Engine, ItemType T>
void subrange_equal(Engine& engine, In<T> items, In<Index> starts, In<Index> stops, Index length,
                    Out<bool> equal) {
  const In<Twins> twins = find_twins(engine, Lists(starts, stops, greater(length, 1) - 1), equal);
  compare_twins(engine, items.template as<Compared<T>>(), twins, equal);
}
SERRATE_COMPILE(subrange_equal, SERRATE_NUMBER_TYPES)
SERRATE_COMPILE(subrange_equal, SERRATE_BOOL_TYPE)

}  // namespace numpy_array
}  // namespace serrate::detail
