#include <serrate/kernels/offsets.hpp>

#include <type_traits>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/tuples.hpp>

namespace serrate::detail::list_offsets {

template <class Engine, IntegerType Item>
void progression(Engine& engine, Out<Item> out, Index length, Index first, Index step) {
  tabulate(engine, out, length, Progression{first, step});
}
SERRATE_COMPILE(progression, SERRATE_INDEX_AND_BYTE)

template <class Engine, OffsetType Offset>
void check_offsets(Engine& engine, In<Offset> offsets, Index lists, Index content_size) {
  const Bounds bounds(offsets, lists);
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    if (bounds.start(i) < 0) return fail(Error::start_negative, i);
    if (bounds.stop(i) < bounds.start(i)) return fail(Error::offsets_decrease, i);
    if (bounds.stop(i) > content_size) return fail(Error::offsets_beyond_content, i);
    return pass;
  };
  checked_map(engine, bounds.count(), check);
}
SERRATE_COMPILE(check_offsets, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, OffsetType Left, OffsetType Right>
void check_equal(Engine& engine, In<Left> left, In<Right> right, Index length) {
  length = within(length, left, right);
  if (std::is_same_v<Left, Right> && static_cast<const void*>(left.data()) == right.data()) return;
  const Window<const Left> firsts = left.subspan(0, length);
  const Window<const Right> seconds = right.subspan(0, length);
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    return firsts[i] != seconds[i] ? fail(Error::slice_length_differs, i) : pass;
  };
  checked_map(engine, length, check);
}
SERRATE_COMPILE(check_equal, SERRATE_COMPARED_OFFSETS)

template <class Engine, OffsetType Count>
void offsets_of_counts(Engine& engine, Out<Index> total, Out<Index> offsets, In<Count> counts,
                       Index lists) {
  const Window<const Count> sizes = counts.subspan(0, within(lists, counts));
  const auto size = SERRATE_LAMBDA(Index i) {
    const Index count = sizes[i];
    return checked(static_cast<TupleCount>(greater(count, 0)),
                   count < 0 ? fail(Error::stops_before_starts, i) : pass);
  };
  const auto emit = SERRATE_LAMBDA(Index i, TupleCount before) {
    offsets.store(i, before);
    total.store_when(i == sizes.size(), 0, before);
  };
  checked_scan(engine, sizes.size(), AddTupleCounts{}, size, emit);
}
SERRATE_COMPILE(offsets_of_counts, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine>
void repeat(Engine& engine, Out<Index> out, In<Index> values, In<Index> offsets, Index lists,
            bool parents) {
  const auto run = SERRATE_LAMBDA(Index i) { return Progression{parents ? i : values[i], 0}; };
  fill_lists(engine, out, offsets, parents ? lists : within(lists, values), run);
}
SERRATE_COMPILE(repeat, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offsets
