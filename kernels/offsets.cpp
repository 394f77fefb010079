#include <serrate/kernels/offsets.hpp>

#include <type_traits>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_offsets {

template <class Engine, IntegerType Item>
void progression(Engine& engine, Out<Item> out, Index length, Index first, Index step) {
  map(engine, over(length), Progression{first, step}, out);
}
SERRATE_COMPILE(progression, SERRATE_INDEX_AND_BYTE)

template <class Engine, OffsetType Offset>
void shift_positions(Engine& engine, Out<Index> out, In<Offset> positions, Index length,
                     Index shift) {
  const auto shifted = SERRATE_LAMBDA(Index /*i*/, Index position) {
    return wrapping_add(position, is_missing(position) ? 0 : shift);
  };
  map(engine, over(positions.subspan(0, length)), shifted, out);
}
SERRATE_COMPILE(shift_positions, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void check_offsets(Engine& engine, In<Offset> offsets, Index lists, Index content_size) {
  const auto check = SERRATE_LAMBDA(Index i, ListBounds list)->Check {
    if (list.start < 0) return fail(Error::start_negative, i);
    if (list.stop < list.start) return fail(Error::offsets_decrease, i);
    if (list.stop > content_size) return fail(Error::offsets_beyond_content, i);
    return pass;
  };
  map(engine, over(Lists(offsets, lists)), check);
}
SERRATE_COMPILE(check_offsets, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Left, OffsetType Right>
void check_equal(Engine& engine, In<Left> left, In<Right> right, Index length) {
  length = within(length, left, right);
  if (std::is_same_v<Left, Right> && static_cast<const void*>(left.data()) == right.data()) return;
  const auto check = SERRATE_LAMBDA(Index i, Index first, Index second) {
    return first != second ? fail(Error::slice_length_differs, i) : pass;
  };
  map(engine, over(length, left, right), check);
}
SERRATE_COMPILE(check_equal, SERRATE_COMPARED_OFFSETS)

template <class Engine, OffsetType Count>
void offsets_of_counts(Engine& engine, Out<Index> total, Out<Index> offsets, In<Count> counts,
                       Index lists) {
  const Window<const Count> sizes = first_items(counts, lists);
  const auto size = SERRATE_LAMBDA(Index i, Index count) {
    return checked(static_cast<AddCounts::State>(greater(count, 0)),
                   count < 0 ? fail(Error::stops_before_starts, i) : pass);
  };
  const auto offset = SERRATE_LAMBDA(Index i, AddCounts::State before) {
    total.store_when(i == sizes.size(), 0, before);
    return before;
  };
  scan(engine, over(sizes), size, AddCounts{}, offset, offsets);
}
SERRATE_COMPILE(offsets_of_counts, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine>
void repeat(Engine& engine, Out<Index> out, In<Index> values, In<Index> offsets, Index lists,
            bool parents) {
  const auto run = SERRATE_LAMBDA(Index i) { return Progression{parents ? i : values[i], 0}; };
  for_each_item(engine, items_of(offsets, parents ? lists : within(lists, values)), run, out);
}
SERRATE_COMPILE(repeat, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offsets
