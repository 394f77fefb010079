// What bitmaps_host.hpp describes, on a Kokkos space.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/kokkos/block.hpp>
#include <serrate/kernels/transposes/column_range.hpp>

namespace serrate::detail {

/// Neighbouring threads store far apart, so each store is a transaction. Pairs halve them.
static SERRATE_FUNCTION void store_positions(Window<Index> place, const ColumnRange& range,
                                             const BitmapColumn& own) {
  struct alignas(vector_bytes) Pair {
    Index first;
    Index second;
  };
  if (place.size() == 0) return;
  const Index skew = vector_skew(place.data()) / Index{sizeof(Index)};
  Index held = 0;
  own.for_each([&](Index row, Index k) {
    const Index position = wrapping_add(range.starts[row], own.column);
    const bool is_second = ((k + skew) & 1) != 0;
    if (is_second && k > 0) store_as(place.data() + k - 1, Pair{held, position});
    if (is_second ? k == 0 : k == place.size() - 1) place.store(k, position);
    held = position;
  });
}

/// A block takes some patches, each a bitmap by a strip of columns, and a thread one column of
/// them.
class Patches {
 public:
  static constexpr int widest = 64;
  static constexpr int most = 32;  ///< For a block.

  struct Patch {
    Index bitmap;
    Range strip;  ///< Empty if there is no such patch.
  };

  explicit Patches(const ColumnRange& range)
      : columns_(range.columns),
        strips_(divide_up(range.columns, widest)),
        count_(strips_ * range.owners.size()),
        width_(static_cast<int>(divide_up(range.columns, strips_))),
        each_(lesser(block_threads / width_, most)) {}

  [[nodiscard]] Index tiles() const { return divide_up(count_, each_); }
  [[nodiscard]] SERRATE_FUNCTION int width() const { return width_; }
  [[nodiscard]] SERRATE_FUNCTION int each() const { return each_; }

  [[nodiscard]] SERRATE_FUNCTION Patch at(Index tile, int k) const {
    const Index number = tile * each_ + k;
    if (k >= each_ || number >= count_) return {};
    const Index bitmap = strips_ == 1 ? number : number / strips_;
    const Index first = (number - bitmap * strips_) * width_;
    return {bitmap, {first, lesser(first + width_, columns_)}};
  }

 private:
  Index columns_;
  Index strips_;
  Index count_;
  int width_;
  int each_;
};

/// Keeps each row's size within a strip as a byte, so that a thread compares four at once.
struct MarkTile {
  struct Storage {
    alignas(vector_bytes) Byte sizes[Patches::most * bitmap_rows];
    Range strips[Patches::most];
    Index first_rows[Patches::most];
  };

  ColumnRange range;
  Patches patches;
  Window<std::uint64_t> words;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    block.step([&](int thread) {
      if (thread >= patches.each()) return;
      const Patches::Patch patch = patches.at(tile, thread);
      storage.strips[thread] = patch.strip;
      storage.first_rows[thread] = range.first_row_of(patch.bitmap);
    });
    block.step([&](int thread) {
      for_thread_items(thread, patches.each() * int{bitmap_rows}, [&](unsigned k) {
        const Index row = storage.first_rows[k / bitmap_rows] + k % bitmap_rows;
        storage.sizes[k] = static_cast<Byte>(range.size_in(row, storage.strips[k / bitmap_rows]));
      });
    });
    block.step([&](int thread) {
      // Neighbouring threads take neighbouring bitmaps, whose words are neighbours.
      const int own = thread % patches.each();
      const int rank = thread / patches.each();
      const Patches::Patch patch = patches.at(tile, own);
      if (patch.strip.begin + rank >= patch.strip.end) return;
      const Byte* const sizes = storage.sizes + own * bitmap_rows;
      const std::uint64_t word =
          std::uint64_t{above(sizes + bitmap_rows / 2, rank)} << 32U | above(sizes, rank);
      words.store(range.word_of(patch.bitmap, patch.strip.begin + rank), word);
    });
  }

  /// Which of 32 sizes exceed `rank`.
  SERRATE_FUNCTION static Word above(const Byte* sizes, int rank) {
    const Word shortfall = (127 - rank) * Word{0x01010101};
    Word bits = 0;
    SERRATE_UNROLL
    for (int at = 0; at < 32; at += vector_bytes) {
      const Vector vector = load_as<Vector>(sizes + at);
      SERRATE_UNROLL
      for (const Word word : vector.words) {
        bits = bits_from(bits, pack_highest((word + shortfall) & 0x80808080U), 4);
      }
    }
    return bits;
  }
};

inline void mark_bitmaps(KokkosEngine& engine, Window<std::uint64_t> words,
                         const ColumnRange& range) {
  const Patches patches(range);
  launch_tiles(engine, "mark", patches.tiles(), MarkTile{range, patches, words});
}

