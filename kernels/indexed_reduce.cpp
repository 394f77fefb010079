#include <serrate/kernels/indexed_reduce.hpp>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail::indexed_array {
namespace {

/// Takes from each of `nulls` the start of its list in `null_offsets`.
template <class Engine>
void subtract_starts(Engine& engine, Out<Index> nulls, In<Index> null_offsets, In<Index> starts) {
  const auto visit = SERRATE_LAMBDA(Place null) {
    nulls.store(null.slot, wrapping_subtract(nulls[null.slot], starts[null.list]));
  };
  expand(engine, null_offsets, null_offsets.size() - 1, nulls.size(), visit);
}

}  // namespace

template <class Engine, OffsetType Offset>
void reduce_next(Engine& engine, Out<Index> carry, Out<Index> next_offsets, Out<Index> next_index,
                 In<Offset> index, In<Index> offsets, Index lists) {
  const Coverage coverage(offsets, lists);
  const PresentInIndex<Offset> present = presence(index, index.size());
  const Ranks ranks = compact_in_lists(engine, next_offsets, coverage, present, true,
                                       storing_kept(KeptItem<Offset>{present.index}, carry));
  store_ranks(engine, next_index, ranks, coverage);
}
SERRATE_COMPILE(reduce_next, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts(Engine& engine, Out<Index> next_shifts, In<Offset> index,
                                     Index length) {
  store_shifts(engine, next_shifts, presence(index, length));
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void reduce_next_nonlocal_nextshifts_fromshifts(Engine& engine, Out<Index> next_shifts,
                                                In<Offset> index, Index length, In<Index> shifts) {
  store_shifts(engine, next_shifts, presence(index, length), shifts);
}
SERRATE_COMPILE(reduce_next_nonlocal_nextshifts_fromshifts, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void index_of_nulls(Engine& engine, Out<Index> nulls, In<Offset> index, In<Index> offsets,
                    Index lists, In<Index> starts) {
  const Coverage coverage(offsets, lists);
  const Out<Index> null_offsets = engine.template scratch<Index>(coverage.lists() + 1);
  compact_in_lists(engine, null_offsets, coverage, presence(index, index.size()), false,
                   storing_kept(KeptPosition{}, nulls));
  subtract_starts(engine, nulls, null_offsets, starts);
}
SERRATE_COMPILE(index_of_nulls, SERRATE_OFFSET_TYPES)

template <class Engine>
void local_preparenext(Engine& engine, Out<Index> carry, In<Index> /*starts*/, In<Index> offsets,
                       In<Index> next_offsets, Index lists) {
  const Bounds<Index> next(next_offsets, lists);
  const auto run_of = SERRATE_LAMBDA(Index list) {
    return PaddedRun{next.start(list), distance(next.start(list), next.stop(list))};
  };
  fill_unordered(engine, carry, offsets, next.count(), run_of);
}
SERRATE_COMPILE(local_preparenext, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array
