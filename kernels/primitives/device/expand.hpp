// Expand on a device: equal tiles of lists plus items, found by one search each. A tile marks the
// heads of its lists in scratch memory and spreads the marks over the items by a running maximum.
#pragma once

#include <cstdint>
#include <type_traits>

#include <serrate/kernels/primitives/device/team_scan.hpp>
#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// A list's number within its tile, from 1, above the place of its first item. 0 stands for the
/// list that began in an earlier tile.
struct LatestMark {
  using State = std::uint32_t;
  SERRATE_FUNCTION static State neutral() { return 0; }
  SERRATE_FUNCTION static State combine(State a, State b) { return greater(a, b); }
};

/// The lists that start in a tile, and the slots of its items.
struct ExpandBounds {
  Index first_list = 0;
  Index first_slot = 0;
  Index origin = 0;
  int lists = 0;
  int items = 0;
};

/// Cuts lists plus items into tiles. Offsets that decrease are noticed by some tile.
template <class Offset>
struct ExpandTiling {
  Window<const Offset> offsets;
  Index capacity;
  Index tile_size;
  Index* first_lists;  ///< For each tile and one more; null if there is only one tile.

  [[nodiscard]] SERRATE_FUNCTION Index lists() const { return offsets.size() - 1; }

  [[nodiscard]] Index tiles() const { return divide_up(lists() + capacity, tile_size); }

  [[nodiscard]] SERRATE_FUNCTION Index items() const {
    return wrapping_subtract(offsets[lists()], offsets[0]);
  }

  SERRATE_FUNCTION void operator()(Index tile) const {
    const Index work = tile * tile_size;
    const bool beyond = work - lists() >= items();
    first_lists[tile] = tile == 0 ? 0 : (beyond ? lists() : heads_before(offsets, work));
  }

  /// False if the offsets cannot be in order and within the capacity.
  SERRATE_FUNCTION bool find(Index tile, ExpandBounds& bounds) const {
    const Index* const firsts = first_lists;
    const Index first = firsts == nullptr ? 0 : load(firsts + tile);
    const Index last = firsts == nullptr ? lists() : load(firsts + tile + 1);
    const Index total = items();
    if (total < 0 || total > capacity) return false;
    if (tile * tile_size >= lists() + total) return true;
    const Index begin = tile * tile_size - first;
    const Index end = lesser((tile + 1) * tile_size, lists() + total) - last;
    if (last < first || begin < 0 || end < begin || end > total) return false;
    if (first == 0 && tile > 0) return false;
    bounds = {first, begin, offsets[0], static_cast<int>(last - first),
              static_cast<int>(end - begin)};
    return true;
  }
};

/// The result lasts as scratch does.
template <class Offset>
ExpandTiling<Offset> cut_into_tiles(DeviceEngine& engine, Window<const Offset> offsets,
                                    Index capacity) {
  const Index tile_size = lesser(engine.tuning().tile_limit, Index{tile_items});
  capacity = clamp(capacity, 0, (INT32_MAX - 2) * tile_size - offsets.size());
  ExpandTiling<Offset> tiling{offsets, capacity, tile_size, nullptr};
  if (tiling.tiles() > 1) {
    tiling.first_lists = engine.scratch<Index>(tiling.tiles() + 1).data();
    launch_workers(engine, "partition", tiling.tiles() + 1, tiling);
  }
  return tiling;
}

/// Raises a flag for a replay to follow, or else the call's fault.
struct Disorder {
  bool replayed;
  DeviceFlag flag;
  Fault fault;

  SERRATE_FUNCTION void raise() const { replayed ? flag.raise() : fault.raise(); }
};

/// A tile's visitor meets each list with its mark, and then gets each item with its list's mark.
template <class Visit>
struct EachItem {
  const Visit& visit;

  SERRATE_FUNCTION void meet(Index /*list*/, std::uint32_t /*mark*/, bool /*marked*/) const {}
  SERRATE_FUNCTION void operator()(Place item, std::uint32_t /*mark*/) const { visit(item); }
};

#ifdef SERRATE_CUDA_FORMS
/// Keeps the run of each list that has items in shared memory, so that it is worked out once.
template <bool by_position, class RunOf>
struct EachRun {
  struct alignas(4) alignas(std::invoke_result_t<RunOf, Index>) Run {
    std::invoke_result_t<RunOf, Index> item;
  };

  const Filling<by_position, RunOf>& filling;

