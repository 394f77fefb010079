// What a block needs to select from lists of narrow items: the vectors that hold a tile's items,
// and a flag for each item.
#pragma once

#include <serrate/kernels/primitives/kokkos/list_tiles.hpp>

namespace serrate::detail {

/// The cells of a tile are the positions from the start of the vector that holds its first item.
struct VectorTile {
  Index first = 0;  ///< Its first offset.
  Index base = 0;   ///< The position of cell 0.
  int heads = 0;    ///< How many offsets it has.
  int begin = 0;    ///< The cell of its first item.
  int end = 0;
  bool is_valid = false;  ///< If not, it is empty, and offsets decrease or leave the items.
};

/// A word for each vector of a tile. Its low half has a flag for each item; `spread` fills the
/// other.
template <int vector_items, int thread_vectors>
class TileFlags {
 public:
  static constexpr Word low_half = 0xffffU;

  SERRATE_FUNCTION Word& operator[](int vector) {
    return runs_[vector / thread_vectors].words[vector % thread_vectors];
  }

#ifdef __CUDA_ARCH__
  // Kokkos' atomics would not know that the words are in shared memory.
  SERRATE_FUNCTION void set(int cell) { atomicOr(&word_of(cell), bit_of(cell)); }
  SERRATE_FUNCTION void flip(int cell) { atomicXor(&word_of(cell), bit_of(cell)); }
#else
  SERRATE_FUNCTION void set(int cell) { Kokkos::atomic_or(&word_of(cell), bit_of(cell)); }
  SERRATE_FUNCTION void flip(int cell) { Kokkos::atomic_xor(&word_of(cell), bit_of(cell)); }
#endif

  /// Replaces each word by `change(vector, word, before)`, where `before` combines the
  /// `value(vector, word)` of all earlier vectors. Returns the total.
  template <class Operator, class Block, class Value, class Change>
  SERRATE_FUNCTION Word spread(const Block& block, const Value& value, const Change& change) {
    PerThread<Word> totals;
    block.each([&](int thread) {
      const Run run = runs_[thread];
      totals[thread] = 0;
      SERRATE_UNROLL
      for (int k = 0; k < thread_vectors; ++k) {
        totals[thread] =
            Operator::combine(totals[thread], value(thread * thread_vectors + k, run.words[k]));
      }
    });
    const Word total = block.scan(Operator{}, totals);
    block.step([&](int thread) {
      Run run = runs_[thread];
      Word before = totals[thread];
      SERRATE_UNROLL
      for (int k = 0; k < thread_vectors; ++k) {
        const Word own = value(thread * thread_vectors + k, run.words[k]);
        run.words[k] = change(thread * thread_vectors + k, run.words[k], before);
        before = Operator::combine(before, own);
      }
      runs_[thread] = run;
    });
    return total;
  }

  /// Puts above each vector's flags how many are set before them, and returns their total.
  template <class Block>
  SERRATE_FUNCTION int count(const Block& block) {
    const auto size = [](int /*vector*/, Word word) -> Word { return count_bits(word); };
    const auto note = [](int /*vector*/, Word word, Word before) { return word | before << 16U; };
    return static_cast<int>(spread<AddFew<Word>>(block, size, note));
  }

  /// After `count`.
  SERRATE_FUNCTION int before(int cell) {
    const Word word = word_of(cell);
    return static_cast<int>(word >> 16U) + count_bits(word & (bit_of(cell) - 1));
  }

 private:
  struct alignas(vector_bytes) Run {
    Word words[thread_vectors];
  };

  SERRATE_FUNCTION Word& word_of(unsigned cell) { return (*this)[cell / vector_items]; }
  SERRATE_FUNCTION static Word bit_of(unsigned cell) { return Word{1} << (cell % vector_items); }

  Run runs_[block_threads];
};

/// A thread takes vectors `thread`, `thread + block_threads` and so on.
template <class T, int thread_vectors>
class VectorTiles : public ListTiles<Window<const Index>> {
 public:
  static constexpr int vector_items = vector_bytes / sizeof(T);
  static constexpr int cells = block_threads * thread_vectors * vector_items;
  using Flags = TileFlags<vector_items, thread_vectors>;

  struct Vectors {
    Vector own[thread_vectors];
  };

  VectorTiles(KokkosEngine& engine, Window<const Index> offsets, const In<T>& items)
      : ListTiles(engine, MergePath(offsets, items.size()),
                  tile_size_for(engine, cells - vector_items)),
        items_(items.data(), items.size()) {}

  [[nodiscard]] SERRATE_FUNCTION VectorTile tile(Index number) const {
    const ListPart part = (*this)[number];
    const Index start = offsets()[0] + part.slots.begin;
    const auto size = static_cast<int>(part.slots.end - part.slots.begin);
    if (!part.is_valid || (size > 0 && !is_below(start, items_.size() - size + 1))) return {};
    const int begin = size == 0 ? 0 : vector_skew(items_.data() + start) / int{sizeof(T)};
    return {
        part.heads.begin, start - begin, static_cast<int>(part.heads.end - part.heads.begin), begin,
        begin + size,     true};
  }

  /// Cells without an item are unspecified.
  SERRATE_FUNCTION void load_vectors(const VectorTile& tile, int thread, Vectors& vectors) const {
    const bool is_inner = tile.base >= 0 && tile.base <= items_.size() - tile.end - vector_items;
    SERRATE_UNROLL
    for (int k = 0; k < thread_vectors; ++k) {
      const int cell = (thread + k * block_threads) * vector_items;
      vectors.own[k] = {};
      if (is_inner && cell < tile.end) {
        vectors.own[k] = load_as<Vector>(items_.data() + tile.base + cell);
      }
    }
    if (is_inner) return;
    SERRATE_UNROLL
    for (int k = 0; k < thread_vectors; ++k) {
      const int cell = (thread + k * block_threads) * vector_items;
      if (cell >= tile.end) continue;
      vectors.own[k] = edge_vector(bytes_of(items_.data(), items_.size()),
                                   (tile.base + cell) * Index{sizeof(T)});
    }
  }

  /// A bit for each cell of a vector that holds an item.
  SERRATE_FUNCTION static Word filled(const VectorTile& tile, int vector) {
    const int cell = vector * vector_items;
    return low_bits(lesser(tile.end - cell, vector_items)) & ~low_bits(tile.begin - cell);
  }

  /// Calls `visit(list, cell)` for a thread's offsets, whose cells are at most `tile.end`. False if
  /// one is out of order.
  template <class Visit>
  SERRATE_FUNCTION bool visit_heads(const VectorTile& tile, int thread, const Visit& visit) const {
    constexpr int batch = 4;
    bool is_ordered = true;
    SERRATE_NO_UNROLL
    for (int first = thread; first < tile.heads; first += batch * block_threads) {
      int places[batch];
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const Index list = tile.first + lesser(first + k * block_threads, tile.heads - 1);
        const Index head = offsets()[list];
        const Index cell = wrapping_subtract(head, tile.base);
        const bool fits = is_below(cell, tile.end + 1);
        is_ordered = is_ordered & fits & (offsets()[greater(list - 1, 0)] <= head);
        places[k] = fits ? static_cast<int>(cell) : tile.end;
      }
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int own = first + k * block_threads;
        if (own < tile.heads) visit(tile.first + own, places[k]);
      }
    }
    return is_ordered;
  }

 private:
  Window<const T> items_;
};

}  // namespace serrate::detail
