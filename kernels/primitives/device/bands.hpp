// mark_bundles(engine, words, band)
//     Stores the words of a band that has all but those and their counts.
// visit_tails(engine, band, open(band, group, tail_rows) -> Index, visit(band, Stack))
//     Visits every slot of the band once, with its tail, even an empty one. `open` gives the base
//     of `Stack::ahead`, or `none` to pass the group over.
// visit_bundles(engine, band, visit(band, Stack))
// store_bundles(engine, out, band, SlotHeads)
//     `store_positions` for the stacks of the bundles.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/band.hpp>
#include <serrate/kernels/primitives/device/crew.hpp>

namespace serrate::detail {

/// A crew takes some patches, each a bundle by a strip of columns, and a lane one stack of them.
class Patches {
 public:
  static constexpr int widest = 64;
  static constexpr int most = 32;  ///< For a crew.

  struct Patch {
    Index bundle;
    Range strip;  ///< Empty if there is no such patch.
  };

  explicit Patches(const Band& band)
      : columns_(band.columns),
        strips_(divide_up(band.columns, widest)),
        count_(strips_ * band.owners.size()),
        width_(static_cast<int>(divide_up(band.columns, strips_))),
        each_(lesser(team_threads / width_, most)) {}

  [[nodiscard]] Index tiles() const { return divide_up(count_, each_); }
  [[nodiscard]] SERRATE_FUNCTION int width() const { return width_; }
  [[nodiscard]] SERRATE_FUNCTION int each() const { return each_; }

  [[nodiscard]] SERRATE_FUNCTION Patch at(Index tile, int k) const {
    const Index number = tile * each_ + k;
    if (k >= each_ || number >= count_) return {};
    const Index bundle = strips_ == 1 ? number : number / strips_;
    const Index first = (number - bundle * strips_) * width_;
    return {bundle, {first, lesser(first + width_, columns_)}};
  }

 private:
  Index columns_;
  Index strips_;
  Index count_;
  int width_;
  int each_;
};

/// Keeps each row's size within a strip as a byte, so that a lane compares four at once.
struct MarkTile {
  struct Storage {
    alignas(quad_bytes) Byte sizes[Patches::most * bundle_rows];
    Range strips[Patches::most];
    Index first_rows[Patches::most];
  };

  Band band;
  Patches patches;
  Window<std::uint64_t> words;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    crew.step([&](int lane) {
      if (lane >= patches.each()) return;
      const Patches::Patch patch = patches.at(tile, lane);
      storage.strips[lane] = patch.strip;
      storage.first_rows[lane] = band.first_row_of(patch.bundle);
    });
    crew.step([&](int lane) {
      for_lane_items(lane, patches.each() * int{bundle_rows}, [&](unsigned k) {
        const Index row = storage.first_rows[k / bundle_rows] + k % bundle_rows;
        storage.sizes[k] = static_cast<Byte>(band.size_in(row, storage.strips[k / bundle_rows]));
      });
    });
    crew.step([&](int lane) {
      // Neighbouring lanes take neighbouring bundles, whose words are neighbours.
      const int own = lane % patches.each();
      const int rank = lane / patches.each();
      const Patches::Patch patch = patches.at(tile, own);
      if (patch.strip.begin + rank >= patch.strip.end) return;
      const Byte* const sizes = storage.sizes + own * bundle_rows;
      const std::uint64_t word =
          std::uint64_t{above(sizes + bundle_rows / 2, rank)} << 32U | above(sizes, rank);
      words.store(band.word_of(patch.bundle, patch.strip.begin + rank), word);
    });
  }

  /// Which of 32 sizes exceed `rank`.
  SERRATE_FUNCTION static Word above(const Byte* sizes, int rank) {
    const Word shortfall = (127 - rank) * Word{0x01010101};
    Word bits = 0;
    SERRATE_UNROLL
    for (int at = 0; at < 32; at += quad_bytes) {
      const Quad quad = load_as<Quad>(sizes + at);
      SERRATE_UNROLL
      for (const Word word : quad.words) {
        bits = bits_from(bits, pack_highest((word + shortfall) & 0x80808080U), 4);
      }
    }
    return bits;
  }
};

inline void mark_bundles(DeviceEngine& engine, Window<std::uint64_t> words, const Band& band) {
  const Patches patches(band);
  launch_crews(engine, "mark", patches.tiles(), MarkTile{band, patches, words});
}

/// Each lane finds where one stack goes. Each warp then stores its stacks, a row for each lane.
struct StoreTile {
  struct alignas(quad_bytes) Task {
    Word rows[2];
    Index* to;
    const Index* starts;
    Index column;
  };

  struct Storage {
    Task tasks[team_threads];
  };