  /// A list and its first item are two entries of the tile, so no two lists have the same place.
  __device__ static Run* place_of(std::uint32_t mark) {
    alignas(16) __shared__ char runs[(tile_items / 2 + 2) * sizeof(Run)];
    return reinterpret_cast<Run*>(runs) + ((mark >> 16U) + (mark & 0xffffU) + 1) / 2;
  }

  SERRATE_FUNCTION void meet(Index list, std::uint32_t mark, bool marked) const {
#ifdef __CUDA_ARCH__
    const Run run{filling.run_of(list)};
    if (marked) contested_store(place_of(mark), run);
#endif
  }

  SERRATE_FUNCTION void operator()(Place item, std::uint32_t mark) const {
#ifdef __CUDA_ARCH__
    const Run run = *place_of(mark);
    filling.out.store(by_position ? item.position : item.slot, run.item(item.rank));
#endif
  }
};

template <class Visit>
__device__ EachItem<Visit> tile_visitor(const Visit& visit) {
  return {visit};
}

template <bool by_position, class RunOf>
requires(sizeof(typename EachRun<by_position, RunOf>::Run) <= most_shared_run_bytes &&
         sizeof(RunOf) > most_plain_run_of_bytes) __device__
    EachRun<by_position, RunOf> tile_visitor(const Filling<by_position, RunOf>& filling) {
  return {filling};
}
#endif

template <class Offset, class Visit>
struct ExpandTile {
  struct Storage {
    TeamScan<LatestMark> marks;
    int disordered;
  };
  static_assert(TeamScan<LatestMark>::size == tile_items);

  ExpandTiling<Offset> tiling;
  Disorder disorder;
  Visit visit;

  /// Marks the heads of a lane's lists. False if one is out of order.
  template <class Marks, class Visitor>
  SERRATE_FUNCTION bool mark(const ExpandBounds& bounds, int lane, Marks& marks,
                             const Visitor& visitor) const {
    const Index base = wrapping_add(bounds.origin, bounds.first_slot);
    bool ordered = true;
    for_lane_items(lane, bounds.lists, [&](int k) {
      const Index start = tiling.offsets[bounds.first_list + k];
      const Index stop = tiling.offsets[bounds.first_list + k + 1];
      const Index head = wrapping_subtract(start, base);
      ordered = ordered & (start <= stop) & is_below(head, bounds.items + 1);
      const bool marked = (start < stop) & is_below(head, bounds.items);
      const std::uint32_t own = (k + 1U) << 16U | static_cast<std::uint32_t>(head);
      visitor.meet(bounds.first_list + k, own, marked);
      if (marked) contested_store(&marks[static_cast<int>(head)], own);
    });
    return ordered;
  }

  /// The rank of the tile's first item in the list that began earlier.
  [[nodiscard]] SERRATE_FUNCTION Index carried_rank(const ExpandBounds& bounds) const {
    const Index start = tiling.offsets[greater(bounds.first_list - 1, 0)];
    return wrapping_subtract(wrapping_add(bounds.origin, bounds.first_slot), start);
  }

  template <class Marks, class Visitor>
  SERRATE_FUNCTION void visit_items(const ExpandBounds& bounds, Index carried, int lane,
                                    Marks& marks, const Visitor& visitor) const {
    for_lane_items(lane, bounds.items, [&](int k) {
      const std::uint32_t latest = bounds.lists == 0 ? 0 : marks[k];
      const Index rank = latest == 0 ? wrapping_add(carried, k) : k - Index{latest & 0xffffU};
      const Index slot = bounds.first_slot + k;
      const Index list = bounds.first_list - 1 + (latest >> 16U);
      visitor(Place{list, rank, wrapping_add(bounds.origin, slot), slot}, latest);
    });
  }

