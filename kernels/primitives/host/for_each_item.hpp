// On lists of a few items, the host would miss the branch at the end of each. So a visitor gets its
// items from one loop over marks, and a run is stored at a fixed width.
#pragma once

#include <array>
#include <cstdint>

#include <serrate/kernels/primitives/host/map.hpp>

namespace serrate::detail {

/// Gives `take(list, rank, count)` each list of a part, with its `count` items there from `rank`
/// on. False if the offsets decrease. Before a list, `skip(Range lists)` may itself take some whole
/// ones, in order and within the part, and returns the list after them. The part then has room for
/// a tile and a block of items.
template <class Offsets, class Take, class Skip>
bool walk_lists(const MergePath<Offsets>& path, const ListPart& part, const Take& take,
                const Skip& skip) {
  const Offsets& offsets = path.offsets();
  const Range lists = path.lists_of(part);
  const Index origin = offsets[0];
  const Index end = origin + part.slots.end;
  Index position = origin + part.slots.begin;
  if (offsets[lists.begin] < origin || offsets[lists.begin] > position) return false;
  for (Index list = lists.begin; list < lists.end; ++list) {
    if (offsets[list] == position && end - position >= host_tile + fill_width) {
      list = skip(Range{list, lists.end - 1});
      position = offsets[list];
    }
    const Index start = offsets[list];
    const Index stop = offsets[list + 1];
    if (stop < greater(start, position)) return false;
    const Index count = lesser(stop, end) - position;
    take(list, position - start, count);
    position += count;
  }
  return position == end;
}

template <class Offsets, class Take>
bool walk_lists(const MergePath<Offsets>& path, const ListPart& part, const Take& take) {
  return walk_lists(path, part, take, [](Range lists) { return lists.begin; });
}

/// Collects the items of short lists, each marked with its list, and visits many at once. A list
/// marks a fixed number of items as its own, and later lists overwrite the surplus.
template <class Offsets, class Visit>
bool visit_items(const MergePath<Offsets>& path, const ListPart& part, const Visit& visit) {
  const Offsets& offsets = path.offsets();
  const Index origin = offsets[0];
  alignas(page_bytes) std::array<std::uint16_t, host_marked_items + 2 * fill_width> owners;
  Index first_list = 0;
  Index slot = part.slots.begin;
  Index marked = 0;
  const auto flush = [&](Index next_list) {
    for (Index k = 0; k < marked; ++k) {
      const Index list = first_list + owners[k];
      visit(Place{list, origin + slot + k - offsets[list], origin + slot + k, slot + k});
    }
    slot += std::exchange(marked, 0);
    first_list = next_list;
  };
  const auto take = [&](Index list, Index rank, Index count) {
    const bool is_long = count > 2 * fill_width;
    if (is_long || list - first_list > UINT16_MAX || marked > host_marked_items) flush(list);
    if (is_long) {
      for (Index k = 0; k < count; ++k) visit(Place{list, rank + k, origin + slot + k, slot + k});
      slot += count;
      return;
    }
    std::fill_n(&owners[marked], 2 * fill_width, static_cast<std::uint16_t>(list - first_list));
    marked += count;
  };
  const bool is_ordered = walk_lists(path, part, take);
  flush(0);
  return is_ordered;
}

template <class Offsets, class Visit>
requires requires { &Visit::visit_list; }
bool visit_items(const MergePath<Offsets>& path, const ListPart& part, const Visit& visit) {
  const Offsets& offsets = path.offsets();
  Index slot = part.slots.begin;
  const auto take = [&](Index list, Index rank, Index count) {
    const Index size = distance(offsets[list], offsets[list + 1]);
    visit.visit_list(list, {slot - rank, slot - rank + lesser(size, path.capacity())}, part.slots);
    slot += count;
  };
  const auto take_whole = [&](Range lists) {
    Index list = lists.begin;
    for (Index start = offsets[list]; list < lists.end; ++list) {
      const Index stop = offsets[list + 1];
      const Index size = wrapping_subtract(stop, start);
      if (stop < start || !is_below(size, part.slots.end - slot)) break;
      visit.visit_list(list, {slot, slot + size}, part.slots);
      slot += size;
      start = stop;
    }
    return list;
  };
  return walk_lists(path, part, take, take_whole);
}

template <class Offsets, class Visit>
void run_items(HostEngine& engine, const MergePath<Offsets>& path, const Visit& visit) {
  const Window<const ListPart> parts = cut_into_chunks(engine, path);
  const Fault fault = engine.fault();
  if (parts.size() == 0) fault.raise();
  for_chunks(engine, "items", parts.size(), [=](Index chunk) {
    if (!visit_items(path, parts[chunk], visit)) fault.raise();
  });
}

template <class Offsets, bool in_order, class RunOf, class... Items>
void run_fill(HostEngine& engine, const MergePath<Offsets>& path,
              const Fill<in_order, RunOf, Outputs<Items...>>& fill) {
  const Window<const ListPart> parts = cut_into_chunks(engine, path);
  const Index room = fill.outputs.room();
  const Index first_slot = in_order ? 0 : path.offsets()[0];
  const Index items = parts.size() == 0 ? 0 : parts[parts.size() - 1].slots.end;
  const bool fits = parts.size() > 0 && (items == 0 || is_below(first_slot, room - items + 1));
  int disordered = fits ? 0 : 1;

  const Stores stores = stores_for(engine, fill.outputs, items, Stores::direct);
  const HostEngine::Reporter report = engine.reporter();
  const auto fill_chunk = [=, disorder = Fault(&disordered)](Index chunk) {
    const ListPart part = parts[chunk];
    const Range slots{first_slot + part.slots.begin, first_slot + part.slots.end};
    typename Appender<Items...>::Target stream(fill.outputs, slots, stores);
    Appender appender(stream);
    const auto append = [&](Index list, Index rank, Index count) {
      appender.append(fill.run_of(list), rank, count);
    };
    const auto append_short = [&](Range lists) {
      return appender.append_short(path.offsets(), lists, fill.run_of);
    };
    if (!walk_lists(path, part, append, append_short)) disorder.raise();
    if (!appender.has_failed()) return;
    Index slot = part.slots.begin;
    walk_lists(path, part, [&](Index list, Index rank, Index count) {
      for (Index k = 0; k < count; ++k) report(slot++, check_of(fill.run_of(list)(rank + k)));
    });
  };
  for_chunks(engine, "fill", fits ? parts.size() : 0, fill_chunk);

  if (disordered == 0) return;
  if constexpr (in_order) {
    engine.fault().raise();
  } else {
    const Index chunks = engine.chunks_for(room);
    const auto replay = [&](Index chunk) {
      fill.replay(path.offsets(), chunk_of(room, chunks, chunk));
    };
    engine.run_chunks("replay", chunks, {run_chunk<decltype(replay)>, &replay});
  }
}

}  // namespace serrate::detail
