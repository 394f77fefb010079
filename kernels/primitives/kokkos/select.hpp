// Selects in three launches: one packs the flags into bits, a scan counts them, and one emits.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/primitives/kokkos/block.hpp>
#include <serrate/kernels/primitives/kokkos/map.hpp>

namespace serrate::detail {

/// Counts the flags that `pack_flags` has stored.
Selection count_flags(KokkosEngine& engine, const SelectionScratch& scratch);

template <OffsetType T>
void run_slots(KokkosEngine& engine, const Selection& kept, Out<T> slots, Lists<Index> only);

inline constexpr int select_tile_items = block_threads * select_thread_items;

/// Neighbouring threads take neighbouring items, and then pack their flags eight at a time.
template <class Flags>
struct FlagTile {
  struct Storage {
    alignas(std::uint64_t) Byte flags[select_tile_items];
  };

  SelectionScratch scratch;
  Flags keep;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Index first = tile * select_tile_items;
    const auto present = static_cast<int>(lesser(scratch.size - first, select_tile_items));
    block.step([&](int thread) {
      const auto flag = [&](int k) { storage.flags[k] = static_cast<bool>(keep(first + k)); };
      for_full_tile<select_thread_items>(thread, present, flag);
      for (int k = present + thread; k < select_tile_items; k += block_threads) {
        storage.flags[k] = 0;
      }
    });
    const auto bytes =
        static_cast<int>(lesser(8 * Selection::words_for(present), select_tile_items / 8));
    block.each([&](int thread) {
      for (int byte = thread; byte < bytes; byte += block_threads) {
        reinterpret_cast<Byte*>(scratch.bits)[first / 8 + byte] =
            pack_lowest(load_as<std::uint64_t>(storage.flags + 8 * byte));
      }
    });
  }
};

/// The flags of a vector of bytes.
template <class Flags>
struct FlagVector {
  Index count;
  Flags keep;

  SERRATE_FUNCTION Word operator()(Index vector) const {
    const Index first = vector * vector_bytes;
    const auto loaded = keep.with_bytes_at(first);
    Word bits = 0;
    if (first + vector_bytes <= count) {
      SERRATE_UNROLL
      for (int k = 0; k < vector_bytes; ++k) bits |= loaded(first + k) ? 1U << k : 0;
    } else {
      SERRATE_NO_UNROLL
      for (int k = 0; first + k < count; ++k) bits |= keep(first + k) ? 1U << k : 0;
    }
    return bits;
  }
};

template <class Flags>
void pack_flags(KokkosEngine& engine, const SelectionScratch& scratch, const Flags& keep) {
  if constexpr (Flags::all_bytes) {
    const auto parts =
        Out<std::uint64_t>(scratch.bits, scratch.words(), engine.fault()).as<std::uint16_t>();
    launch_map<wide_thread_items>(engine, parts.size(), FlagVector<Flags>{scratch.size, keep},
                                  outputs_of(parts));
  } else {
    launch_tiles(engine, "flags", scratch.size / select_tile_items + 1,
                 FlagTile<Flags>{scratch, keep});
  }
}

/// Lists the kept items of a tile in its storage, so that every thread then has one to emit.
template <class Emit, class Results>
struct KeptTile {
  struct Storage {
    std::uint16_t cells[select_tile_items];
  };

  Selection kept;
  Emit emit;
  Results outputs;

  template <class Block>
  SERRATE_FUNCTION void run(const Block& block, Storage& storage, Index tile) const {
    const Index first = tile * select_tile_items;
    const Range slots{kept.before(first), kept.before(first + select_tile_items)};
    block.step([&](int thread) {
      const int cell = thread * select_thread_items;
      const Index own = first + cell;
      if (own >= kept.size()) return;
      const auto bits =
          static_cast<Word>(kept.bits(own / Selection::word_bits) >> (own % Selection::word_bits));
      auto place = static_cast<int>(kept[own].before - slots.begin);
      SERRATE_UNROLL
      for (int k = 0; k < select_thread_items; ++k) {
        if (((bits >> k) & 1U) != 0) storage.cells[place++] = cell + k;
      }
    });
    block.each([&](int thread) {
      for_thread_items(thread, static_cast<int>(slots.end - slots.begin), [&](int k) {
        const Index slot = slots.begin + k;
        outputs.store(slot, values_of(result_of(emit, first + storage.cells[k], slot)));
      });
    });
  }
};

template <class Emit, class Results>
void run_kept(KokkosEngine& engine, const Selection& kept, const Emit& emit,
              const Results& outputs) {
  launch_tiles(engine, "kept", divide_up(kept.size(), select_tile_items),
               KeptTile<Emit, Results>{kept, emit, outputs});
}

template <class Flags, class Emit, class Results>
void run_select(KokkosEngine& engine, const SelectionScratch& scratch, const Flags& keep,
                const Emit& emit, const Results& outputs) {
  pack_flags(engine, scratch, keep);
  run_kept(engine, count_flags(engine, scratch), emit, outputs);
}

}  // namespace serrate::detail
