// The segmented sort on a Kokkos space. Once the short lists are done, a block sorts each chunk of
// a longer list in shared memory, and rounds of merging join the chunks.
#include <serrate/kernels/primitives/segmented_sort.hpp>

#include <serrate/kernels/primitives/kokkos/sort_short.hpp>
#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/segmented_sort.hpp>
#endif

namespace serrate::detail {
namespace {

/// A step that runs `body(k)` for each `k` below `count`.
template <class Block, class Body>
SERRATE_FUNCTION void step_over(const Block& block, int count, const Body& body) {
  block.step([&](int thread) {
    for (int k = thread; k < count; k += block_threads) body(k);
  });
}

/// The rounds of merging that sorted runs of `run` items need to become one of `size`.
SERRATE_FUNCTION int rounds_from(Index run, Index size) {
  int rounds = 0;
  for (; run < size; run *= 2) ++rounds;
  return rounds;
}

/// The place of `keys[own]` when the sorted runs before and from `middle` on are merged. `step` is
/// a power of two above half of either's length.
template <class Key>
SERRATE_FUNCTION int merged_place(const Key* keys, int middle, int size, int own, int step) {
  const bool left = own < middle;
  const Key* const others = left ? keys + middle : keys;
  const int length = left ? size - middle : middle;
  const Key key = keys[own];
  if (left && key == 0) return own;
  const Key greatest = left ? static_cast<Key>(key - 1) : key;
  int preceding = 0;
  for (; step > 0; step /= 2) {
    if (preceding + step <= length && others[preceding + step - 1] <= greatest) preceding += step;
  }
  return preceding + (left ? own : own - middle);
}

template <class Bits>
struct SortChunk {
  struct Storage {
    Bits keys[2][sort_chunk];
    std::uint16_t ranks[2][sort_chunk];
  };

  const Bits* items;
  SortKeys<Bits> key_of;
  SortBuffers<Bits> buffers;
  const Chunk* queue;
  Index chunk;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Chunk own = queue[tile];
    const Bits* const source = items + own.begin + own.first;
    const auto size = static_cast<int>(lesser(chunk, own.size - own.first));
    block.step([&](int thread) {
      for_thread_items(thread, size, [&](int k) { storage.keys[1][k] = key_of(load(source + k)); });
    });
    step_over(block, size, [&](int k) {
      const int base = k / sort_run * sort_run;
      const int place =
          base + count_preceding(storage.keys[1] + base, lesser(size - base, sort_run), k - base);
      storage.keys[0][place] = storage.keys[1][k];
      storage.ranks[0][place] = static_cast<std::uint16_t>(k);
    });
    int from = 0;
    for (int sorted = sort_run; sorted < size; sorted *= 2, from = 1 - from) {
      step_over(block, size, [&](int k) {
        const int base = k & -(2 * sorted);
        const int length = lesser(size - base, 2 * sorted);
        const int place = base + merged_place(storage.keys[from] + base, lesser(length, sorted),
                                              length, k - base, sorted);
        storage.keys[1 - from][place] = storage.keys[from][k];
        storage.ranks[1 - from][place] = storage.ranks[from][k];
      });
    }
    const int rounds = rounds_from(chunk, own.size);
    block.step([&](int thread) {
      for_thread_items(thread, size, [&](int k) {
        const int rank = storage.ranks[from][k];
        buffers.store(rounds, own.begin + own.first + k, load(source + rank), own.first + rank);
      });
    });
  }
};

/// Makes one chunk of the merge of two runs.
template <class Bits>
struct MergeChunk {
  struct Storage {
    Index cuts[2];
    Bits keys[sort_chunk];
  };

  SortKeys<Bits> key_of;
  SortBuffers<Bits> buffers;
  const Chunk* queue;
  Index chunk;
  Index run_size;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Chunk own = queue[tile];
    const int rounds = rounds_from(run_size, own.size);
    if (rounds == 0) return;
    const Index skipped = own.first & (2 * run_size - 1);
    const Index left = own.begin + own.first - skipped;
    const Index end = lesser(left + 2 * run_size, own.begin + own.size);
    const Index right = lesser(left + run_size, end);
    const auto size = static_cast<int>(lesser(chunk, own.size - own.first));
    const Bits* const items = buffers.items_in(rounds % 2);
    const Index* const ranks = buffers.ranks_in(rounds % 2);

