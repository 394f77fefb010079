// Dropping items of lists in place, in one pass where tiles can be chained.
//
// drop_repeats(engine, items, offsets, kept_offsets)
//     Keeps the items that are first in their list or differ from the one before.
// keep_strings(engine, bytes, offsets, kept, kept_offsets, kept_count)
//     Keeps the strings that `kept` has. `kept_count` is the number of their offsets.
//
// There must be an offset. Offsets that decrease or leave the items are a fault.
#pragma once

#include <serrate/kernels/primitives/device/list_tiles.hpp>
#include <serrate/kernels/primitives/device/quad_map.hpp>
#include <serrate/kernels/primitives/sort_keys.hpp>

namespace serrate::detail {

/// Tiles of 32 kB: few enough that looking back costs little even if items are bytes.
inline constexpr int sift_lane_quads = 8;

template <class T>
using SiftTiles = ListTiles<T, sift_lane_quads>;

template <class T>
using SiftFlags = TileFlags<SiftTiles<T>::quad_items, sift_lane_quads>;

/// A `Rule` has `flag(crew, tiles, tile, quads, flags)`, which loads a tile and flags what it
/// keeps, and `note(list, before)`, which learns for each offset the items kept before it. It packs
/// a quad of booleans into the bits of its first word.
template <class T, class Rule>
struct SiftTile {
  using Bits = BitsOf<T>;
  using Tiles = SiftTiles<T>;
  static constexpr int resident_blocks = 4;

  struct Storage {
    SiftFlags<T> flags;
    alignas(quad_bytes) Bits kept[Tiles::cells + 2 * Tiles::quad_items];
  };

  Tiles tiles;
  Out<T> out;
  Index* total;  ///< Receives how many items were kept.
  Rule rule;

  template <class Crew>
  SERRATE_FUNCTION void run(const Crew& crew, Storage& storage, Index number) const {
    const ListTile tile = tiles[number];
    if (tile.is_beyond) return static_cast<void>(crew.announce(0));
    if (!tile.is_valid) out.fault().raise();
    PerLane<typename Tiles::Quads> quads;
    rule.flag(crew, tiles, tile, quads, storage.flags);
    const int count = storage.flags.count(crew);
    if (!crew.announce(count)) return;
    crew.step([&](int lane) { stage(storage, quads[lane], lane); });
    const Index before = crew.before(count);
    crew.step([&](int lane) {
      move_out(storage, out.subspan(before, count), lane);
      const bool ordered = tiles.visit_heads(tile, lane, [&](Index list, int cell) {
        rule.note(list, before + storage.flags.before(cell));
      });
      if (!ordered) out.fault().raise();
      const bool is_last = tile.first + tile.heads == tiles.offsets().size();
      if (lane == 0 && is_last) racing_store(total, before + count);
    });
  }

  SERRATE_FUNCTION static void stage(Storage& storage, const typename Tiles::Quads& quads,
                                     int lane) {
    SERRATE_UNROLL
    for (int k = 0; k < sift_lane_quads; ++k) {
      const Word word = storage.flags[lane + k * team_threads];
      if ((word & SiftFlags<T>::low_half) == 0) continue;
      Bits* to = storage.kept + (word >> 16U);
      SERRATE_UNROLL
      for (int item = 0; item < Tiles::quad_items; ++item) {
        const Quad& quad = quads.own[k];
        const Bits own =
            std::is_same_v<T, bool> ? quad.words[0] >> item & 1U : item_of<Bits>(quad, item);
        if ((word >> item & 1U) != 0) *to++ = own;
      }
    }
  }

  SERRATE_FUNCTION static void move_out(const Storage& storage, Window<T> own, int lane) {
    auto* const to = reinterpret_cast<Byte*>(own.data());
    const auto* const from = reinterpret_cast<const Byte*>(storage.kept);
    const auto size = static_cast<int>(own.size() * sizeof(T));
    constexpr std::uintptr_t line = 128;
    const int head = lesser(static_cast<int>(-reinterpret_cast<std::uintptr_t>(to) % line), size);
    const int tail = size - (size - head) % quad_bytes;
    if (lane < head) to[lane] = from[lane];
    if (tail + lane < size) to[tail + lane] = from[tail + lane];
    for (int at = head + lane * quad_bytes; at < tail; at += team_threads * quad_bytes) {
      store_as(to + at, unaligned_quad(from + at));
    }
  }
};

/// Copies the first `*total` items.
template <class T>
struct CopyBack {
  Out<T> to;
  const T* from;
  const Index* total;

  SERRATE_FUNCTION void operator()(Index quad) const {
    const Window<const Byte> source = bytes_of(from, clamp(load(total), 0, to.size()));
    const QuadPart part(to.data(), source.size(), quad);
    if (part.at >= source.size()) return;
    part.store(reinterpret_cast<Byte*>(to.data()), quad_at(source, part.at));
  }
};

struct StoreZero {
  Index* slot;
  SERRATE_FUNCTION void operator()() const { *slot = 0; }
};

template <class T, class Rule>
void sift(DeviceEngine& engine, Out<T> items, Window<const Index> offsets, const Rule& rule) {
  const ScratchScope scope(engine);
  const SiftTiles<T> tiles(engine, offsets, items);
  SiftTile<T, Rule> tile{tiles, items, engine.scratch<Index>(1).data(), rule};
  if (tiles.count() == 1 || chains_in_one_pass(engine)) {
    return launch_chained(engine, "sift", tiles.count(), tile);
  }
  tile.out = engine.scratch<T>(items.size());
  once(engine, StoreZero{tile.total});
  launch_chained(engine, "sift", tiles.count(), tile);
  map(engine, QuadPart::quads_of(items.data(), items.size() * Index{sizeof(T)}),
      CopyBack<T>{items, tile.out.data(), tile.total});
}

/// The item before a tile can be overwritten before the tile has read it only if nothing has been
/// dropped yet, and so only by itself.
template <class T>
struct DropRepeats {
  using Tiles = SiftTiles<T>;

