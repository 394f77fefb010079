#include <serrate/kernels/indexed_unique.hpp>

#include <array>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail::indexed_array {
namespace {

/// The number of kept items in a range. A range that leaves the items is a fault.
struct KeptInRange {
  Ranks ranks;
  Bounds<Index> ranges;
  Fault fault;

  SERRATE_FUNCTION Index operator()(Index list) const {
    return ranks.count_in(ranges.start(list), ranges.stop(list), fault);
  }
};

template <class Engine>
void pack_ranges(Engine& engine, KeptInRange kept, Out<Index> starts, Out<Index> stops,
                 Out<Index> total) {
  const Index lists = kept.ranges.count();
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i > 0) stops.store(i - 1, before);
    if (i < lists) starts.store(i, before);
    if (i == lists) total.store(0, before);
  };
  scan(engine, lists, Add{}, kept, emit);
}

/// The run of items from position `first` on. The last item repeats beyond the end.
template <OffsetType Offset>
struct ItemsFrom {
  Window<const Offset> items;
  Index first;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return items[lesser(first + rank, items.size() - 1)];
  }
};

/// The host's shortcut for ranges that lie end to end within the items, as awkward's do: their
/// present items are those of one range. False, and nothing stored, for other ranges.
template <class Engine, OffsetType Offset>
bool carry_adjoining(Engine& engine, Out<Index> carry, PresentInIndex<Offset> present,
                     Bounds<Index> ranges) {
  if (ranges.count() == 0) return true;
  const Index last = ranges.count() - 1;
  const std::array<Index, 2> ends = {ranges.start(0), ranges.stop(last)};
  if (ends[0] < 0 || ends[1] > present.size() || ends[1] < greater(ranges.start(last), 0))
    return false;
  const auto is_apart = [=](Index i) {
    return Index{ranges.stop(i) < ranges.start(i)} | Index{ranges.stop(i) != ranges.start(i + 1)};
  };
  Index apart = 0;
  reduce(engine, last, Add{}, is_apart, [&](Index total) { apart = total; });
  if (apart != 0) return false;
  const Coverage coverage({ends.data(), 2, engine.fault()}, 1);
  compact(engine, ends[1], Covered<PresentInIndex<Offset>>{coverage, present, true},
          storing_kept(KeptItem<Offset>{present.index}, carry));
  return true;
}

}  // namespace

template <class Engine, OffsetType Offset>
void ranges_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                 Out<Index> next_starts, Out<Index> next_stops, Out<Index> total) {
  const Ranks ranks = rank_present(engine, presence(index, index.size()));
  const KeptInRange kept{ranks, Bounds<Index>(starts, stops, lists), engine.fault()};
  pack_ranges(engine, kept, next_starts, next_stops, total);
}
SERRATE_COMPILE(ranges_next, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void ranges_carry_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops,
                       Index lists, Out<Index> carry) {
  const PresentInIndex<Offset> present = presence(index, index.size());
  const Bounds<Index> ranges(starts, stops, lists);
  if constexpr (is_host<Engine>) {
    if (carry_adjoining(engine, carry, present, ranges)) return;
  }
  const Out<Offset> packed = engine.template scratch<Offset>(index.size() + 1);
  const Ranks ranks = compact(engine, present.size(), present,
                              storing_kept(KeptItem<Offset>{present.index}, packed));
  const In<Index> offsets =
      running_offsets(engine, ranges.count(), KeptInRange{ranks, ranges, engine.fault()});
  const Window<const Offset> items(packed.data(), packed.size());
  const auto run_of = SERRATE_LAMBDA(Index list) {
    return ItemsFrom<Offset>{items, ranks.before(ranges.start(list))};
  };
  fill_lists(engine, carry, offsets, ranges.count(), run_of);
}
SERRATE_COMPILE(ranges_carry_next, SERRATE_OFFSET_TYPES)

template <class Engine>
void unique_next_index_and_offsets(Engine& engine, Out<Index> index, Out<Index> next_offsets,
                                   In<Index> offsets, In<Index> flags, Index lists) {
  const Bounds<Index> bounds(offsets, lists);
  const Out<Index> slots = engine.template scratch<Index>(bounds.count() + 1);
  const auto chain = SERRATE_LAMBDA() {
    Index slot = 0;
    Index gained = 0;
    index.store(0, 0);
    slots.store(0, 0);
    next_offsets.store(0, offsets[0]);
    for (Index list = 0; list < bounds.count(); ++list) {
      slot = wrapping_add(slot, distance(bounds.start(list), bounds.stop(list)));
#ifndef SERRATE_FOR_DEVICE
      // Each flag's place waits for the flag before, but is near where it would be with no gain.
      const Index later = lesser(list + host_prefetch_distance, bounds.count() - 1);
      const Index near =
          wrapping_add(slot, wrapping_subtract(bounds.stop(later), bounds.stop(list)));
      if (is_below(near, flags.size() - 8) && flags.size() > 8) {
        __builtin_prefetch(flags.data() + near);
        __builtin_prefetch(flags.data() + near + 8);
      }
#endif
      const Index gain{flags.has(slot) && flags[slot] == 1};
      slot += gain;
      gained += gain;
      slots.store(list + 1, slot);
      next_offsets.store(list + 1, wrapping_add(bounds.stop(list), gained));
    }
  };
  once(engine, chain);
  const auto run_of = SERRATE_LAMBDA(Index list) {
    const Index gained = wrapping_subtract(next_offsets[list], bounds.start(list));
    return PaddedRun{wrapping_subtract(slots[list], gained),
                     distance(bounds.start(list), bounds.stop(list))};
  };
  fill_lists(engine, index, In<Index>(slots), bounds.count(), run_of);
}
SERRATE_COMPILE(unique_next_index_and_offsets, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array