  SERRATE_FUNCTION void operator()(const Team& team) const {
    Storage& storage = team_storage<Storage>(team);
    ExpandBounds bounds;
    if (!tiling.find(team.league_rank(), bounds)) return disorder.raise();
    const Index carried = carried_rank(bounds);
    const EachItem<Visit> visitor{visit};
    if (bounds.lists > 0) {
      team_step(team, team_threads, [&](int lane) {
        for (int k = lane; k < tile_items; k += team_threads) storage.marks[k] = 0;
        if (lane == 0) storage.disordered = 0;
      });
      team_step(team, team_threads, [&](int lane) {
        if (!mark(bounds, lane, storage.marks, visitor)) contested_store(&storage.disordered, 1);
      });
      if (storage.disordered != 0) return disorder.raise();
      storage.marks.add_up(team);
      storage.marks.spread(team, 0);
    }
    team_step(team, team_threads,
              [&](int lane) { visit_items(bounds, carried, lane, storage.marks, visitor); });
  }

#ifdef SERRATE_CUDA_FORMS
  __device__ void block(int thread, Index tile) const {
    __shared__ uint4 quads[tile_items / 4];
    __shared__ std::uint32_t warp_marks[team_threads / warp_lanes];
    std::uint32_t* marks = &quads[0].x;
    ExpandBounds bounds;
    if (!tiling.find(tile, bounds)) return disorder.raise();
    const Index carried = carried_rank(bounds);
    const auto visitor = tile_visitor(visit);
    if (thread == team_threads - 1) visitor.meet(greater(bounds.first_list - 1, 0), 0, true);
    if (bounds.lists > 0) {
      quads[thread] = quads[thread + team_threads] = uint4{};
      __syncthreads();
      if (__syncthreads_or(!mark(bounds, thread, marks, visitor)) != 0) return disorder.raise();
      spread_marks(quads + 2 * thread, warp_marks, thread);
    } else {
      __syncthreads();
    }
    visit_items(bounds, carried, thread, marks, visitor);
  }

  /// Marks ascend, so the greatest before a thread's eight is the latest that is not 0.
  __device__ static void spread_marks(uint4* own, std::uint32_t* warp_marks, int thread) {
    const int lane = thread % warp_lanes;
    uint4 low = own[0];
    uint4 high = own[1];
    const std::uint32_t latest = max(max(max(low.x, low.y), max(low.z, low.w)),
                                     max(max(high.x, high.y), max(high.z, high.w)));
    const unsigned earlier = __ballot_sync(all_lanes, latest != 0) & ((1U << lane) - 1);
    std::uint32_t running = __shfl_sync(all_lanes, latest, 31 - __clz(earlier));
    if (earlier == 0) running = 0;
    if (lane == warp_lanes - 1) warp_marks[thread / warp_lanes] = max(running, latest);
    __syncthreads();
#pragma unroll
    for (int warp = 0; warp + 1 < team_threads / warp_lanes; ++warp) {
      if (warp < thread / warp_lanes) running = max(running, warp_marks[warp]);
    }
    const auto spread = [&running](uint4& quad) {
      quad.x = max(running, quad.x);
      quad.y = max(quad.x, quad.y);
      quad.z = max(quad.y, quad.z);
      running = quad.w = max(quad.z, quad.w);
    };
    spread(low);
    spread(high);
    own[0] = low;
    own[1] = high;
    __syncthreads();
  }
#endif
};

template <class Offset, class Visit>
void expand_or_flag(DeviceEngine& engine, Window<const Offset> offsets, Index capacity,
                    Disorder disorder, const Visit& visit) {
  const ScratchScope scope(engine);
  const ExpandTiling<Offset> tiling = cut_into_tiles(engine, offsets, capacity);
  launch_tiles(engine, "expand", tiling.tiles(),
               ExpandTile<Offset, Visit>{tiling, disorder, visit});
}

template <class Offset, class Visit>
void expand(DeviceEngine& engine, In<Offset> offsets, Index lists, Index capacity, Visit visit) {
  lists = lists_within(lists, offsets);
  if (lists == 0) return;
  expand_or_flag(engine, offsets.subspan(0, lists + 1), capacity,
                 Disorder{false, engine.flag(), engine.fault()}, visit);
}

template <class Offset, class Visit>
struct ReplayWorker {
  Window<const Offset> offsets;
  Index extent;
  Index share;
  Disorder disorder;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index worker) const {
    if (!disorder.flag.raised()) return;
    replay_lists(offsets, {worker * share, (worker + 1) * share}, extent, disorder.fault, visit);
  }
};

template <class Offset, class Visit>
void expand_unordered(DeviceEngine& engine, In<Offset> offsets, Index lists, Index extent,
                      Visit visit) {
  lists = lists_within(lists, offsets);
  if (lists == 0) return;
  const Window<const Offset> checked = offsets.subspan(0, lists + 1);
  const Disorder disorder{true, engine.flag(), engine.fault()};
  expand_or_flag(engine, checked, extent, disorder, visit);
  // Every worker reads all the offsets, so more than a few for each multiprocessor gain nothing.
  const Index workers = clamp(extent, 1, divide_up(engine.concurrency(), 16));
  launch_workers(
      engine, "replay", workers,
      ReplayWorker<Offset, Visit>{checked, extent, divide_up(extent, workers), disorder, visit});
}

}  // namespace serrate::detail
