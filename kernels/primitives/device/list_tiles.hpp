// What a crew needs to select from lists of narrow items: equal tiles of offsets plus items, the
// quads that hold a tile's items, and a flag for each item.
#pragma once

#include <serrate/kernels/primitives/device/crew.hpp>
#include <serrate/kernels/primitives/device/map.hpp>
#include <serrate/kernels/primitives/list_parts.hpp>

namespace serrate::detail {

/// The cells of a tile are the positions from the start of the quad that holds its first item.
struct ListTile {
  Index first = 0;  ///< Its first offset.
  Index base = 0;   ///< The position of cell 0.
  int heads = 0;    ///< How many offsets it has.
  int begin = 0;    ///< The cell of its first item.
  int end = 0;
  bool is_beyond = false;  ///< It and all later tiles are empty.
  bool is_valid = false;   ///< If not, it is empty, and offsets decrease or leave the items.
};

template <class T, int lane_quads>
class ListTiles {
 public:
  static constexpr int quad_items = quad_bytes / sizeof(T);
  static constexpr int cells = team_threads * lane_quads * quad_items;

  struct Quads {
    Quad own[lane_quads];
  };

  /// There must be an offset.
  ListTiles(DeviceEngine& engine, Window<const Index> offsets, const In<T>& items)
      : lists_(offsets, items.size()),
        items_(items.data()),
        size_(crew_tile_size(engine, cells - quad_items)),
        count_(divide_up(offsets.size() + items.size(), size_)) {
    if (count_ == 1) return;
    firsts_ = engine.scratch<Index>(count_ + 1).data();
    launch_workers(engine, "partition", count_ + 1, *this);
  }

  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] SERRATE_FUNCTION Window<const Index> offsets() const { return lists_.offsets(); }

  SERRATE_FUNCTION void operator()(Index tile) const {
    firsts_[tile] = lists_.heads_among(tile * size_);
  }

  SERRATE_FUNCTION ListTile operator[](Index number) const {
    const Index* const firsts = firsts_;
    const Range heads = firsts == nullptr ? Range{0, offsets().size()}
                                          : Range{load(firsts + number), load(firsts + number + 1)};
    ListTile tile;
    tile.is_beyond = number * size_ >= greater(lists_.count(), 1);
    const ListPart part = lists_.part({number * size_, (number + 1) * size_}, heads);
    if (tile.is_beyond || !part.is_valid) return tile;
    const auto size = static_cast<int>(part.items.end - part.items.begin);
    tile.first = heads.begin;
    tile.heads = static_cast<int>(heads.end - heads.begin);
    tile.begin = size == 0 ? 0 : quad_skew(items_ + part.items.begin) / int{sizeof(T)};
    tile.base = part.items.begin - tile.begin;
    tile.end = tile.begin + size;
    tile.is_valid = true;
    return tile;
  }

  /// Loads quads `lane`, `lane + team_threads` and so on. Cells without an item are unspecified.
  SERRATE_FUNCTION void load_quads(const ListTile& tile, int lane, Quads& quads) const {
    const bool is_inner = tile.base >= 0 && tile.base <= lists_.extent() - tile.end - quad_items;
    SERRATE_UNROLL
    for (int k = 0; k < lane_quads; ++k) {
      const int cell = (lane + k * team_threads) * quad_items;
      quads.own[k] = {};
      if (is_inner && cell < tile.end) quads.own[k] = load_as<Quad>(items_ + tile.base + cell);
    }
    if (is_inner) return;
    SERRATE_UNROLL
    for (int k = 0; k < lane_quads; ++k) {
      const int cell = (lane + k * team_threads) * quad_items;
      if (cell >= tile.end) continue;
      const Index at = (tile.base + cell) * Index{sizeof(T)};
      quads.own[k] = aligned_quad_at(bytes_of(items_, lists_.extent()), at);
    }
  }

  /// A bit for each cell of a quad that holds an item.
  SERRATE_FUNCTION static Word filled(const ListTile& tile, int quad) {
    const int cell = quad * quad_items;
    return low_bits(lesser(tile.end - cell, quad_items)) & ~low_bits(tile.begin - cell);
  }

