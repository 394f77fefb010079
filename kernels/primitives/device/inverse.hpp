// invert(engine, inverse, index, origin) -> bool
//     Stores the inverse of `index`, and says whether it was a permutation of the integers from
//     `origin[0]` on. There are from 1 to 2^32 - 1 items. Blocks.
//
// Scattered stores would each take a transaction. So the items first go to buckets of neighbouring
// places, a run of one bucket at a time, and a crew then puts each bucket in order. A permutation
// fills every bucket exactly, so the buckets lie in `inverse` itself.
//
// The items of a stray tile, as of the longest rows of a skewed table, share no buckets, and would
// each take an atomic and a store. If there are many, they go straight to their places in scratch.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/device/crew.hpp>
#include <serrate/kernels/primitives/device/map.hpp>

namespace serrate::detail {

/// A bucket of this many places fills 32 kB of a crew's storage.
inline constexpr int most_bucket_bits = 13;

/// A tile whose runs are shorter than this on average counts its items for each bucket instead.
inline constexpr int least_mean_run = 16;

/// One tile in so many may be stray and yet be dealt. That is cheaper than clearing the scratch.
inline constexpr Index tiles_per_dealt_stray = 32;

struct Inversion {
  Word refused;  ///< Set by dealing if the items are no permutation.
  Word lacking;  ///< The same, by settling.
  Word strays;   ///< Tiles, the dealt ones included.
};

struct Buckets {
  Window<Index> entries;  ///< Each an item's number plus 1, above its place in the bucket.
  int bits;
  Word* taken;  ///< For each bucket.
  Inversion* state;
  Word dealt_strays;
  Word* stray_tiles;  ///< Those that were not dealt.

  [[nodiscard]] SERRATE_FUNCTION Index begin(Index bucket) const { return bucket << bits; }
  [[nodiscard]] SERRATE_FUNCTION Index size(Index bucket) const {
    return clamp(entries.size() - begin(bucket), 0, Index{1} << bits);
  }
  SERRATE_FUNCTION void refuse() const { racing_store(&state->refused, 1); }
};

struct DealTile {
  static constexpr Word nowhere = ~Word{0};
  static constexpr Word far = 2 * tile_items;  ///< More than any count of runs.

  /// By item, with a slot of padding after each lane's.
  struct Storage {
    Word places[tile_items + team_threads + 1];
    Word slots[tile_items + team_threads];  ///< For the first of a run: where the run goes.
    std::uint16_t heads[tile_items + team_threads];
    bool is_left;
  };

  Buckets buckets;
  Window<const Index> index;
  const Index* origin;

  SERRATE_FUNCTION static int cell(unsigned k) { return static_cast<int>(k + k / thread_items); }

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index tile) const {
    const Index first = tile * tile_items;
    const auto size = static_cast<int>(lesser(index.size() - first, tile_items));
    const auto opens_run = [&](int k) {
      return k == 0 || k >= size ||
             (storage.places[cell(k)] ^ storage.places[cell(k - 1)]) >> buckets.bits != 0;
    };
    crew.step([&](int lane) { find_places(storage, first, size, lane); });
    PerLane<Word> latest;
    PerLane<Word> openings;
    PerLane<Word> runs;
    crew.step([&](int lane) {
      openings[lane] = 0;
      SERRATE_UNROLL
      for (int k = 0; k <= thread_items; ++k) {
        openings[lane] |= Word{opens_run(lane * thread_items + k)} << k;
      }
      const Word own = openings[lane] & low_bits(thread_items);
      latest[lane] = own == 0 ? 0 : lane * thread_items + 31 - leading_zeros(own);
      runs[lane] = count_bits(own) + (far_from_first(storage, size, lane) ? far : 0);
    });
    const Word all_runs = crew.scan(WordSum{}, runs);
    if (all_runs < far && all_runs > tile_items / least_mean_run) {
      return deal_by_counts(crew, storage, first, size);
    }
    if (all_runs % far > tile_items / 2 && size == tile_items && leave(crew, storage, tile)) return;
    crew.scan(WordMaximum{}, latest);
    crew.step([&](int lane) { claim(storage, size, lane, openings[lane], latest[lane]); });
    crew.step([&](int lane) {
      for_lane_items(lane, size, [&](int k) {
        const int head = storage.heads[cell(k)];
        const Word slot = storage.slots[cell(head)];
        if (slot != nowhere)
          buckets.entries.store(Index{slot} + k - head, entry(storage, first, k));
      });
    });
  }

