#include <serrate/kernels/slicing_jagged.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {
namespace {

/// Addition of counts that stops at `none`.
struct AddUpToNone {
  using State = Index;
  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return static_cast<Index>(lesser(static_cast<std::uint64_t>(wrapping_add(a, b)), none));
  }
};

/// A jagged slice and the lists that it applies to.
template <class Offset>
struct Application {
  Bounds<Index> slices;
  In<Index> index;
  Index index_size;
  Bounds<Offset> lists;
  Index content_size;

  [[nodiscard]] SERRATE_FUNCTION Check check_list(Index i) const {
    const bool reversed = lists.stop(i) < lists.start(i);
    if (slices.stop(i) < slices.start(i)) return fail(Error::slice_stops_before_starts, i);
    if (slices.overruns(i, index_size)) return fail(Error::slice_beyond_content, i, slices.stop(i));
    if ((reversed || lists.overruns(i, content_size)) && slices.size(i) != 0) {
      return fail(reversed ? Error::stops_before_starts : Error::stops_beyond_content, i);
    }
    return pass;
  }

  /// The first failure of a list and of its indices, one after another.
  [[nodiscard]] SERRATE_FUNCTION Check check_list_and_items(Index i) const {
    const Check outcome = check_list(i);
    if (outcome.failed()) return outcome;
    const Index size = lists.wide_size(i);
    const Window<const Index> picks = index.subspan(slices.start(i), slice_size(i));
    for (Index k = 0; k < picks.size(); ++k) {
      if (!has_rank(from_end_if_negative(picks[k], size), size)) {
        return fail(Error::index_out_of_range, i, picks[k]);
      }
    }
    return pass;
  }

  [[nodiscard]] SERRATE_FUNCTION bool leaves_index(Index i) const {
    return slices.overruns(i, index.size()) || (slices.start(i) < 0 && slices.size(i) != 0);
  }

  [[nodiscard]] SERRATE_FUNCTION Index slice_size(Index i) const {
    return distance(slices.start(i), slices.stop(i));
  }
};

/// The positions that the indices from `first` on pick in one list.
struct Picks {
  In<Index> index;
  Index first;
  Index list;
  Index start;
  Index size;

  SERRATE_FUNCTION Checked<Index> operator()(Index k) const {
#ifdef SERRATE_FOR_DEVICE
    const Index at = index[wrapping_add(first, k)];
#else
    const Index at = index.data()[first + k];  // The host expands nothing if a slice leaves it.
#endif
    const Index rank = from_end_if_negative(at, size);
    return checked(wrapping_add(start, rank),
                   has_rank(rank, size) ? pass : fail(Error::index_out_of_range, list, at));
  }
};

/// The bounds of one slice of `size` lists, in each of `rows` rows.
struct RepeatedSlice {
  Bounds<Index> slice;
  Window<Index> starts;
  Window<Index> stops;

  RepeatedSlice(Out<Index> all_starts, Out<Index> all_stops, In<Index> offsets, Index rows,
                Index size)
      : slice(offsets, rows > 0 ? size : 0),
        starts(all_starts.subspan(0, cells_within(rows, slice.count(), all_starts, all_stops))),
        stops(all_stops.subspan(0, starts.size())) {}
};

}  // namespace
}  // namespace serrate::detail

