// A tile marks the first item of each of its lists, and spreads the marks over the other items by a
// running maximum.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/kokkos/list_tiles.hpp>
#include <serrate/kernels/primitives/kokkos/map.hpp>

namespace serrate::detail {

/// Raises a flag for a replay to follow, or else the call's fault.
struct Disorder {
  bool is_replayed;
  KokkosFlag flag;
  Fault fault;

  SERRATE_FUNCTION void raise() const { is_replayed ? flag.raise() : fault.raise(); }
};

// A tile's visitor meets each list with its mark, and then gets each item with its list's mark. A
// mark is the list's number within the tile, from 1, above the cell of its first item. 0 stands for
// the list that began in an earlier tile.

template <class Visit>
struct EachItem {
  struct Storage {};

  Visit visit;

  SERRATE_FUNCTION void meet(Storage& /*storage*/, Index /*list*/, Word /*mark*/,
                             bool /*has_items*/) const {}
  SERRATE_FUNCTION void take(Storage& /*storage*/, Place item, Word /*mark*/) const { visit(item); }
};

/// Keeps the run of each list that has items, so that it is worked out once, if that is worth it.
template <class Fill>
struct EachRun {
  struct alignas(Word) alignas(typename Fill::Run) Kept {
    typename Fill::Run run;
  };

  static constexpr bool keeps_runs =
      sizeof(Kept) <= most_shared_run_bytes && sizeof(Fill::run_of) > most_plain_run_of_bytes;

  /// A list and its first item are two entries of the tile, so no two lists have the same place.
  struct Storage {
    alignas(vector_bytes) char bytes[keeps_runs ? (tile_items / 2 + 2) * sizeof(Kept) : 1];

    SERRATE_FUNCTION Kept* place_of(Word mark) {
      return reinterpret_cast<Kept*>(bytes) + ((mark >> 16U) + (mark & 0xffffU) + 1) / 2;
    }
  };

  Fill fill;
  KokkosWatch watch;

  SERRATE_FUNCTION void meet(Storage& storage, Index list, Word mark, bool has_items) const {
    if constexpr (keeps_runs) {
      const Kept kept{fill.run_of(list)};
      if (has_items) relaxed_shared_store(storage.place_of(mark), kept);
    }
  }

  SERRATE_FUNCTION void take(Storage& storage, Place item, Word mark) const {
    if constexpr (keeps_runs) {
      const Kept kept = *storage.place_of(mark);
      watch(item.slot, fill.store(kept.run, item));
    } else {
      watch(item.slot, fill.store(fill.run_of(item.list), item));
    }
  }
};

template <class Offsets, class Visitor>
struct ItemTile {
  static_assert(thread_items == 8, "a thread's marks are two vectors");

  struct Storage {
    alignas(vector_bytes) Word marks[tile_items];
    typename Visitor::Storage visitor;
  };

  ListTiles<Offsets> tiles;
  Disorder disorder;
  Visitor visitor;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const ListPart part = tiles[tile];
    if (tiles.is_beyond(tile)) return;
    if (!part.is_valid) return disorder.raise();
    const Offsets& offsets = tiles.offsets();
    const Index earlier_list = greater(part.heads.begin - 1, 0);
    const auto lists = static_cast<int>(tiles.path().lists_of(part).end - part.heads.begin);
    const auto items = static_cast<int>(part.slots.end - part.slots.begin);
    const Index base = offsets[0] + part.slots.begin;
    const Index carried_rank = wrapping_subtract(base, offsets[earlier_list]);

    block.step([&](int thread) {
      if (thread == block_threads - 1) visitor.meet(storage.visitor, earlier_list, 0, true);
      if (lists <= 0) return;
      store_as(storage.marks + 4 * thread, Vector{});
      store_as(storage.marks + 4 * (thread + block_threads), Vector{});
    });
    if (lists > 0) {
      const auto mark = [&](int thread) {
        return !mark_lists(storage, part.heads.begin, lists, base, items, thread);
      };
      if (block.any(mark)) return disorder.raise();
      spread_marks(block, storage.marks);
    }

    block.each([&](int thread) {
      for_thread_items(thread, items, [&](int k) {
        const Word mark = lists <= 0 ? 0 : storage.marks[k];
        const Index rank = mark == 0 ? wrapping_add(carried_rank, k) : k - Index{mark & 0xffffU};
        const Index list = part.heads.begin - 1 + (mark >> 16U);
        visitor.take(storage.visitor, Place{list, rank, base + k, part.slots.begin + k}, mark);
      });
    });
  }

