#include <serrate/kernels/indexed_unique.hpp>

#include <serrate/kernels/common/adjoining.hpp>
#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::indexed_array {
namespace {

/// The number of kept items in a range. A range that leaves the items is a fault.
struct KeptInRange {
  Selection kept;
  Fault fault;

  SERRATE_FUNCTION Index operator()(Index /*i*/, ListBounds range) const {
    return kept.count_in(range.range(), fault);
  }
};

}  // namespace

template <class Engine, OffsetType Offset>
void ranges_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops, Index lists,
                 Out<Index> next_starts, Out<Index> next_stops, Out<Index> total) {
  const Lists ranges(starts, stops, lists);
  const KeptInRange size{select(engine, over(index), IsPresent{}), engine.fault()};
  const auto emit = SERRATE_LAMBDA(Index i, Index before) {
    if (i > 0) next_stops.store(i - 1, before);
    if (i < ranges.size()) next_starts.store(i, before);
    if (i == ranges.size()) total.store(0, before);
  };
  scan(engine, over(ranges), size, Add{}, emit);
}
SERRATE_COMPILE(ranges_next, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void ranges_carry_next(Engine& engine, In<Offset> index, In<Index> starts, In<Index> stops,
                       Index lists, Out<Index> carry) {
  const Lists ranges(starts, stops, lists);
  const KeptItem<Offset> item{first_items(index, index.size())};
  if (are_known_to_adjoin(engine, ranges, index.size())) {
    const KeepCovered<IsPresent> is_wanted{ranges.joined(), {}};
    select(engine, over(index), is_wanted, item, carry);
    return;
  }
  const Out<Offset> packed = engine.template scratch<Offset>(index.size() + fill_width);
  const Selection present = select(engine, over(index), IsPresent{}, item, packed);
  const In<Index> offsets =
      running_offsets(engine, over(ranges), KeptInRange{present, engine.fault()});
  const auto items = SERRATE_LAMBDA(Index i) {
    return ItemsFrom<Offset>{packed.data() + present.before(ranges[i].start)};
  };
  for_each_item(engine, items_of(offsets, ranges.size()), items, carry);
}
SERRATE_COMPILE(ranges_carry_next, SERRATE_OFFSET_TYPES)

template <class Engine>
void unique_next_index_and_offsets(Engine& engine, Out<Index> index, Out<Index> next_offsets,
                                   In<Index> offsets, In<Index> flags, Index lists) {
  const Lists all(offsets, lists);
  const Out<Index> slots = engine.template scratch<Index>(all.size() + 1);
  // The place of each list's flag depends on the flag before it, so one thread follows them.
  const auto follow_flags = SERRATE_LAMBDA() {
    Index slot = 0;
    Index gained = 0;
    index.store(0, 0);
    slots.store(0, 0);
    next_offsets.store(0, offsets[0]);
    for (Index i = 0; i < all.size(); ++i) {
      slot = wrapping_add(slot, all[i].items());
      const Index gain{flags.has(slot) && flags[slot] == 1};
      slot += gain;
      gained += gain;
      slots.store(i + 1, slot);
      next_offsets.store(i + 1, wrapping_add(all[i].stop, gained));
    }
  };
  once(engine, follow_flags);

  const auto padded = SERRATE_LAMBDA(Index i) {
    const Index gained = wrapping_subtract(next_offsets[i], all[i].start);
    return PaddedRun{wrapping_subtract(slots[i], gained), all[i].items()};
  };
  for_each_item(engine, items_of(slots, all.size()), padded, index);
}
SERRATE_COMPILE(unique_next_index_and_offsets, SERRATE_NO_TYPES)

}  // namespace serrate::detail::indexed_array