namespace serrate::detail::list_array {

template <class Engine>
void getitem_jagged_carrylen(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists) {
  const Bounds slices(slice_starts, slice_stops, lists);
  const auto size = SERRATE_LAMBDA(Index i) { return slices.size(i); };
  reduce(engine, slices.count(), Add{}, reading(engine, size, slices), StoreTo(total));
}
SERRATE_COMPILE(getitem_jagged_carrylen, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_apply(Engine& engine, Out<Index> offsets, Out<Index> carry,
                          In<Index> slice_starts, In<Index> slice_stops, Index lists,
                          In<Index> index, Index index_size, In<Offset> starts, In<Offset> stops,
                          Index content_size) {
  lists = within(lists, slice_starts, slice_stops, starts, stops);
  const Application<Offset> slice{Bounds(slice_starts, slice_stops, lists), index, index_size,
                                  Bounds(starts, stops, lists), content_size};
  // A bad list counts as endless. So the items fit, or else the call fails, and each list can
  // afford to search its own indices: an earlier bad one would beat the bad list.
  const auto size = SERRATE_LAMBDA(Index i) {
    return slice.check_list(i).failed() || slice.leaves_index(i) ? none : slice.slice_size(i);
  };
  scan(engine, lists, AddUpToNone{}, reading(engine, size, slice.slices, slice.lists),
       StoreTo(offsets));
  const auto search = SERRATE_LAMBDA(Index i) {
    const bool fits = offsets.has(lists) && offsets[lists] <= carry.size();
    return fits ? pass : slice.check_list_and_items(i);
  };
  const bool known_to_fit = is_host<Engine> && offsets.has(lists) && offsets[lists] <= carry.size();
  if (!known_to_fit) checked_map(engine, lists, search);

  const auto pick = SERRATE_LAMBDA(Index i) {
    return Picks{index, slice.slices.start(i), i, slice.lists.start(i), slice.lists.wide_size(i)};
  };
  checked_expand(engine, offsets, lists, carry.size(),
                 storing(reading(engine, pick, index), carry));
}
SERRATE_COMPILE(getitem_jagged_apply, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_descend(Engine& engine, Out<Index> offsets, In<Index> slice_starts,
                            In<Index> slice_stops, Index lists, In<Offset> starts,
                            In<Offset> stops) {
  const Bounds slices(slice_starts, slice_stops, lists);
  const Bounds bounds(starts, stops, slices.count());
  const auto size = SERRATE_LAMBDA(Index i) {
    const bool differs = slices.size(i) != bounds.size(i);
    return checked(slices.size(i), differs ? fail(Error::slice_length_differs, i) : pass);
  };
  const auto offset = SERRATE_LAMBDA(Index /*i*/, Index before) {
    return wrapping_add(slices.count() > 0 ? slices.start(0) : 0, before);
  };
  checked_scan(engine, bounds.count(), Add{}, reading(engine, size, slices, bounds),
               storing(offset, offsets));
}
SERRATE_COMPILE(getitem_jagged_descend, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Out<Index> carry, In<Offset> starts,
                           In<Offset> stops, Index size, Index lists) {
  const Bounds bounds(starts, stops, lists);
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    if (bounds.stop(i) < bounds.start(i)) return fail(Error::stops_before_starts, i);
    return bounds.size(i) != size ? fail(Error::slice_does_not_fit, i) : pass;
  };
  checked_map(engine, bounds.count(), reading(engine, check, bounds));

  const Index rows = rows_within(bounds.count(), size, carry);
  const RepeatedSlice repeat(slice_starts, slice_stops, slice_offsets, rows, size);
  const Window<Index> positions = carry.subspan(0, repeat.starts.size());
  const Bounds<Index> slice = repeat.slice;
  const auto values = SERRATE_LAMBDA(Index /*cell*/, Index i, Index rank) {
    return together(slice.start(rank), slice.stop(rank), wrapping_add(bounds.start(i), rank));
  };
  grid_map(engine, positions.size(), slice.count(),
           storing(values, repeat.starts, repeat.stops, positions));
}
SERRATE_COMPILE(getitem_jagged_expand, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::regular_array {

template <class Engine>
void getitem_jagged_expand(Engine& engine, Out<Index> slice_starts, Out<Index> slice_stops,
                           In<Index> slice_offsets, Index size, Index lists) {
  const RepeatedSlice repeat(slice_starts, slice_stops, slice_offsets, lists, size);
  const Bounds<Index> slice = repeat.slice;
  const auto values = SERRATE_LAMBDA(Index /*cell*/, Index /*i*/, Index rank) {
    return together(slice.start(rank), slice.stop(rank));
  };
  grid_map(engine, repeat.starts.size(), slice.count(),
           storing(values, repeat.starts, repeat.stops));
}
SERRATE_COMPILE(getitem_jagged_expand, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