  Out<T> items;
  Out<Index> kept_offsets;

  template <class Crew>
  SERRATE_FUNCTION void flag(const Crew& crew, const Tiles& tiles, const ListTile& tile,
                             PerLane<typename Tiles::Quads>& quads, SiftFlags<T>& flags) const {
    crew.step([&](int lane) {
      tiles.load_quads(tile, lane, quads[lane]);
      T previous[sift_lane_quads];
      SERRATE_UNROLL
      for (int k = 0; k < sift_lane_quads; ++k) {
        const int cell = (lane + k * team_threads) * Tiles::quad_items;
        const bool exists = cell < tile.end && tile.base + cell > 0;
        previous[k] = exists ? load(items.data() + tile.base + cell - 1) : T{};
      }
      SERRATE_UNROLL
      for (int k = 0; k < sift_lane_quads; ++k) {
        const int quad = lane + k * team_threads;
        flags[quad] = changes(quads[lane].own[k], previous[k]) & Tiles::filled(tile, quad);
      }
    });
    crew.step([&](int lane) {
      const auto mark = [&](Index /*list*/, int cell) {
        if (cell < tile.end) flags.set(cell);
      };
      tiles.visit_heads(tile, lane, mark);
      if (lane == 0 && tile.first > 0 &&
          tiles.offsets()[tile.first - 1] == tile.base + tile.begin) {
        mark(tile.first - 1, tile.begin);
      }
    });
  }

  /// A bit for each item that differs from the one before.
  SERRATE_FUNCTION static Word changes(Quad& quad, T previous) {
    if constexpr (std::is_same_v<T, bool>) {
      const Word bits = nonzero_bits(quad);
      quad = {{bits}};
      return bits ^ (bits << 1U | Word{previous});
    } else if constexpr (sizeof(T) == 1) {
      Quad differences;
      Word earlier = Word{previous} << 24U;
      SERRATE_UNROLL
      for (int k = 0; k < 4; ++k) {
        differences.words[k] = quad.words[k] ^ bits_from(earlier, quad.words[k], 24);
        earlier = quad.words[k];
      }
      return nonzero_bits(differences);
    } else {
      Word bits = 0;
      SERRATE_UNROLL
      for (int k = 0; k < Tiles::quad_items; ++k) {
        const T item = item_of<T>(quad, k);
        bits |= Word{item != previous} << k;
        previous = item;
      }
      return bits;
    }
  }

  SERRATE_FUNCTION void note(Index list, Index before) const { kept_offsets.store(list, before); }
};

template <class T>
void drop_repeats(DeviceEngine& engine, Out<T> items, Window<const Index> offsets,
                  Out<Index> kept_offsets) {
  sift(engine, items, offsets, DropRepeats<T>{items, kept_offsets});
}

/// Flags the bytes at which keeping starts or stops, and then those after an odd number of such.
struct KeepStrings {
  using Tiles = SiftTiles<Byte>;

  Ranks kept;
  Out<Index> kept_offsets;
  Out<Index> kept_count;

  template <class Crew>
  SERRATE_FUNCTION void flag(const Crew& crew, const Tiles& tiles, const ListTile& tile,
                             PerLane<Tiles::Quads>& quads, SiftFlags<Byte>& flags) const {
    crew.step([&](int lane) {
      tiles.load_quads(tile, lane, quads[lane]);
      SERRATE_UNROLL
      for (int k = 0; k < sift_lane_quads; ++k) flags[lane + k * team_threads] = 0;
    });
    crew.step([&](int lane) {
      if (lane == 0 && kept.kept(tile.first - 1)) flags.flip(tile.begin);
      tiles.visit_heads(tile, lane, [&](Index string, int cell) {
        if (kept.kept(string) != kept.kept(string - 1)) flags.flip(cell);
      });
    });
    const auto turns = [](int /*quad*/, Word word) -> Word { return count_word_bits(word); };
    const auto inside = [&](int quad, Word word, Word before) {
      word ^= before & 1U;
      SERRATE_UNROLL
      for (unsigned reach = 1; reach < quad_bytes; reach *= 2) word ^= word << reach;
      return word & Tiles::filled(tile, quad);
    };
    flags.spread<WordSum>(crew, turns, inside);
  }

  SERRATE_FUNCTION void note(Index string, Index before) const {
    const Index place = kept.before(string);
    const bool is_end = string == kept.size();
    kept_offsets.store_when(is_end | kept.kept(string), place, before);
    kept_count.store_when(is_end, 0, place + 1);
  }
};

inline void keep_strings(DeviceEngine& engine, Out<Byte> bytes, Window<const Index> offsets,
                         Ranks kept, Out<Index> kept_offsets, Out<Index> kept_count) {
  sift(engine, bytes, offsets, KeepStrings{kept, kept_offsets, kept_count});
}

}  // namespace serrate::detail
