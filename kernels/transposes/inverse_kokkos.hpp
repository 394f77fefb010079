// `invert` of inverse_host.hpp, on a Kokkos space.
//
// Scattered stores would each take a transaction. So the items first go to buckets of neighbouring
// places, a run of one bucket at a time, and a block then puts each bucket in order. A permutation
// fills every bucket exactly, so the buckets lie in `inverse` itself.
//
// The items of a stray tile, as of the longest rows of a skewed table, share no buckets, and would
// each take an atomic and a store. If there are many, they go straight to their places in scratch.
#pragma once

#include <bit>
#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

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
  SERRATE_FUNCTION void refuse() const { relaxed_store(&state->refused, 1); }
};

struct DealTile {
  static constexpr Word nowhere = ~Word{0};
  static constexpr Word far = 2 * tile_items;  ///< More than any count of runs.

  /// By item, with a slot of padding after each thread's.
  struct Storage {
    Word places[tile_items + block_threads + 1];
    Word slots[tile_items + block_threads];  ///< For the first of a run: where the run goes.
    std::uint16_t heads[tile_items + block_threads];
    bool is_left;
  };

  Buckets buckets;
  Window<const Index> index;
  const Index* origin;

  SERRATE_FUNCTION static int cell(unsigned k) { return static_cast<int>(k + k / thread_items); }

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Index first = tile * tile_items;
    const auto size = static_cast<int>(lesser(index.size() - first, tile_items));
    const auto opens_run = [&](int k) {
      return k == 0 || k >= size ||
             (storage.places[cell(k)] ^ storage.places[cell(k - 1)]) >> buckets.bits != 0;
    };
    block.step([&](int thread) { find_places(storage, first, size, thread); });
    PerThread<Word> latest;
    PerThread<Word> openings;
    PerThread<Word> runs;
    block.step([&](int thread) {
      openings[thread] = 0;
      SERRATE_UNROLL
      for (int k = 0; k <= thread_items; ++k) {
        openings[thread] |= Word{opens_run(thread * thread_items + k)} << k;
      }
      const Word own = openings[thread] & low_bits(thread_items);
      latest[thread] = own == 0 ? 0 : thread * thread_items + highest_bit(own);
      runs[thread] = count_bits(own) + (far_from_first(storage, size, thread) ? far : 0);
    });
    const Word all_runs = block.scan(AddFew<Word>{}, runs);
    if (all_runs < far && all_runs > tile_items / least_mean_run) {
      return deal_by_counts(block, storage, first, size);
    }
    if (all_runs % far > tile_items / 2 && size == tile_items && leave(block, storage, tile)) {
      return;
    }
    block.step([](int /*thread*/) {});  // Between two scans.
    block.scan(Greatest<Word>{}, latest);
    block.step([&](int thread) { claim(storage, size, thread, openings[thread], latest[thread]); });
    block.step([&](int thread) {
      for_thread_items(thread, size, [&](int k) {
        const int head = storage.heads[cell(k)];
        const Word slot = storage.slots[cell(head)];
        if (slot != nowhere) {
          buckets.entries.store(Index{slot} + k - head, entry(storage, first, k));
        }
      });
    });
  }

  /// Counts a stray tile, and says whether it is left for `ScatterStray`.
  template <class Block>
  SERRATE_FUNCTION bool leave(const Block& block, Storage& storage, Index tile) const {
    block.step([&](int thread) {
      if (thread != 0) return;
      const Word turn = relaxed_add(&buckets.state->strays, 1);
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
                                                     int thread) const {
    bool found = false;
    for_thread_items(thread, size,
                     [&](int k) { found = found | (neighbour(storage, k) >= tile_items); });
    return found;
  }

  /// For many small tables, whose items alternate between a few buckets: `slots` counts the items
  /// of each bucket and then says where they go, and `heads` has their turns.
  template <class Block>
  SERRATE_FUNCTION void deal_by_counts(const Block& block, Storage& storage, Index first,
                                       int size) const {
    block.step([&](int thread) {
      for (int k = thread; k < tile_items; k += block_threads) storage.slots[k] = 0;
    });
    block.step([&](int thread) {
      for_thread_items(thread, size, [&](int k) {
        storage.heads[k] =
            static_cast<std::uint16_t>(relaxed_add(storage.slots + neighbour(storage, k), 1));
      });
    });
    block.step([&](int thread) {
      for (int k = thread; k < tile_items; k += block_threads) {
        const Word count = storage.slots[k];
        if (count == 0) continue;
        const Word bucket = first_neighbour(storage) + k;
        storage.slots[k] = slot_of(bucket, relaxed_add(buckets.taken + bucket, count), count);
      }
    });
    block.step([&](int thread) {
      for_thread_items(thread, size, [&](int k) {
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

  SERRATE_FUNCTION void find_places(Storage& storage, Index first, int size, int thread) const {
    const Index least = load(origin);
    bool fits = true;
    for_thread_items(thread, size, [&](int k) {
      const Index position = index[first + k];
      const Index place = wrapping_subtract(position, least);
      const bool is_inside = (position >= least) & is_below(place, index.size());
      fits = fits & is_inside;
      storage.places[cell(k)] = is_inside ? static_cast<Word>(place) : 0;
    });
    if (!fits) buckets.refuse();
  }

  /// The last item of each run takes room for all of it.
  SERRATE_FUNCTION void claim(Storage& storage, int size, int thread, Word openings,
                              Word head) const {
    Word heads[thread_items];
    Word starts[thread_items];
    const auto closes_run = [&](int k) {
      return (openings >> (k + 1) & 1U) != 0 && thread * thread_items + k < size;
    };
    const auto bucket_of = [&](int own) { return storage.places[cell(own)] >> buckets.bits; };
    SERRATE_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      const Word own = thread * thread_items + k;
      if ((openings >> k & 1U) != 0) head = own;
      heads[k] = head;
      storage.heads[cell(own)] = static_cast<std::uint16_t>(head);
      starts[k] = closes_run(k) ? relaxed_add(buckets.taken + bucket_of(own), own + 1 - head) : 0;
    }
    SERRATE_UNROLL
    for (int k = 0; k < thread_items; ++k) {
      if (!closes_run(k)) continue;
      const int own = thread * thread_items + k;
      storage.slots[cell(heads[k])] = slot_of(bucket_of(own), starts[k], own + 1 - heads[k]);
    }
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
    const Index tile = load(tiles + worker / block_threads);
    const Index first = tile * tile_items + worker % block_threads;
    Index places[thread_items];
    SERRATE_UNROLL
    for (Index k = 0; k < thread_items; ++k) {
      places[k] = wrapping_subtract(index[first + k * block_threads], load(origin));
    }
    SERRATE_UNROLL
    for (Index k = 0; k < thread_items; ++k) {
      relaxed_store(numbers + places[k], static_cast<Word>(first + k * block_threads + 1));
    }
  }
};

struct SettleBucket {
  struct Storage {
    Word numbers[1 << most_bucket_bits];
  };

  Buckets buckets;
  const Word* scattered;  ///< By place, with 0 for those that were dealt; or null.

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index bucket) const {
    const bool is_early = scattered == nullptr && buckets.state->strays > buckets.dealt_strays;
    if (buckets.state->refused != 0 || is_early) return;
    Index* const own = buckets.entries.data() + buckets.begin(bucket);
    const auto size = static_cast<int>(buckets.size(bucket));
    const auto dealt = static_cast<int>(load(buckets.taken + bucket));
    block.step([&](int thread) {
      if (scattered == nullptr) {
        for (int k = thread; k < size; k += block_threads) storage.numbers[k] = 0;
      } else {
        const Word* const found = scattered + buckets.begin(bucket);
        for_thread_items(thread, size, [&](int k) { storage.numbers[k] = load(found + k); });
      }
    });
    block.step([&](int thread) {
      for_thread_items(thread, dealt, [&](int k) {
        const Index entry = own[k];
        relaxed_shared_store(storage.numbers + (entry & low_bits(most_bucket_bits)),
                             static_cast<Word>(entry >> most_bucket_bits));
      });
    });
    block.step([&](int thread) {
      bool is_full = true;
      for_thread_items(thread, size, [&](int k) {
        is_full = is_full & (storage.numbers[k] != 0);
        own[k] = Index{storage.numbers[k]} - 1;
      });
      if (!is_full) relaxed_store(&buckets.state->lacking, 1);
    });
  }
};

inline bool invert(KokkosEngine& engine, Window<Index> inverse, Window<const Index> index,
                   const Index* origin) {
  const ScratchScope scope(engine);
  const int bits =
      std::bit_width(static_cast<Word>(tile_size_for(engine, 1 << most_bucket_bits))) - 1;
  const Index count = divide_up(index.size(), Index{1} << bits);
  const Index tiles = divide_up(index.size(), tile_items);
  const Out<Word> words = engine.scratch<Word>(count + sizeof(Inversion) / sizeof(Word));
  map(engine, over(words.size()), Progression{0, 0}, words);
  const Out<Inversion> state = words.from(count).as<Inversion>();
  const Buckets buckets{inverse,
                        bits,
                        words.data(),
                        state.data(),
                        static_cast<Word>(tiles / tiles_per_dealt_stray),
                        engine.scratch<Word>(tiles).data()};
  launch_tiles(engine, "deal", tiles, DealTile{buckets, index, origin});
  launch_tiles(engine, "settle", count, SettleBucket{buckets, nullptr});
  const Inversion found = engine.read(state, 0);
  if (found.refused != 0 || found.lacking != 0) return false;
  if (found.strays <= buckets.dealt_strays) return true;

  const Out<Word> numbers = engine.scratch<Word>(index.size());
  map(engine, over(numbers.size()), Progression{0, 0}, numbers);
  launch_workers(engine, "scatter", Index{found.strays - buckets.dealt_strays} * block_threads,
                 ScatterStray{buckets.stray_tiles, index, origin, numbers.data()});
  launch_tiles(engine, "settle", count, SettleBucket{buckets, numbers.data()});
  return engine.read(state, 0).lacking == 0;
}

}  // namespace serrate::detail
