#include <serrate/kernels/slicing_masks.hpp>

#include <serrate/kernels/primitives/missing.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/select_ranks.hpp>
#else
#include <serrate/kernels/primitives/host/select_ranks.hpp>
#endif

namespace serrate::detail {
namespace {

/// The run of the kept positions from number `first` on. Their buffer has `fill_width` slots to
/// spare.
struct KeptFrom {
  In<Index> positions;
  Index first;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return positions[wrapping_add(first, rank)];
  }
};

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

#ifndef SERRATE_FOR_DEVICE

/// The form for one share.
void shrink_alone(HostEngine& engine, Out<Index> carry, Out<Index> small_offsets,
                  Out<Index> large_offsets, Bounds<Index> slices, Ranks present) {
  const bool bypass = should_bypass(engine, carry.size(), sizeof(Index));
  for_shares(engine, "shrink", 1, [=](Index /*share*/) {
    AppendedStream stream({carry.data(), carry.size()}, bypass);
    Appender kept(stream);
    const Index origin = slices.count() > 0 ? slices.start(0) : 0;
    Index large = origin;
    small_offsets.store(0, origin);
    large_offsets.store(0, origin);
    for (Index i = 0; i < slices.count(); ++i) {
      const Range slice{slices.start(i), slices.stop(i)};
      slices.prepare(i, 1);
      append_kept(kept, present, slice);
      const bool leaves =
          (slice.begin < 0 || slice.end > present.size()) && slice.begin < slice.end;
      if (leaves || kept.size() > carry.size()) return carry.fault().raise();
      large = wrapping_add(large, slices.size(i));
      small_offsets.store(i + 1, wrapping_add(origin, kept.size()));
      large_offsets.store(i + 1, large);
    }
  });
}

#endif

}  // namespace
}  // namespace serrate::detail

namespace serrate::detail::list_array {

template <class Engine>
void getitem_jagged_numvalid(Engine& engine, Out<Index> total, In<Index> slice_starts,
                             In<Index> slice_stops, Index lists, In<Index> index,
                             Index index_size) {
  const Bounds slices(slice_starts, slice_stops, lists);
  const Ranks present = rank_present(engine, presence(index, lesser(index_size, index.size())));
  const auto count = SERRATE_LAMBDA(Index i) {
    const Index valid = present.count_in(slices.start(i), slices.stop(i), index.fault());
    Check check = pass;
    if (slices.overruns(i, index_size))
      check = fail(Error::slice_beyond_content, i, slices.stop(i));
    if (slices.stop(i) < slices.start(i)) check = fail(Error::slice_stops_before_starts, i);
    return checked(valid, check);
  };
  checked_reduce(engine, slices.count(), Add{}, count, StoreTo(total));
}
SERRATE_COMPILE(getitem_jagged_numvalid, SERRATE_NO_TYPES)

template <class Engine>
void getitem_jagged_shrink(Engine& engine, Out<Index> carry, Out<Index> small_offsets,
                           Out<Index> large_offsets, In<Index> slice_starts, In<Index> slice_stops,
                           Index lists, In<Index> index) {
  const Bounds slices(slice_starts, slice_stops, lists);
  const Ranks present = rank_present(engine, presence(index, index.size()));
#ifndef SERRATE_FOR_DEVICE
  if (engine.shares_for(slices.count() + index.size()) == 1) {
    return shrink_alone(engine, carry, small_offsets, large_offsets, slices, present);
  }
#endif
  // The small offsets cannot drive the expand: they wrap if an empty first list starts high enough.
  const Out<Index> slots = engine.template scratch<Index>(slices.count() + 1);
  const auto sizes = SERRATE_LAMBDA(Index i) {
    return AddBoth::State{present.count_in(slices.start(i), slices.stop(i), index.fault()),
                          slices.size(i)};
  };
  const auto emit = SERRATE_LAMBDA(Index i, AddBoth::State before) {
    const Index origin = slices.count() > 0 ? slices.start(0) : 0;
    slots.store(i, before.small);
    small_offsets.store(i, wrapping_add(origin, before.small));
    large_offsets.store(i, wrapping_add(origin, before.large));
  };
  scan(engine, slices.count(), AddBoth{}, sizes, emit);

  const Out<Index> positions = engine.template scratch<Index>(index.size() + fill_width);
  const auto keep = SERRATE_LAMBDA(Index position, Index rank) { positions.store(rank, position); };
  compact(engine, present, keep);
  const auto kept = SERRATE_LAMBDA(Index i) {
    return KeptFrom{positions, present.before(slices.start(i))};
  };
  fill_lists(engine, carry, slots, slices.count(), kept);
}
SERRATE_COMPILE(getitem_jagged_shrink, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_array

namespace serrate::detail::list_offset_array {

template <class Engine>
void getitem_boolmask(Engine& engine, Out<Index> new_offsets, Out<Index> ranks,
                      In<std::int8_t> mask, In<Index> offsets, Index lists, Index rank_count) {
  lists = lists_within(lists, offsets);
  const Window<const Index> edges = offsets.subspan(0, lists > 0 ? lists + 1 : 0);
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    if (i == lists) return fail(Error::carry_length_differs);
    return edges[i + 1] < edges[i] ? fail(Error::offsets_decrease, i) : pass;
  };
  const auto zero = SERRATE_LAMBDA() { new_offsets.store(0, 0); };
  if (lists > 0) {
    const Window<Index> wanted = ranks.subspan(0, within(rank_count, ranks));
    return select_ranks(engine, wanted, new_offsets, mask, edges, rank_count, check);
  }
  once(engine, zero);
  if (rank_count != 0) engine.fail(Error::carry_length_differs);
}
SERRATE_COMPILE(getitem_boolmask, SERRATE_NO_TYPES)

}  // namespace serrate::detail::list_offset_array