    // How many items of the left run come before the chunk, and before its end.
    step_over(block, 2, [&](int side) {
      const Index merged = skipped + Index{side} * size;
      const Index least = greater(merged - (end - right), 0);
      storage.cuts[side] = least + first_where(lesser(merged, right - left) - least, [&](Index k) {
                             return key_of(load(items + left + least + k)) >
                                    key_of(load(items + right + merged - 1 - least - k));
                           });
    });
    // The runs are sorted unless the caller changes the items meanwhile.
    const Index from_left = left + storage.cuts[0];
    const Index from_right = right + skipped - storage.cuts[0];
    if (!is_below(storage.cuts[1] - storage.cuts[0], size + 1)) return;
    const auto middle = static_cast<int>(storage.cuts[1] - storage.cuts[0]);
    const auto position_of = [&](int k) {
      return k < middle ? from_left + k : from_right + k - middle;
    };
    block.step([&](int thread) {
      for_thread_items(thread, size,
                       [&](int k) { storage.keys[k] = key_of(load(items + position_of(k))); });
    });
    step_over(block, size, [&](int k) {
      const Bits item = load(items + position_of(k));
      const Index rank = ranks == nullptr ? 0 : load(ranks + position_of(k));
      const int place = merged_place(storage.keys, middle, size, k, sort_chunk);
      buffers.store(rounds - 1, own.begin + own.first + place, item, rank);
    });
  }
};

/// Requires a list.
template <class Bits>
void sort_short_lists(KokkosEngine& engine, const SortInput<Bits>& input, ShortSort<Bits> sort) {
  const ScratchScope scope(engine);
  launch_workers(engine, "tally", 1, EmptyTally{sort.tally});
#ifdef SERRATE_CUDA_FORMS
  const auto launch = [&](auto* results) {
    using Result = std::remove_pointer_t<decltype(results)>;
    launch_blocks(engine, "sort_short", divide_up(input.lists, block_threads),
                  SortShortWarp<Bits, Result>{sort, input, results});
  };
  if (engine.is_tuned()) {
    Index* const ranks = sort.buffers.ranks[0];
    return ranks != nullptr ? launch(ranks) : launch(sort.buffers.items[0]);
  }
#endif
  In<Index> offsets = input.offsets;
  if (engine.read(offsets, input.lists) > input.items.size()) {
    const Out<Index> capped = engine.scratch<Index>(input.lists + 1);
    map(engine, over(capped.size()), CapOffset{offsets, input.items.size()}, capped);
    offsets = capped;
  }
  map(engine, over(input.lists), CheckOrder<Bits>{sort, offsets});
  const Out<Bits> keys = engine.scratch<Bits>(sort.items.size());
  map(engine, over(sort.items), KeyOfItem<Bits>{input.keys}, keys);
  for_each_item(engine, items_of(offsets, input.lists, input.items.size()),
                SortShortItem<Bits>{sort, keys.data(), offsets.data()});
}

/// `buffers` arrives with its output alone, which has `extent` slots.
template <class Bits>
void sort_lists(KokkosEngine& engine, SortBuffers<Bits> buffers, Index extent,
                const SortInput<Bits>& input) {
  if (input.lists == 0) return;
  const ScratchScope scope(engine);
  const In<Bits> items(input.items.data(), lesser(input.items.size(), extent), engine.fault());
  const bool forced = engine.tuning().tile_limit < sort_chunk;
  const Index short_limit = forced ? 4 : counting_sort_limit;
  const Index chunk = forced ? 2 * sort_run : sort_chunk;
  const Out<Chunk> queue = engine.scratch<Chunk>(items.size() / short_limit + 1);
  const Out<Tally> tallies = engine.scratch<Tally>(1);
  sort_short_lists(engine, input,
                   ShortSort<Bits>{items, buffers, queue, tallies.data(), short_limit, chunk});
  const Tally tally = engine.read<Tally>(tallies, 0);
  if (tally.disordered != 0 || tally.single + tally.merged > queue.size()) {
    return engine.fault().raise();
  }

  const auto sort_chunks = [&](const Chunk* chunks, Index count) {
    launch_tiles(engine, "sort", count,
                 SortChunk<Bits>{items.data(), input.keys, buffers, chunks, chunk});
  };
  if (tally.single > 0) sort_chunks(queue.data(), tally.single);
  if (tally.merged == 0) return;
  buffers.items[1] = engine.scratch<Bits>(items.size()).data();
  if (buffers.ranks[0] != nullptr) {
    buffers.items[0] = engine.scratch<Bits>(items.size()).data();
    buffers.ranks[1] = engine.scratch<Index>(items.size()).data();
  }
  const Chunk* const merged = queue.data() + queue.size() - tally.merged;
  sort_chunks(merged, tally.merged);
  for (Index run = chunk; run < tally.longest; run *= 2) {
    launch_tiles(engine, "merge", tally.merged,
                 MergeChunk<Bits>{input.keys, buffers, merged, chunk, run});
  }
}

}  // namespace

template <class Bits>
void sort_bits(KokkosEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input) {
  sort_lists<Bits>(engine, {{sorted.data(), nullptr}, {nullptr, nullptr}}, sorted.size(), input);
}

template <class Bits>
void argsort_bits(KokkosEngine& engine, Out<Index> ranks, const SortInput<Bits>& input) {
  sort_lists<Bits>(engine, {{nullptr, nullptr}, {ranks.data(), nullptr}}, ranks.size(), input);
}

SERRATE_COMPILE_SORTS(KokkosEngine)

}  // namespace serrate::detail