  /// Counts a stray tile, and says whether it is left for `ScatterStray`.
  template <class Crew>
  SERRATE_FUNCTION bool leave(const Crew& crew, Storage& storage, Index tile) const {
    crew.step([&](int lane) {
      if (lane != 0) return;
      const Word turn = take(&buckets.state->strays, 1);
      storage.is_left = turn >= buckets.dealt_strays;
      if (storage.is_left) buckets.stray_tiles[turn - buckets.dealt_strays] = tile;
    });
    return storage.is_left;
  }

  [[nodiscard]] SERRATE_FUNCTION Index entry(const Storage& storage, Index first, int k) const {
    return (first + k + 1) << most_bucket_bits | (storage.places[cell(k)] & low_bits(buckets.bits));
  }

  /// Numbers the `tile_items` buckets around that of the tile's first item.
  [[nodiscard]] SERRATE_FUNCTION Word neighbour(const Storage& storage, int k) const {
    return (storage.places[cell(k)] >> buckets.bits) - first_neighbour(storage);
  }

  [[nodiscard]] SERRATE_FUNCTION Word first_neighbour(const Storage& storage) const {
    return (storage.places[0] >> buckets.bits) - tile_items / 2;
  }

  [[nodiscard]] SERRATE_FUNCTION bool far_from_first(const Storage& storage, int size,
                                                     int lane) const {
    bool found = false;
    for_lane_items(lane, size,
                   [&](int k) { found = found | (neighbour(storage, k) >= tile_items); });
    return found;
  }

  /// For many small tables, whose items alternate between a few buckets: `slots` counts the items
  /// of each bucket and then says where they go, and `heads` has their turns.
  template <class Crew>
  SERRATE_FUNCTION void deal_by_counts(const Crew& crew, Storage& storage, Index first,
                                       int size) const {
    crew.step([&](int lane) {
      for (int k = lane; k < tile_items; k += team_threads) storage.slots[k] = 0;
    });
    crew.step([&](int lane) {
      for_lane_items(lane, size, [&](int k) {
        storage.heads[k] =
            static_cast<std::uint16_t>(take(storage.slots + neighbour(storage, k), 1));
      });
    });
    crew.step([&](int lane) {
      for (int k = lane; k < tile_items; k += team_threads) {
        const Word count = storage.slots[k];
        if (count == 0) continue;
        const Word bucket = first_neighbour(storage) + k;
        storage.slots[k] = slot_of(bucket, take(buckets.taken + bucket, count), count);
      }
    });
    crew.step([&](int lane) {
      for_lane_items(lane, size, [&](int k) {
        const Word slot = storage.slots[neighbour(storage, k)];
        if (slot == nowhere) return;
        buckets.entries.store(Index{slot} + storage.heads[k], entry(storage, first, k));
      });
    });
  }

  /// Where `count` items go that follow `start` others in a bucket.
  [[nodiscard]] SERRATE_FUNCTION Word slot_of(Word bucket, Word start, Word count) const {
    if (Index{start} + count <= buckets.size(bucket)) {
      return static_cast<Word>(buckets.begin(bucket) + start);
    }
    buckets.refuse();
    return nowhere;
  }

  SERRATE_FUNCTION void find_places(Storage& storage, Index first, int size, int lane) const {
    const Index least = load(origin);
    bool fits = true;
    for_lane_items(lane, size, [&](int k) {
      const Index position = index[first + k];
      const Index place = wrapping_subtract(position, least);
      const bool is_inside = (position >= least) & is_below(place, index.size());
      fits = fits & is_inside;
      storage.places[cell(k)] = is_inside ? static_cast<Word>(place) : 0;
    });
    if (!fits) buckets.refuse();
  }

  /// The last item of each run takes room for all of it.
  SERRATE_FUNCTION void claim(Storage& storage, int size, int lane, Word openings,
                              Word head) const {
    Word heads[thread_items];
    Word starts[thread_items];
    const auto closes_run = [&](int k) {
      return (openings >> (k + 1) & 1U) != 0 && lane * thread_items + k < size;
    };
    const auto bucket_of = [&](int own) { return storage.places[cell(own)] >> buckets.bits; };
    SERRATE_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      const Word own = lane * thread_items + k;
      if ((openings >> k & 1U) != 0) head = own;
      heads[k] = head;
      storage.heads[cell(own)] = static_cast<std::uint16_t>(head);
      starts[k] = closes_run(k) ? take(buckets.taken + bucket_of(own), own + 1 - head) : 0;
    }
    SERRATE_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      if (!closes_run(k)) continue;
      const int own = lane * thread_items + k;
      storage.slots[cell(heads[k])] = slot_of(bucket_of(own), starts[k], own + 1 - heads[k]);
    }
  }

  SERRATE_FUNCTION static Word take(Word* taken, Word count) {
#ifdef __CUDA_ARCH__
    return atomicAdd(taken, count);  // Kokkos' would keep the next from being issued.
#else
    return Kokkos::atomic_fetch_add(taken, count);
#endif
  }
};

