#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// Visits all items of at most `host_marked_lists` lists, which have at most `host_marked_items`.
/// Each list marks a fixed number of items as its own, and later lists overwrite the surplus.
template <class Offset, class VisitOf>
void visit_marked(Window<const Offset> offsets, Range lists, const VisitOf& visit_of) {
  using Marks [[gnu::vector_size(16)]] = std::uint8_t;
  constexpr Index marks_at_once = sizeof(Marks);
  alignas(page_bytes) std::array<std::uint8_t, host_marked_items + marks_at_once> owners;
  const Index origin = offsets[0];
  const Index begin = offsets[lists.begin];
  Marks marks{};
  for (Index list = lists.begin; list < lists.end; ++list, marks += 1) {
    Index at = offsets[list] - begin;
    do {
      std::memcpy(&owners[at], &marks, sizeof marks);
      at += marks_at_once;
    } while (at < offsets[list + 1] - begin);
  }
  const Index items = offsets[lists.end] - begin;
  for (Index at = 0; at < items; ++at) {
    const Index list = lists.begin + owners[at];
    const Index position = begin + at;
    visit_of(list)(
        Place{list, position - offsets[list], position, wrapping_subtract(position, origin)});
  }
}

/// Gives the items of `lists` whose slots lie in `slots` to `visit_of(list)`, in order and with no
/// slot left out. A `pause` that has state is told the next slot after each `host_marked_items` or
/// fewer. False if the offsets decrease.
template <class Offset, class VisitOf, class Pause>
bool walk_share(Window<const Offset> offsets, Range lists, Range slots, bool portable,
                const VisitOf& visit_of, const Pause& pause) {
  const Index origin = offsets[0];
  const auto slot_of = [=](Index list) { return wrapping_subtract(offsets[list], origin); };
  if (offsets[lists.begin] < origin) return false;
  if (slot_of(lists.begin) > slots.begin) return false;
  Index next = slots.begin;
  for (Index first = lists.begin; first < lists.end; first += host_marked_lists) {
    const Index last = lesser(first + host_marked_lists, lists.end);
    prepare_tile(offsets, first, last - first);
    Index decreases = 0;
    for (Index list = first; list < last; ++list) decreases += offsets[list + 1] < offsets[list];
    if (decreases != 0 || slot_of(first) < 0 || slot_of(last) < 0) return false;
    const Index items = distance(offsets[first], offsets[last]);
    if (!portable && slot_of(first) == next &&
        items <= lesser(host_marked_items, slots.end - next)) {
      visit_marked(offsets, {first, last}, visit_of);
      pause(next += items);
      continue;
    }
    for (Index list = first; list < last; ++list) {
      const Index head = slot_of(list);
      const Index end = lesser(slot_of(list + 1), slots.end);
      if (next >= end) continue;
      const auto& visit = visit_of(list);
      while (next < end) {
        const Index stop = next + lesser(end - next, std::is_empty_v<Pause> ? none : host_tile);
        for (Index slot = next; slot < stop; ++slot) {
          visit(Place{list, wrapping_subtract(slot, head), wrapping_add(origin, slot), slot});
        }
        pause(next = stop);
      }
    }
  }
  return true;
}

template <class Offset, class Visit>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool portable,
                  const Visit& visit) {
  const auto visit_of = [&](Index /*list*/) -> const Visit& { return visit; };
  return walk_share(offsets, lists, slots, portable, visit_of, [](Index /*next*/) {});
}

/// The lists that begin before a share does, and the items.
struct ShareCut {
  Index heads;
  Index slots;
};

/// Expands, and raises `disorder` if the offsets decrease or span more than `capacity` items.
template <class Offset, class Visit>
void expand_or_flag(HostEngine& engine, Window<const Offset> offsets, Index capacity,
                    Fault disorder, Visit visit) {
  const Index lists = offsets.size() - 1;
  const Index items = wrapping_subtract(offsets[lists], offsets[0]);
  if (items < 0 || items > capacity) return disorder.raise();
  const Index shares = engine.shares_for(lists + items);
  const ScratchScope scope(engine);
  ShareCut* const cuts = engine.scratch<ShareCut>(shares + 1).data();
  cuts[0] = {0, 0};
  for (Index share = 1; share <= shares; ++share) {
    const Index work = share_begin(lists + items, shares, share);
    const Index heads = share == shares ? lists : heads_before(offsets, work);
    cuts[share] = {heads, work - heads};
    // Offsets that decrease could give two shares the same slots.
    if (heads < cuts[share - 1].heads || work - heads < cuts[share - 1].slots) {
      return disorder.raise();
    }
  }
  const bool portable = engine.tuning().portable;
  for_shares(engine, "expand", shares, [=](Index share) {
    const ShareCut from = cuts[share];
    const ShareCut to = cuts[share + 1];
    const Range own{greater(from.heads - 1, 0), to.heads};
    if (!expand_share(offsets, own, {from.slots, to.slots}, portable, visit)) disorder.raise();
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