/// Each thread finds where one column goes. Each warp then stores its columns, a row for each lane.
struct StoreTile {
  struct alignas(vector_bytes) Task {
    Word rows[2];
    Index* to;
    const Index* starts;
    Index column;
  };

  struct Storage {
    Task tasks[block_threads];
  };

  ColumnRange range;
  Patches patches;
  Out<Index> out;
  SlotHeads slots;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    block.step([&](int thread) { storage.tasks[thread] = task_of(tile, thread); });
    block.step([&](int thread) {
      constexpr int warps = block_threads / warp_size;
      constexpr int batch = 4;
      const Task* const tasks = storage.tasks + thread / warp_size * batch;
      SERRATE_NO_UNROLL
      for (int first = 0; first < block_threads; first += warps * batch) {
        Task own[batch];
        Word any = 0;
        SERRATE_UNROLL
        for (int k = 0; k < batch; ++k) {
          own[k] = tasks[first + k];
          any |= own[k].rows[0] | own[k].rows[1];
        }
        if (any == 0) continue;
        SERRATE_UNROLL
        for (const Task& task : own) store(task, thread % warp_size);
      }
    });
  }

  [[nodiscard]] SERRATE_FUNCTION Task task_of(Index tile, int thread) const {
    const Patches::Patch patch = patches.at(tile, thread % patches.each());
    const Index column = patch.strip.begin + thread / patches.each();
    if (column >= patch.strip.end) return {{0, 0}, nullptr, range.starts.data(), 0};
    const BitmapColumn own = range.column_of(patch.bitmap, column);
    const Window<Index> place = slots.place(out, own);
    const std::uint64_t rows = place.size() == 0 ? 0 : own.rows;
    return {{static_cast<Word>(rows), static_cast<Word>(rows >> 32U)},
            place.data(),
            range.starts.data() + own.first_row,
            own.column};
  }

  SERRATE_FUNCTION static void store(const Task& task, int row) {
    SERRATE_UNROLL
    for (int half = 0; half < 2; ++half) {
      const Index position = wrapping_add(load(task.starts + half * warp_size + row), task.column);
      const int place =
          half * count_bits(task.rows[0]) + count_bits(task.rows[half] & low_bits(row));
      if ((task.rows[half] >> row & 1U) != 0) task.to[place] = position;
    }
  }
};

inline void store_bitmaps(KokkosEngine& engine, Out<Index> out, const ColumnRange& range,
                          SlotHeads slots) {
  const Patches patches(range);
  launch_tiles(engine, "columns", patches.tiles(), StoreTile{range, patches, out, slots});
}

template <class Visit>
struct BitmapWorker {
  ColumnRange range;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index bitmap, Index column) const {
    visit(range, range.column_of(bitmap, column));
  }
};

template <class Visit>
void visit_bitmaps(KokkosEngine& engine, const ColumnRange& range, Visit visit) {
  map(engine, Grid(over(range.owners.size()), range.columns), BitmapWorker<Visit>{range, visit});
}

template <class Open, class Visit>
struct TailWorker {
  ColumnRange range;
  Index turns;
  Open open;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index group, Index worker) const {
    const Tail tail(range, group);
    const Index base = open(range, group, tail.rows());
    const Index thread = worker & (warp_size - 1);
    const Index first = (worker - thread) * turns + thread;
    const Index end = lesser(first + turns * warp_size, range.columns);
    // Loading the last row before `base` is looked at lets the two loads overlap.
    const Index last_size =
        tail.rows().begin < tail.rows().end ? range.size_of(tail.rows().end - 1) : 0;
    SERRATE_NO_UNROLL
    for (Index column = first; column < end && base != none; column += warp_size) {
      const Index reach = range.first_column + column;
      std::uint64_t word = last_size > reach ? 1 : 0;
      Index ahead = base + clamp(last_size, range.first_column, reach) - range.first_column;
      SERRATE_NO_UNROLL
      for (Index row = tail.rows().end - 2; row >= tail.rows().begin; --row) {
        word = 2 * word + (range.size_of(row) > reach ? 1 : 0);
        ahead += range.size_in(row, {0, column});
      }
      visit(range, tail.column_at(range, column, word, ahead));
    }
  }
};

template <class Open, class Visit>
void visit_tails(KokkosEngine& engine, const ColumnRange& range, Open open, Visit visit) {
  const Index groups = range.groups.size() - 1;
  const bool is_forced = range.columns >= engine.tuning().tile_limit;
  const bool is_sparse = range.columns >= wide_range_columns && range.starts.size() <= 2 * groups;
  const Index turns = is_forced || is_sparse ? wide_range_turns : 1;
  const Index workers =
      turns == 1 ? range.columns : divide_up(range.columns, turns * warp_size) * warp_size;
  map(engine, Grid(over(groups), workers), TailWorker<Open, Visit>{range, turns, open, visit});
}

}  // namespace serrate::detail