  /// False if one of the thread's lists is out of order.
  SERRATE_FUNCTION bool mark_lists(Storage& storage, Index first, int lists, Index base, int items,
                                   int thread) const {
    bool is_ordered = true;
    for_thread_items(thread, lists, [&](int k) {
      const Index start = tiles.offsets()[first + k];
      const Index stop = tiles.offsets()[first + k + 1];
      const Index cell = wrapping_subtract(start, base);
      is_ordered = is_ordered & (start <= stop) & is_below(cell, items + 1);
      const bool has_items = (start < stop) & is_below(cell, items);
      const Word mark = (k + 1U) << 16U | static_cast<Word>(cell);
      visitor.meet(storage.visitor, first + k, mark, has_items);
      if (has_items) relaxed_shared_store(storage.marks + cell, mark);
    });
    return is_ordered;
  }

  template <class Block>
  SERRATE_FUNCTION static void spread_marks(const Block& block, Word* marks) {
    struct Own {
      Vector halves[2];
    };
    PerThread<Own> own;
    PerThread<Word> latest;
    block.each([&](int thread) {
      own[thread] = load_as<Own>(marks + thread * thread_items);
      Word running = 0;
      SERRATE_UNROLL
      for (int k = 0; k < thread_items; ++k) {
        running = own[thread].halves[k / 4].words[k % 4] =
            greater(running, own[thread].halves[k / 4].words[k % 4]);
      }
      latest[thread] = running;
    });
    block.scan(Greatest<Word>{}, latest);
    block.step([&](int thread) {
      SERRATE_UNROLL
      for (int k = 0; k < thread_items; ++k) {
        Word& mark = own[thread].halves[k / 4].words[k % 4];
        mark = greater(mark, latest[thread]);
      }
      store_as(marks + thread * thread_items, own[thread]);
    });
  }
};

template <class Offsets, class Visitor>
void launch_items(KokkosEngine& engine, const MergePath<Offsets>& path, Disorder disorder,
                  const Visitor& visitor) {
  const ListTiles<Offsets> tiles(engine, path, lesser(engine.tuning().tile_limit, tile_items));
  launch_tiles(engine, "items", tiles.count(),
               ItemTile<Offsets, Visitor>{tiles, disorder, visitor});
}

template <class Offsets, class Visit>
void run_items(KokkosEngine& engine, const MergePath<Offsets>& path, const Visit& visit) {
  launch_items(engine, path, {false, engine.flag(), engine.fault()}, EachItem<Visit>{visit});
}

/// The check of the item at a slot.
template <class Offsets, class Fill>
struct CheckOfSlot {
  Offsets offsets;
  Fill fill;

  SERRATE_FUNCTION Check operator()(Index slot) const {
    const Index position = offsets[0] + slot;
    const Index list =
        first_where(offsets.size() - 2, [&](Index k) { return offsets[k + 1] > position; });
    return check_of(fill.run_of(list)(wrapping_subtract(position, offsets[list])));
  }
};

template <class Offsets, class Fill>
struct ReplayWorker {
  Offsets offsets;
  Index positions;  ///< Of each worker.
  KokkosFlag disorder;
  Fill fill;

  SERRATE_FUNCTION void operator()(Index worker) const {
    if (disorder.raised()) fill.replay(offsets, {worker * positions, (worker + 1) * positions});
  }
};

template <class Offsets, bool in_order, class RunOf, class Results>
void run_fill(KokkosEngine& engine, const MergePath<Offsets>& path,
              const Fill<in_order, RunOf, Results>& fill) {
  using Own = Fill<in_order, RunOf, Results>;
  static_assert(in_order || !Own::has_checks, "the flag of a replay would hide that of a watch");
  const Disorder disorder{!in_order, engine.flag(), engine.fault()};
  const KokkosWatch watch = engine.watch();
  launch_items(engine, path, disorder, EachRun<Own>{fill, watch});
  if constexpr (Own::has_checks) {
    explain(engine, watch, CheckOfSlot<Offsets, Own>{path.offsets(), fill});
  } else if constexpr (!in_order) {
    // Every worker reads all the offsets, so more than a few for each multiprocessor gain nothing.
    const Index room = fill.outputs.room();
    const Index workers = clamp(room, 1, divide_up(engine.concurrency(), 16));
    launch_workers(
        engine, "replay", workers,
        ReplayWorker<Offsets, Own>{path.offsets(), divide_up(room, workers), disorder.flag, fill});
  }
}

}  // namespace serrate::detail
