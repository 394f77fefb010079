#include <serrate/kernels/slicing_masks.hpp>

#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::list_array {
namespace {

/// Sums the lengths of a slice's lists without and with their missing entries.
struct AddBoth {
  struct State {
    Index small;
    Index large;
  };

  SERRATE_FUNCTION static State neutral() { return {0, 0}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {wrapping_add(a.small, b.small), wrapping_add(a.large, b.large)};
  }
};

}  // namespace

template <class Engine>
void getitem_jagged_numvalid(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists, In<Index> index,
                             Index index_size) {
  const Selection present = select(engine, over(index_size, index), IsPresent{});
  const auto count = SERRATE_LAMBDA(Index i, ListBounds slice) {
    Check check = pass;
    if (slice.overruns(index_size)) check = fail(Error::slice_beyond_content, i, slice.stop);
    if (slice.is_reversed()) check = fail(Error::slice_stops_before_starts, i);
    return checked(present.count_in(slice.range(), index.fault()), check);
  };
  reduce(engine, over(Lists(slice_starts, slice_stops, lists)), count, Add{}, total);
}
SERRATE_COMPILE(getitem_jagged_numvalid, SERRATE_NO_TYPES)

template <class Engine>
void getitem_jagged_shrink(Engine& engine, Out<Index> carry, Out<Index> small_offsets,
                           Out<Index> large_offsets, In<Index> slice_starts, In<Index> slice_stops,
                           Index lists, In<Index> index) {
  const Lists slices(slice_starts, slice_stops, lists);
  const Out<Index> positions = engine.template scratch<Index>(index.size() + fill_width);
  const Selection present = select(engine, over(index), IsPresent{}, KeptPosition{}, positions);

  // The small offsets cannot place the items: they wrap if an empty first list starts high enough.
  const Out<Index> slots = engine.template scratch<Index>(slices.size() + 1);
  const auto sizes = SERRATE_LAMBDA(Index /*i*/, ListBounds slice) {
    return AddBoth::State{present.count_in(slice.range(), index.fault()), slice.size};
  };
  const auto offsets = SERRATE_LAMBDA(Index /*i*/, AddBoth::State before) {
    const Index origin = slices.size() > 0 ? slices[0].start : 0;
    return together(before.small, wrapping_add(origin, before.small),
                    wrapping_add(origin, before.large));
  };
  scan(engine, over(slices), sizes, AddBoth{}, offsets, slots, small_offsets, large_offsets);

  const auto kept = SERRATE_LAMBDA(Index i) {
    return ItemsFrom<Index>{positions.data() + present.before(slices[i].start)};
  };
  for_each_item(engine, items_of(slots, slices.size()), kept, carry);
}
SERRATE_COMPILE(getitem_jagged_shrink, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine>
void getitem_boolmask(Engine& engine, Out<Index> new_offsets, Out<Index> ranks,
                      In<std::int8_t> mask, In<Index> offsets, Index lists, Index rank_count) {
  lists = lists_within(lists, offsets);
  const auto is_set = SERRATE_LAMBDA(std::int8_t byte) { return byte != 0; };
  if (lists > 0) {
    return select_ranks(engine, offsets.subspan(0, lists + 1), mask, is_set, rank_count, ranks,
                        new_offsets);
  }
  map(engine, over(1), Progression{0, 0}, new_offsets);
  if (rank_count != 0) engine.fail(Error::carry_length_differs);
}
SERRATE_COMPILE(getitem_boolmask, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offset_array
