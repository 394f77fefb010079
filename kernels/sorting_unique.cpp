#include <serrate/kernels/sorting_unique.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/sift.hpp>
#else
#include <serrate/kernels/primitives/host/sift.hpp>
#endif

namespace serrate::detail {
namespace {

/// Integers of one width are equal in the same way.
template <class T>
using Compared = std::conditional_t<IntegerType<T>, BitsOf<T>, T>;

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
  Index found;  ///< 0 or 1.
  Index first_start;
  Index second_start;
  Index size;
};

/// So few ranges are compared each with each, which needs no answer from the device.
constexpr Index few_ranges = 32;

SERRATE_FUNCTION Twins twins_among_few(Bounds<Index> ranges) {
  for (Index i = ranges.count() - 2; i >= greater(ranges.count() - few_ranges, 0); --i) {
    for (Index later = i + 1; later < ranges.count(); ++later) {
      if (ranges.size(i) != ranges.size(later)) continue;
      return {1, ranges.start(i), ranges.start(later), ranges.size(i)};
    }
  }
  return {};
}

/// The last pair of equal sizes among the last `count` ranges.
template <class Engine>
void find_twins(Engine& engine, Out<Twins> twins, Out<bool> equal, Bounds<Index> ranges,
                Index count) {
  const ScratchScope scope(engine);
  const Index first = ranges.count() - count;
  const Out<Index> sizes = engine.template scratch<Index>(count);
  const Out<Index> order = engine.template scratch<Index>(count);
  const Out<Index> ends = engine.template scratch<Index>(2);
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
                                  : Twins{1, ranges.start(first + last.first),
                                          ranges.start(first + last.second), sizes[last.first]});
    equal.store(0, last.first >= 0);
  };
  reduce(engine, count - 1, LastPair{}, pair, finish);
}

#ifdef SERRATE_FOR_DEVICE

template <class T>
SERRATE_FUNCTION bool quads_differ(const Quad& a, const Quad& b) {
  Word any = 0;
  SERRATE_UNROLL
  for (int k = 0; k < 4; ++k) {
    if constexpr (std::is_same_v<T, bool>) {
      any |= nonzero_bytes(a.words[k]) ^ nonzero_bytes(b.words[k]);
    } else if constexpr (std::is_integral_v<T>) {
      any |= a.words[k] ^ b.words[k];
    } else if (k < quad_bytes / int{sizeof(T)}) {
      any |= Word{item_of<T>(a, k) != item_of<T>(b, k)};
    }
  }
  return any != 0;
}

/// Lowers `equal[0]` if the twins differ. The launch has a fixed size, since theirs is not known.
template <class T>
void compare_items(DeviceEngine& engine, Out<bool> equal, In<T> items, In<Twins> found) {
  const Index workers =
      clamp(items.size() * Index{sizeof(T)} / quad_bytes, 1, engine.concurrency());
  const auto compare = SERRATE_LAMBDA(Index worker) {
    const Twins twins = found[0];
    const Window<const T> first = items.subspan(twins.first_start, twins.size);
    const Window<const T> second = items.subspan(twins.second_start, twins.size);
    const Window<const Byte> a = bytes_of(first.data(), lesser(first.size(), second.size()));
    const Window<const Byte> b = bytes_of(second.data(), lesser(first.size(), second.size()));
    const Index stride = workers * quad_bytes;
    bool differs = false;
    for (Index at = worker * quad_bytes - quad_skew(a.data()); at < a.size(); at += stride) {
      differs = differs | quads_differ<T>(aligned_quad_at(a, at), quad_at(b, at));
    }
    if (differs) atomic_store(equal.template as<Byte>(), 0, 0);
  };
  map(engine, workers, compare);
}

#else

template <class T>
void compare_items(HostEngine& engine, Out<bool> equal, In<T> items, In<Twins> found) {
  const Twins twins = found[0];
  const Window<const T> a = items.subspan(twins.first_start, twins.size);
  const Window<const T> b = items.subspan(twins.second_start, twins.size);
  for_ranges(engine, "compare", lesser(a.size(), b.size()), 1, [=](Index begin, Index end) {
    BitsOf<T> differs = 0;
    for (Index i = begin; i < end; ++i) differs |= a[i] != b[i] ? 1 : 0;
    if (differs != 0) atomic_store(equal.template as<Byte>(), 0, 0);
  });
}

#endif

template <class Engine, class T>
void compare_twins(Engine& engine, In<T> items, Bounds<Index> ranges, Out<bool> equal) {
  const Out<Twins> twins = engine.template scratch<Twins>(1);
  const auto try_few = SERRATE_LAMBDA() {
    twins.store(0, twins_among_few(ranges));
    equal.store(0, twins[0].found != 0);
  };
  once(engine, try_few);
  // `k` different sizes take some `k * k / 2` items, so the pair is seldom far from the end.
  for (Index count = few_ranges; count < ranges.count() && engine.read(twins, 0).found == 0;) {
    count = lesser(count * few_ranges, ranges.count());
    find_twins(engine, twins, equal, ranges, count);
  }
  compare_items(engine, equal, items, In<Twins>(twins));
}

}  // namespace

namespace sorting {

template <class Engine, ItemType T>
void unique_ranges(Engine& engine, InOut<T> items, In<Index> offsets, Index offset_count,
                   Out<Index> kept_offsets) {
  const Window<const Index> bounds = offsets.subspan(0, offset_count);
  if (bounds.size() > 0)
    drop_repeats(engine, items.template as<Compared<T>>(), bounds, kept_offsets);
}
SERRATE_COMPILE(unique_ranges, SERRATE_NUMBER_TYPES)
SERRATE_COMPILE(unique_ranges, SERRATE_BOOL_TYPE)

template <class Engine, IntegerType T>
requires std::is_signed_v<T>
void unique_offsets(Engine& engine, Out<T> restored, Index offset_count, In<Index> offsets,
                    In<Index> starts, Index lists) {
  const Window<const Index> given = offsets.subspan(0, within(offset_count, offsets));
  if (given.size() == 0) return engine.fault().raise();
  const auto check_fit = SERRATE_LAMBDA(Index i) {
    return fits_in<T>(given[i]) ? Check(pass) : fail(Error::offset_overflow);
  };
  if (sizeof(T) < sizeof(Index)) checked_map(engine, given.size(), check_fit);
  const Window<const Index> heads = starts.subspan(0, lists);
  const auto opens_run = SERRATE_LAMBDA(Index i) { return heads[i + 1] != heads[i]; };
  const Ranks runs = rank(engine, heads.size() - 1, reading(engine, opens_run, heads));
  const auto restore = SERRATE_LAMBDA(Index i) {
    const Index run = runs.before(i);
    if (run < given.size()) restored.store(i, given[run]);
  };
  const auto offset = SERRATE_LAMBDA(Index /*i*/, Index run, bool /*opens*/) { return given[run]; };
  if (is_host<Engine> && runs.total() < given.size()) {
    ranked_map(engine, runs, storing(reading(engine, offset, given), restored));
    if (heads.size() > 0) restored.store(runs.size(), given[runs.total()]);
  } else {
    map(engine, heads.size(), restore);
  }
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