  Band band;
  Patches patches;
  Out<Index> out;
  SlotHeads slots;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    crew.step([&](int lane) { storage.tasks[lane] = task_of(tile, lane); });
    crew.step([&](int lane) {
      constexpr int warps = team_threads / warp_lanes;
      constexpr int batch = 4;
      const Task* const tasks = storage.tasks + lane / warp_lanes * batch;
      SERRATE_NO_UNROLL
      for (int first = 0; first < team_threads; first += warps * batch) {
        Task own[batch];
        Word any = 0;
        SERRATE_UNROLL
        for (int k = 0; k < batch; ++k) {
          own[k] = tasks[first + k];
          any |= own[k].rows[0] | own[k].rows[1];
        }
        if (any == 0) continue;
        SERRATE_UNROLL
        for (const Task& task : own) store(task, lane % warp_lanes);
      }
    });
  }

  [[nodiscard]] SERRATE_FUNCTION Task task_of(Index tile, int lane) const {
    const Patches::Patch patch = patches.at(tile, lane % patches.each());
    const Index column = patch.strip.begin + lane / patches.each();
    if (column >= patch.strip.end) return {{0, 0}, nullptr, band.starts.data(), 0};
    const Stack stack = band.stack_of(patch.bundle, column);
    const Window<Index> place = slots.place(out, stack);
    const std::uint64_t rows = place.size() == 0 ? 0 : stack.rows;
    return {{static_cast<Word>(rows), static_cast<Word>(rows >> 32U)},
            place.data(),
            band.starts.data() + stack.first_row,
            stack.column};
  }

  SERRATE_FUNCTION static void store(const Task& task, int row) {
    SERRATE_UNROLL
    for (int half = 0; half < 2; ++half) {
      const Index position = wrapping_add(load(task.starts + half * warp_lanes + row), task.column);
      const int place =
          half * count_word_bits(task.rows[0]) + count_word_bits(task.rows[half] & low_bits(row));
      if ((task.rows[half] >> row & 1U) != 0) task.to[place] = position;
    }
  }
};

inline void store_bundles(DeviceEngine& engine, Out<Index> out, const Band& band, SlotHeads slots) {
  const Patches patches(band);
  launch_crews(engine, "stacks", patches.tiles(), StoreTile{band, patches, out, slots});
}

template <class Visit>
struct BundleWorker {
  Band band;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index /*cell*/, Index bundle, Index column) const {
    visit(band, band.stack_of(bundle, column));
  }
};

template <class Visit>
void visit_bundles(DeviceEngine& engine, const Band& band, Visit visit) {
  grid_map(engine, band.owners.size() * band.columns, band.columns,
           BundleWorker<Visit>{band, visit});
}

/// In a band of so many columns and few rows, a thread finds its group's tail once for several.
inline constexpr Index wide_band_columns = 1024;
inline constexpr Index wide_band_turns = 8;

template <class Open, class Visit>
struct TailWorker {
  Band band;
  Index turns;
  Open open;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index /*cell*/, Index group, Index worker) const {
    const Tail tail(band, group);
    const Index base = open(band, group, tail.rows());
    const Index lane = worker & (warp_lanes - 1);
    const Index first = (worker - lane) * turns + lane;
    const Index end = lesser(first + turns * warp_lanes, band.columns);
    // Loading the last row before `base` is looked at lets the two loads overlap.
    const Index last_size =
        tail.rows().begin < tail.rows().end ? band.size_of(tail.rows().end - 1) : 0;
    SERRATE_NO_UNROLL
    for (Index column = first; column < end && base != none; column += warp_lanes) {
      const Index reach = band.first_column + column;
      std::uint64_t word = last_size > reach ? 1 : 0;
      Index ahead = base + clamp(last_size, band.first_column, reach) - band.first_column;
      SERRATE_NO_UNROLL
      for (Index row = tail.rows().end - 2; row >= tail.rows().begin; --row) {
        word = 2 * word + (band.size_of(row) > reach ? 1 : 0);
        ahead += band.size_in(row, {0, column});
      }
      visit(band, tail.stack(band, column, word, ahead));
    }
  }
};

template <class Open, class Visit>
void visit_tails(DeviceEngine& engine, const Band& band, Open open, Visit visit) {
  const Index groups = band.groups.size() - 1;
  const bool is_forced = band.columns >= engine.tuning().tile_limit;
  const bool is_sparse = band.columns >= wide_band_columns && band.starts.size() <= 2 * groups;
  const Index turns = is_forced || is_sparse ? wide_band_turns : 1;
  const Index workers =
      turns == 1 ? band.columns : divide_up(band.columns, turns * warp_lanes) * warp_lanes;
  grid_map(engine, groups * workers, workers, TailWorker<Open, Visit>{band, turns, open, visit});
}

}  // namespace serrate::detail
