#include <serrate/kernels/slicing_jagged.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::list_array {

// In the unnamed namespace, nvcc would warn of the member that only the host calls.
/// The positions that some indices pick in list `i`.
struct Picks {
  Window<const Index> index;  ///< From the first of them on.
  Index i;
  ListBounds list;

  [[nodiscard]] const Index* items_read() const { return index.data(); }

  SERRATE_FUNCTION Checked<Index> operator()(Index k) const {
    const Index at = k < index.size() ? index[k] : 0;
    const Index rank = from_end_if_negative(at, list.wide_size());
    const bool is_inside = is_below(rank, greater(list.wide_size(), 0));
    return checked(wrapping_add(list.start, rank),
                   is_inside ? pass : fail(Error::index_out_of_range, i, at));
  }
};

namespace {

/// Addition of counts that stops at `none`.
struct AddUpToNone {
  using State = Index;

  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return static_cast<Index>(lesser(static_cast<std::uint64_t>(wrapping_add(a, b)), none));
  }
};

SERRATE_FUNCTION Check check_slice(Index i, ListBounds slice, Index index_size, ListBounds list,
                                   Index content_size) {
  if (slice.is_reversed()) return fail(Error::slice_stops_before_starts, i);
  if (slice.overruns(index_size)) return fail(Error::slice_beyond_content, i, slice.stop);
  if ((list.is_reversed() || list.overruns(content_size)) && slice.size != 0) {
    return fail(list.is_reversed() ? Error::stops_before_starts : Error::stops_beyond_content, i);
  }
  return pass;
}

}  // namespace

template <class Engine>
void getitem_jagged_carrylen(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists) {
  reduce(engine, over(Lists(slice_starts, slice_stops, lists)), SizeOfList{}, Add{}, total);
}
SERRATE_COMPILE(getitem_jagged_carrylen, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_apply(Engine& engine, Out<Index> offsets, Out<Index> carry,
                          In<Index> slice_starts, In<Index> slice_stops, Index lists,
                          In<Index> index, Index index_size, In<Offset> starts, In<Offset> stops,
                          Index content_size) {
  lists = within(lists, slice_starts, slice_stops, starts, stops);
  const Lists slices(slice_starts, slice_stops, lists);
  const Lists all(starts, stops, lists);
  const auto picks = SERRATE_LAMBDA(Index i) {
    const Index first = clamp(slices[i].start, 0, index.size());
    return Picks{{index.data() + first, index.size() - first}, i, all[i]};
  };

  // A bad list counts as endless. So the items fit, or else the call fails, and each list can
  // afford to search its own indices: an earlier bad one would beat the bad list.
  const Index usual_stop = lesser(index_size, index.size());
  const auto size = SERRATE_LAMBDA(Index i, ListBounds slice, ListBounds list) {
    // Empty lists come at random, so only an unusual list is asked whether it is one.
    const bool is_usual = (slice.start >= 0) & !slice.is_reversed() & (slice.stop <= usual_stop) &
                          !list.is_reversed() & (list.stop <= content_size);
    if (is_usual) return slice.size;
    const bool leaves_index = slice.overruns(index.size()) || (slice.start < 0 && slice.size != 0);
    return check_slice(i, slice, index_size, list, content_size).failed() || leaves_index
               ? none
               : slice.items();
  };
  scan(engine, over(slices, all), size, AddUpToNone{}, offsets);

  const auto lists_to_search = SERRATE_LAMBDA() {
    return offsets.has(lists) && offsets[lists] <= carry.size() ? 0 : lists;
  };
  const auto report = engine.reporter();
  const auto search = SERRATE_LAMBDA(Range some) {
    Check outcome = pass;
    for (Index i = some.begin; i < some.end && !outcome.failed(); ++i) {
      outcome = check_slice(i, slices[i], index_size, all[i], content_size);
      const Index count =
          outcome.failed() ? 0 : index.subspan(slices[i].start, slices[i].items()).size();
      for (Index k = 0; k < count && !outcome.failed(); ++k) outcome = picks(i)(k).check;
      report(i, outcome);
    }
  };
  map(engine, Pieces(lists_to_search, lists, 1), search);

  for_each_item(engine, items_of(offsets, lists), picks, carry);
}
SERRATE_COMPILE(getitem_jagged_apply, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_descend(Engine& engine, Out<Index> offsets, In<Index> slice_starts,
                            In<Index> slice_stops, Index lists, In<Offset> starts,
                            In<Offset> stops) {
  const Lists slices(slice_starts, slice_stops, lists);
  const auto size = SERRATE_LAMBDA(Index i, ListBounds slice, ListBounds list) {
    return checked(slice.size,
                   slice.size != list.size ? fail(Error::slice_length_differs, i) : pass);
  };
  const auto offset = SERRATE_LAMBDA(Index /*i*/, Index before) {
    return wrapping_add(slices.size() > 0 ? slices[0].start : 0, before);
  };
  scan(engine, over(slices, Lists(starts, stops, slices.size())), size, Add{}, offset, offsets);
}
SERRATE_COMPILE(getitem_jagged_descend, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Out<Index> carry, In<Offset> starts,
                           In<Offset> stops, Index size, Index lists) {
  const Lists all(starts, stops, lists);
  const auto check = SERRATE_LAMBDA(Index i, ListBounds list)->Check {
    if (list.is_reversed()) return fail(Error::stops_before_starts, i);
    return list.size != size ? fail(Error::slice_does_not_fit, i) : pass;
  };
  map(engine, over(all), check);

  const Lists slices(slice_offsets, all.size() > 0 ? size : 0);
  const auto repeat = SERRATE_LAMBDA(Index /*i*/, Index rank, ListBounds list) {
    return together(slices[rank].start, slices[rank].stop, wrapping_add(list.start, rank));
  };
  map(engine, Grid(over(all), slices.size()), repeat, slice_starts, slice_stops, carry);
}
SERRATE_COMPILE(getitem_jagged_expand, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

template <class Engine>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Index size, Index lists) {
  const Lists slices(slice_offsets, lists > 0 ? size : 0);
  const auto repeat = SERRATE_LAMBDA(Index /*i*/, Index rank) {
    return together(slices[rank].start, slices[rank].stop);
  };
  map(engine, Grid(over(lists), slices.size()), repeat, slice_starts, slice_stops);
}
SERRATE_COMPILE(getitem_jagged_expand, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
