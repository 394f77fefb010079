#include <serrate/kernels/lists.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> starts, In<Offset> stops, Index lists,
              Index content_size) {
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const Index start = starts[i];
    const Index stop = stops[i];
    if (start == stop) return pass;
    if (start > stop) return fail(Error::start_after_stop, i);
    if (start < 0) return fail(Error::start_negative, i);
    if (stop > content_size) return fail(Error::stop_beyond_content, i);
    return pass;
  };
  checked_map(engine, within(lists, starts, stops), check);
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void compact_offsets(Engine& engine, Out<Index> offsets, In<Offset> starts, In<Offset> stops,
                     Index lists) {
  const auto check = SERRATE_LAMBDA(Index i) {
    return stops[i] < starts[i] ? fail(Error::stops_before_starts, i) : pass;
  };
  const auto size = SERRATE_LAMBDA(Index i) { return list_size(starts[i], stops[i]); };
  checked_scan(engine, within(lists, starts, stops), Add{}, check, size, StoreTo(offsets));
}
SERRATE_COMPILE(compact_offsets, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void localindex(Engine& engine, Out<Index> ranks, In<Offset> offsets, Index lists) {
  const auto visit = SERRATE_LAMBDA(Place item) { ranks.store(item.position, item.rank); };
  expand_unordered(engine, offsets, lists, ranks.size(), visit);
}
SERRATE_COMPILE(localindex, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array
