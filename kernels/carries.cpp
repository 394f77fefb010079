#include <serrate/kernels/carries.hpp>

#include <serrate/kernels/common/missing.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::carries {
namespace {

/// The run of `count` positions from `first`, and then those from `second`.
struct JoinedRun {
  Index first;
  Index count;
  Index second;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return wrapping_add(rank < count ? first : wrapping_subtract(second, count), rank);
  }
};

}  // namespace

template <class Engine, OffsetType Offset>
void carry_of_ranks(Engine& engine, Out<Index> carry, In<Offset> offsets, In<Index> index,
                    In<std::int8_t> mask, Index lists) {
  const auto pick = SERRATE_LAMBDA(Index i, ListBounds list, Index at, std::int8_t byte) {
    const Index rank = from_end_if_negative(at, list.wide_size());
    const bool is_beyond = (byte != 0) & !has_rank(rank, list.wide_size());
    return checked(or_missing(byte != 0, wrapping_add(list.start, rank)),
                   is_beyond ? fail(Error::index_out_of_range, i, at) : pass);
  };
  map(engine, over(Lists(offsets, within(lists, index, mask)), index, mask), pick, carry);
}
SERRATE_COMPILE(carry_of_ranks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void carry_of_firsts(Engine& engine, Out<Index> carry, In<Offset> offsets, Index lists) {
  const auto first = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return or_missing(list.start != list.stop, list.start);
  };
  map(engine, over(Lists(offsets, lists)), first, carry);
}
SERRATE_COMPILE(carry_of_firsts, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine>
void carry_of_items(Engine& engine, Out<Index> carry, In<Index> offsets, In<Index> picks,
                    In<Index> ranks, Index length) {
  const auto locate = SERRATE_LAMBDA(Index i, Index list, Index at) {
    const Index start = offsets[list];
    const Index size = wrapping_subtract(offsets[wrapping_add(list, 1)], start);
    const Index rank = from_end_if_negative(at, size);
    return checked(wrapping_add(start, rank),
                   has_rank(rank, size) ? pass : fail(Error::index_out_of_range, i, at));
  };
  map(engine, over(within(length, picks, ranks), picks, ranks), locate, carry);
}
SERRATE_COMPILE(carry_of_items, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void offsets_of_picks(Engine& engine, Out<Index> new_offsets, In<Offset> offsets, In<Index> picks,
                      Index length) {
  const auto size = SERRATE_LAMBDA(Index /*i*/, Index list)->AddCounts::State {
    if (list < 0) return 0;
    return greater(list_size<Index>(offsets[list], offsets[wrapping_add(list, 1)]), 0);
  };
  scan(engine, over(picks.subspan(0, length)), size, AddCounts{}, new_offsets);
}
SERRATE_COMPILE(offsets_of_picks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void carry_of_picks(Engine& engine, Out<Index> carry, In<Index> new_offsets, In<Offset> offsets,
                    In<Index> picks, Index length) {
  const Window<const Index> lists = picks.subspan(0, length);
  const auto run = SERRATE_LAMBDA(Index i) {
    return Progression{offsets[greater(lists[i], 0)], 1};
  };
  for_each_item(engine, items_of(new_offsets, lists.size()), run, carry);
}
SERRATE_COMPILE(carry_of_picks, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Left, OffsetType Right>
void offsets_of_cross(Engine& engine, Out<Index> new_offsets, In<Left> left, In<Right> right,
                      Index lists) {
  const auto size = SERRATE_LAMBDA(Index /*i*/, ListBounds a, ListBounds b)->AddCounts::State {
    const Index rows = greater(a.wide_size(), 0);
    const Index columns = greater(b.wide_size(), 0);
    const bool small = ((rows | columns) >> 31) == 0;  // Saves the division.
    if (!small && columns > 0 && rows > INT64_MAX / columns) return too_many;
    return rows * columns;
  };
  const Lists lefts(left, lists);
  scan(engine, over(lefts, Lists(right, lefts.size())), size, AddCounts{}, new_offsets);
}
SERRATE_COMPILE(offsets_of_cross, SERRATE_SIGNED_OFFSET_PAIRS)

template <class Engine, OffsetType Left, OffsetType Right>
void carries_of_cross(Engine& engine, Out<Index> left_carry, Out<Index> right_carry,
                      In<Index> new_offsets, In<Left> left, In<Right> right, Index lists) {
  const Lists lefts(left, lists);
  const Lists rights(right, lefts.size());
  const auto visit = SERRATE_LAMBDA(Place pair) {
    const Index columns = greater(rights[pair.list].wide_size(), 1);
    left_carry.store(pair.slot, wrapping_add(lefts[pair.list].start, pair.rank / columns));
    right_carry.store(pair.slot, wrapping_add(rights[pair.list].start, pair.rank % columns));
  };
  for_each_item(engine, items_of(new_offsets, rights.size(), left_carry.size()), visit);
}
SERRATE_COMPILE(carries_of_cross, SERRATE_SIGNED_OFFSET_PAIRS)

template <class Engine, OffsetType Left, OffsetType Right>
void join_lists(Engine& engine, Out<Index> new_offsets, Out<Index> carry, In<Left> left,
                In<Right> right, Index lists, Index left_size) {
  const Lists lefts(left, lists);
  const Lists rights(right, lefts.size());
  const auto offset = SERRATE_LAMBDA(Index i) { return wrapping_add(left[i], right[i]); };
  map(engine, over(rights.size() + 1), offset, new_offsets);
  const auto positions = SERRATE_LAMBDA(Index list) {
    const ListBounds first = lefts[list];
    return JoinedRun{first.start, first.wide_size(), wrapping_add(left_size, rights[list].start)};
  };
  for_each_item(engine, items_of(In<Index>(new_offsets), rights.size()), positions, carry);
}
SERRATE_COMPILE(join_lists, SERRATE_SIGNED_OFFSET_PAIRS)

}  // namespace serrate::detail::carries
