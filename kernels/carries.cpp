#include <serrate/kernels/carries.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/tuples.hpp>

namespace serrate::detail::carries {

template <class Engine, OffsetType Offset>
void carry_of_ranks(Engine& engine, Out<Index> carry, In<Offset> offsets, In<Index> index,
                    In<std::int8_t> mask, Index lists) {
  const Bounds bounds(offsets, within(lists, index, mask));
  const auto pick = SERRATE_LAMBDA(Index i)->Check {
    const Index size = bounds.wide_size(i);
    const Index rank = from_end_if_negative(index[i], size);
    const bool wanted = mask[i] != 0;
    carry.store(i, wanted ? wrapping_add(bounds.start(i), rank) : -1);
    return wanted && !has_rank(rank, size) ? fail(Error::index_out_of_range, i, index[i]) : pass;
  };
  checked_map(engine, bounds.count(), pick);
}
SERRATE_COMPILE(carry_of_ranks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void offsets_of_picks(Engine& engine, Out<Index> new_offsets, In<Offset> offsets, In<Index> picks,
                      Index length) {
  const Window<const Index> lists = picks.subspan(0, length);
  const auto size = SERRATE_LAMBDA(Index i)->TupleCount {
    const Index list = lists[i];
    return list < 0 ? 0 : distance(offsets[list], offsets[wrapping_add(list, 1)]);
  };
  scan(engine, lists.size(), AddTupleCounts{}, size, StoreTo(new_offsets));
}
SERRATE_COMPILE(offsets_of_picks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void carry_of_picks(Engine& engine, Out<Index> carry, In<Index> new_offsets, In<Offset> offsets,
                    In<Index> picks, Index length) {
  const Window<const Index> lists = picks.subspan(0, length);
  const auto run = SERRATE_LAMBDA(Index i) {
    return Progression{offsets[greater(lists[i], 0)], 1};
  };
  fill_lists(engine, carry, new_offsets, lists.size(), run);
}
SERRATE_COMPILE(carry_of_picks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Left, OffsetType Right>
void offsets_of_cross(Engine& engine, Out<Index> new_offsets, In<Left> left, In<Right> right,
                      Index lists) {
  const Bounds lefts(left, lists);
  const Bounds rights(right, lefts.count());
  const auto size = SERRATE_LAMBDA(Index i)->TupleCount {
    const Index rows = distance(lefts.start(i), lefts.stop(i));
    const Index columns = distance(rights.start(i), rights.stop(i));
    const bool small = ((rows | columns) >> 31) == 0;  // Saves the division.
    if (!small && columns > 0 && rows > INT64_MAX / columns) return too_many_tuples;
    return rows * columns;
  };
  scan(engine, rights.count(), AddTupleCounts{}, size, StoreTo(new_offsets));
}
SERRATE_COMPILE(offsets_of_cross, SERRATE_SIGNED_OFFSET_PAIRS)

template <class Engine, OffsetType Left, OffsetType Right>
void carries_of_cross(Engine& engine, Out<Index> left_carry, Out<Index> right_carry,
                      In<Index> new_offsets, In<Left> left, In<Right> right, Index lists) {
  const Bounds lefts(left, lists);
  const Bounds rights(right, lefts.count());
  const auto visit = SERRATE_LAMBDA(Place pair) {
    const Index columns = greater(distance(rights.start(pair.list), rights.stop(pair.list)), 1);
    left_carry.store(pair.slot, wrapping_add(lefts.start(pair.list), pair.rank / columns));
    right_carry.store(pair.slot, wrapping_add(rights.start(pair.list), pair.rank % columns));
  };
  expand(engine, new_offsets, rights.count(), left_carry.size(), visit);
}
SERRATE_COMPILE(carries_of_cross, SERRATE_SIGNED_OFFSET_PAIRS)

template <class Engine, OffsetType Left, OffsetType Right>
void join_lists(Engine& engine, Out<Index> new_offsets, Out<Index> carry, In<Left> left,
                In<Right> right, Index lists, Index left_size) {
  const Bounds lefts(left, lists);
  const Bounds rights(right, lefts.count());
  const auto offset = SERRATE_LAMBDA(Index i) { return wrapping_add(left[i], right[i]); };
  tabulate(engine, new_offsets, rights.count() + 1, offset);
  const auto visit = SERRATE_LAMBDA(Place item) {
    const Index stop = lefts.stop(item.list);
    const Index in_left = wrapping_subtract(item.position, rights.start(item.list));
    const Index in_right = wrapping_subtract(item.position, stop);
    carry.store(item.slot, in_left < stop ? in_left : wrapping_add(left_size, in_right));
  };
  expand(engine, In<Index>(new_offsets), rights.count(), carry.size(), visit);
}
SERRATE_COMPILE(join_lists, SERRATE_SIGNED_OFFSET_PAIRS)

}  // namespace serrate::detail::carries
