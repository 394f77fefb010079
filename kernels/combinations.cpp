#include <serrate/kernels/combinations.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/tuples/rows.hpp>

namespace serrate::detail {
namespace {

/// Visits the tuples of lists. They take the slots that `offsets` give, from 0.
template <class Tuples, class Segments, class Offsets>
struct StoreTuples {
  Tuples tuples;
  Segments lists;
  Offsets offsets;

  SERRATE_FUNCTION void operator()(Place tuple) const {
    tuples.store(tuple.slot, lists[tuple.list].stop, offsets[tuple.list + 1] - 1 - tuple.slot);
  }

  void visit_list(Index list, Range slots, Range owned) const {
    store_tuples(tuples, slots, owned, lists[list].stop);
  }
};

/// Too many tuples leave a negative total, which is a fault as those beyond the columns are.
template <class Engine, class Segments, class Offsets>
void store_all(Engine& engine, const Table<Out<Index>>& columns, TupleKind kind, Segments lists,
               Offsets offsets) {
  const auto store = [&]<class Tuples>(const Tuples& tuples) {
    for_each_item(engine, ItemsOf<Offsets>{offsets, tuples.capacity},
                  StoreTuples<Tuples, Segments, Offsets>{tuples, lists, offsets});
  };
  if (kind.width == 2) return store(NarrowTuples<2>(columns, kind));
  if (kind.width == 3) return store(NarrowTuples<3>(columns, kind));
  if (kind.width == 4) return store(NarrowTuples<4>(columns, kind));
  store(WideTuples(columns, kind));
}

}  // namespace

namespace list_array {

template <class Engine, OffsetType Offset>
void combinations_length(Engine& engine, Out<Index> total, Out<Index> offsets, Index width,
                         bool replacement, In<Offset> starts, In<Offset> stops, Index lists) {
  const Lists all(starts, stops, lists);
  if (width < 1 && all.size() > 0) return engine.fault().raise();
  const TupleKind kind{width, replacement ? 0 : 1};
  const auto report = engine.reporter();
  const auto count = SERRATE_LAMBDA(Index /*i*/, ListBounds list) { return kind.count(list.size); };
  const auto emit = SERRATE_LAMBDA(Index i, TupleCount before) {
    if (i == all.size()) total.store(0, before);
    if (before == too_many) report(i, fail(Error::combinations_overflow, i - 1));
    return before;
  };
  scan(engine, over(all), count, AddCounts{}, emit, offsets);
}
SERRATE_COMPILE(combinations_length, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void combinations(Engine& engine, Table<Out<Index>> columns, Out<Index> totals,
                  In<Index> /*unused*/, Index width, bool replacement, In<Offset> starts,
                  In<Offset> stops, Index lists) {
  const Lists all(starts, stops, lists);
  if (width > columns.size() || (width < 1 && all.size() > 0)) return engine.fault().raise();
  const TupleKind kind{width, replacement ? 0 : 1};
  const auto count = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return kind.count(list.items());
  };
  const Out<Index> offsets = engine.template scratch<Index>(all.size() + 1);
  scan(engine, over(all), count, AddCounts{}, offsets);
  const auto total = SERRATE_LAMBDA(Index /*j*/) { return offsets[all.size()]; };
  map(engine, over(width), total, totals);
  store_all(engine, columns, kind, all, as_source(offsets));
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
  if (count > 0 && lists > columns.longest() / count) return engine.fault().raise();
  map(engine, over(width), Progression{lists * count, 0}, totals);
  if (count > 0) {
    store_all(engine, columns, kind, RegularLists{{size, lists}}, RegularOffsets{count, lists});
  }
}
SERRATE_COMPILE(combinations, SERRATE_NO_TYPES)

}  // namespace regular_array
}  // namespace serrate::detail