  /// Calls `visit(list, cell)` for a lane's offsets, whose cells are at most `tile.end`. False if
  /// one is out of order.
  template <class Visit>
  SERRATE_FUNCTION bool visit_heads(const ListTile& tile, int lane, const Visit& visit) const {
    constexpr int batch = 4;
    bool ordered = true;
    SERRATE_NO_UNROLL
    for (int first = lane; first < tile.heads; first += batch * team_threads) {
      int places[batch];
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const Index list = tile.first + lesser(first + k * team_threads, tile.heads - 1);
        const Index head = offsets()[list];
        const Index cell = wrapping_subtract(head, tile.base);
        const bool fits = is_below(cell, tile.end + 1);
        ordered = ordered & fits & (offsets()[greater(list - 1, 0)] <= head);
        places[k] = fits ? static_cast<int>(cell) : tile.end;
      }
      SERRATE_UNROLL
      for (int k = 0; k < batch; ++k) {
        const int own = first + k * team_threads;
        if (own < tile.heads) visit(tile.first + own, places[k]);
      }
    }
    return ordered;
  }

 private:
  ListEntries lists_;
  const T* items_;
  Index size_;
  Index count_;
  Index* firsts_ = nullptr;  ///< The first offset of each tile and of one more.
};

/// A word for each quad of a tile. Its low half has a flag for each item; `spread` fills the other.
template <int quad_items, int lane_quads>
class TileFlags {
 public:
  static constexpr Word low_half = 0xffffU;

  SERRATE_FUNCTION Word& operator[](int quad) {
    return runs_[quad / lane_quads].words[quad % lane_quads];
  }

#ifdef __CUDA_ARCH__
  // Kokkos' atomics would not know that the words are in shared memory.
  SERRATE_FUNCTION void set(int cell) { atomicOr(&word_of(cell), bit_of(cell)); }
  SERRATE_FUNCTION void flip(int cell) { atomicXor(&word_of(cell), bit_of(cell)); }
#else
  SERRATE_FUNCTION void set(int cell) { Kokkos::atomic_or(&word_of(cell), bit_of(cell)); }
  SERRATE_FUNCTION void flip(int cell) { Kokkos::atomic_xor(&word_of(cell), bit_of(cell)); }
#endif

  /// Replaces each word by `change(quad, word, before)`, where `before` combines the
  /// `value(quad, word)` of all earlier quads. Returns the total.
  template <class Operator, class Crew, class Value, class Change>
  SERRATE_FUNCTION Word spread(const Crew& crew, const Value& value, const Change& change) {
    PerLane<Word> totals;
    crew.step([&](int lane) {
      const Run run = runs_[lane];
      totals[lane] = 0;
      SERRATE_UNROLL
      for (int k = 0; k < lane_quads; ++k) {
        totals[lane] = Operator::combine(totals[lane], value(lane * lane_quads + k, run.words[k]));
      }
    });
    const Word total = crew.scan(Operator{}, totals);
    crew.step([&](int lane) {
      Run run = runs_[lane];
      Word before = totals[lane];
      SERRATE_UNROLL
      for (int k = 0; k < lane_quads; ++k) {
        const Word own = value(lane * lane_quads + k, run.words[k]);
        run.words[k] = change(lane * lane_quads + k, run.words[k], before);
        before = Operator::combine(before, own);
      }
      runs_[lane] = run;
    });
    return total;
  }

  /// Puts above each quad's flags how many are set before them, and returns their total.
  template <class Crew>
  SERRATE_FUNCTION int count(const Crew& crew) {
    const auto size = [](int /*quad*/, Word word) -> Word { return count_word_bits(word); };
    const auto note = [](int /*quad*/, Word word, Word before) { return word | before << 16U; };
    return static_cast<int>(spread<WordSum>(crew, size, note));
  }

  /// After `count`.
  SERRATE_FUNCTION int before(int cell) {
    const Word word = word_of(cell);
    return static_cast<int>(word >> 16U) + count_word_bits(word & (bit_of(cell) - 1));
  }

 private:
  struct alignas(quad_bytes) Run {
    Word words[lane_quads];
  };

  SERRATE_FUNCTION Word& word_of(unsigned cell) { return (*this)[cell / quad_items]; }
  SERRATE_FUNCTION static Word bit_of(unsigned cell) { return Word{1} << (cell % quad_items); }

  Run runs_[team_threads];
};

}  // namespace serrate::detail
