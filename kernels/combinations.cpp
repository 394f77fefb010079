#include <serrate/kernels/combinations.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/tuples.hpp>

#ifndef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/host/tuples.hpp>
#endif

namespace serrate::detail {
namespace {

/// Calls `action` with the fastest way to store tuples of this kind.
template <class Action>
void with_tuples(const Table<Out<Index>>& columns, TupleKind kind, const Action& action) {
  if (kind.width == 2) return action(NarrowTuples<2>(columns, kind));
  if (kind.width == 3) return action(NarrowTuples<3>(columns, kind));
  if (kind.width == 4) return action(NarrowTuples<4>(columns, kind));
  action(WideTuples(columns, kind));
}

template <class Engine>
void store_totals(Engine& engine, Out<Index> totals, Index width, Index total) {
  const auto value = SERRATE_LAMBDA(Index /*j*/) { return total; };
  tabulate(engine, totals, width, value);
}

}  // namespace

namespace list_array {

template <class Engine, OffsetType Offset>
void combinations_length(Engine& engine, Out<Index> total, Out<Index> offsets, Index width,
                         bool replacement, In<Offset> starts, In<Offset> stops, Index lists) {
  const Bounds<Offset> bounds(starts, stops, lists);
  if (width < 1 && bounds.count() > 0) return engine.fault().raise();
  const TupleKind kind{width, replacement ? 0 : 1};
  const auto report = engine.reporter();
  const auto count = SERRATE_LAMBDA(Index i) { return kind.count(bounds.size(i)); };
  const auto emit = SERRATE_LAMBDA(Index i, TupleCount before) {
    if (i == bounds.count()) total.store(0, before);
    if (before == too_many_tuples) report(i, fail(Error::combinations_overflow, i - 1));
    return static_cast<Index>(before);
  };
  scan(engine, bounds.count(), AddTupleCounts{}, count, storing(emit, offsets));
}
SERRATE_COMPILE(combinations_length, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals,
                  In<Index> /*unused*/, Index width, bool replacement, In<Offset> starts,
                  In<Offset> stops, Index lists) {
  const Bounds<Offset> bounds(starts, stops, lists);
  if (width > columns.size() || (width < 1 && bounds.count() > 0)) return engine.fault().raise();
  const TupleKind kind{width, replacement ? 0 : 1};
  const auto count = SERRATE_LAMBDA(Index i) {
    return kind.count(distance(bounds.start(i), bounds.stop(i)));
  };
  // Too many tuples leave a negative total, which `expand` takes for a fault.
  const Out<Index> offsets = engine.template scratch<Index>(bounds.count() + 1);
  scan(engine, bounds.count(), AddTupleCounts{}, count, StoreTo(offsets));
  const auto total = SERRATE_LAMBDA(Index /*j*/) { return offsets[bounds.count()]; };
  tabulate(engine, totals, width, total);
  with_tuples(columns, kind, [&]<class Tuples>(const Tuples& tuples) {
    const TuplesOfLists<Tuples, Offset> visit{tuples, bounds, {offsets, bounds.count()}};
    expand(engine, In<Index>(offsets), bounds.count(), tuples.capacity, visit);
  });
}
SERRATE_COMPILE(combinations, SERRATE_OFFSET_TYPES)

}  // namespace list_array

namespace regular_array {

template <class Engine>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals,
                  In<Index> /*unused*/, Index width, bool replacement, Index size, Index lists) {
  if (width > columns.size() || (width < 1 && lists > 0)) return engine.fault().raise();
  const TupleKind kind{width, replacement ? 0 : 1};
  const auto count = static_cast<Index>(lists > 0 ? lesser(kind.count(size), none) : 0);
  with_tuples(columns, kind, [&]<class Tuples>(const Tuples& tuples) {
    if (count > 0 && lists > tuples.capacity / count) return engine.fault().raise();
    store_totals(engine, totals, width, lists * count);
    grid_map(engine, lists * count, count, TuplesOfRegularLists<Tuples>{tuples, size, count});
  });
}
SERRATE_COMPILE(combinations, SERRATE_NO_TYPES)

}  // namespace regular_array
}  // namespace serrate::detail
