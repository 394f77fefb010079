#pragma once

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// Visits the items of `lists` whose slots lie in `slots`. False if the offsets decrease.
template <class Offset, class Visit>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool portable,
                  const Visit& visit) {
  const Index origin = offsets[0];
  const auto slot_of = [=](Index list) { return wrapping_subtract(offsets[list], origin); };
  const auto size_of = [=](Index list) {
    return wrapping_subtract(offsets[list + 1], offsets[list]);
  };
  for (Index first = lists.begin; first < lists.end; first += host_chunk_lists) {
    const Index last = lesser(first + host_chunk_lists, lists.end);
    Index decreases = 0;
    for (Index list = first; list < last; ++list) decreases += offsets[list + 1] < offsets[list];
    if (decreases != 0 || slot_of(first) < 0 || slot_of(last) < 0) return false;
    const bool sorted =
        !portable && slot_of(last) - slot_of(first) < host_short_mean * (last - first);
    visit_chunk(first, last, sorted, size_of, [&](Index list) {
      const Index head = slot_of(list);
      const Index end = lesser(slot_of(list + 1), slots.end);
      for (Index slot = greater(head, slots.begin); slot < end; ++slot) {
        visit(Place{list, slot - head, wrapping_add(origin, slot), slot});
      }
    });
  }
  return true;
}

/// Expands, and raises `disorder` if the offsets decrease or span more than `capacity` items.
template <class Offset, class Visit>
void expand_or_flag(HostEngine& engine, Window<const Offset> offsets, Index capacity,
                    Fault disorder, Visit visit) {
  const Index lists = offsets.size() - 1;
  const Index items = wrapping_subtract(offsets[lists], offsets[0]);
  if (items < 0 || items > capacity) return disorder.raise();
  const Index shares = engine.shares_for(lists + items);
  const bool portable = engine.tuning().portable;
  for_shares(engine, "expand", shares, [=](Index share) {
    const Index begin = share_begin(lists + items, shares, share);
    const Index end = share_begin(lists + items, shares, share + 1);
    const Index first = share == 0 ? 0 : heads_before(offsets, begin);
    const Index last = share == shares - 1 ? lists : heads_before(offsets, end);
    const Range slots{greater(begin - first, 0), lesser(end - last, items)};
    if (first > last ||
        !expand_share(offsets, {greater(first - 1, 0), last}, slots, portable, visit)) {
      disorder.raise();
    }
  });
}

template <class Offset, class Visit>
void expand(HostEngine& engine, In<Offset> offsets, Index lists, Index capacity, Visit visit) {
  lists = lists_within(lists, offsets);
  if (lists == 0) return;
  expand_or_flag(engine, offsets.subspan(0, lists + 1), capacity, engine.fault(), visit);
}

template <class Offset, class Visit>
void expand_unordered(HostEngine& engine, In<Offset> offsets, Index lists, Index extent,
                      Visit visit) {
  lists = lists_within(lists, offsets);
  if (lists == 0) return;
  const Window<const Offset> checked = offsets.subspan(0, lists + 1);
  int disordered = 0;
  expand_or_flag(engine, checked, extent, Fault(&disordered), visit);
  if (disordered == 0) return;
  const Index shares = engine.shares_for(extent);
  const auto replay = [&](Index share) {
    const Range owned{share_begin(extent, shares, share), share_begin(extent, shares, share + 1)};
    replay_lists(checked, owned, extent, engine.fault(), visit);
  };
  engine.run_shares("replay", shares, {run_share<decltype(replay)>, &replay});
}

}  // namespace serrate::detail