/// Stores the number of each item of the stray tiles, plus 1, at its place. Dealing has seen that
/// the places exist.
struct ScatterStray {
  const Word* tiles;
  Window<const Index> index;
  const Index* origin;
  Word* numbers;

  SERRATE_FUNCTION void operator()(Index worker) const {
    const Index tile = load(tiles + worker / team_threads);
    const Index first = tile * tile_items + worker % team_threads;
    Index places[thread_items];
    SERRATE_UNROLL
    for (Index k = 0; k < thread_items; ++k) {
      places[k] = wrapping_subtract(index[first + k * team_threads], load(origin));
    }
    SERRATE_UNROLL
    for (Index k = 0; k < thread_items; ++k) {
      racing_store(numbers + places[k], static_cast<Word>(first + k * team_threads + 1));
    }
  }
};

struct SettleBucket {
  struct Storage {
    Word numbers[1 << most_bucket_bits];
  };

  Buckets buckets;
  const Word* scattered;  ///< By place, with 0 for those that were dealt; or null.

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index bucket) const {
    const bool is_early = scattered == nullptr && buckets.state->strays > buckets.dealt_strays;
    if (buckets.state->refused != 0 || is_early) return;
    Index* const own = buckets.entries.data() + buckets.begin(bucket);
    const auto size = static_cast<int>(buckets.size(bucket));
    const auto dealt = static_cast<int>(load(buckets.taken + bucket));
    crew.step([&](int lane) {
      if (scattered == nullptr) {
        for (int k = lane; k < size; k += team_threads) storage.numbers[k] = 0;
      } else {
        const Word* const found = scattered + buckets.begin(bucket);
        for_lane_items(lane, size, [&](int k) { storage.numbers[k] = load(found + k); });
      }
    });
    crew.step([&](int lane) {
      for_lane_items(lane, dealt, [&](int k) {
        const Index entry = own[k];
        contested_store(storage.numbers + (entry & low_bits(most_bucket_bits)),
                        static_cast<Word>(entry >> most_bucket_bits));
      });
    });
    crew.step([&](int lane) {
      bool is_full = true;
      for_lane_items(lane, size, [&](int k) {
        is_full = is_full & (storage.numbers[k] != 0);
        own[k] = Index{storage.numbers[k]} - 1;
      });
      if (!is_full) racing_store(&buckets.state->lacking, 1);
    });
  }
};

struct Zero {
  SERRATE_FUNCTION int operator()(Index /*i*/) const { return 0; }
};

inline bool invert(DeviceEngine& engine, Window<Index> inverse, Window<const Index> index,
                   const Index* origin) {
  const ScratchScope scope(engine);
  const int bits =
      std::bit_width(static_cast<Word>(crew_tile_size(engine, 1 << most_bucket_bits))) - 1;
  const Index count = divide_up(index.size(), Index{1} << bits);
  const Index tiles = divide_up(index.size(), tile_items);
  const Out<Word> words = engine.scratch<Word>(count + sizeof(Inversion) / sizeof(Word));
  tabulate(engine, words, words.size(), Zero{});
  const Out<Inversion> state = words.from(count).as<Inversion>();
  const Buckets buckets{inverse,
                        bits,
                        words.data(),
                        state.data(),
                        static_cast<Word>(tiles / tiles_per_dealt_stray),
                        engine.scratch<Word>(tiles).data()};
  launch_crews(engine, "deal", tiles, DealTile{buckets, index, origin});
  launch_crews(engine, "settle", count, SettleBucket{buckets, nullptr});
  const Inversion found = engine.read(state, 0);
  if (found.refused != 0 || found.lacking != 0) return false;
  if (found.strays <= buckets.dealt_strays) return true;

  const Out<Word> numbers = engine.scratch<Word>(index.size());
  tabulate(engine, numbers, numbers.size(), Zero{});
  launch_workers(engine, "scatter", Index{found.strays - buckets.dealt_strays} * team_threads,
                 ScatterStray{buckets.stray_tiles, index, origin, numbers.data()});
  launch_crews(engine, "settle", count, SettleBucket{buckets, numbers.data()});
  return engine.read(state, 0).lacking == 0;
}

}  // namespace serrate::detail
