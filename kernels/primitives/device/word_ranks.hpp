// Makes `Ranks` in a chained launch, of flags that each crew finds many at a time.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/device/crew.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

struct WordRanks {
  static constexpr int lane_words = 4;
  static constexpr int most_words = lane_words * team_threads;

  struct Storage {
    alignas(quad_bytes) Word halves[2 * most_words];  ///< The tile's flags, for the crew to fill.
    Word before[most_words];
  };

  Index size;
  Index words;
  int tile_words;
  std::uint64_t* bits;
  Index* counts;

  WordRanks(DeviceEngine& engine, Index flags, Index words_of_tile)
      : size(flags),
        words(Ranks::words_for(flags)),
        tile_words(static_cast<int>(lesser(engine.tuning().tile_limit, words_of_tile))),
        bits(engine.scratch<std::uint64_t>(words).data()),
        counts(engine.scratch<Index>(words).data()) {}

  [[nodiscard]] Index tiles() const { return divide_up(words, tile_words); }
  [[nodiscard]] Ranks result() const { return {bits, counts, size}; }

  [[nodiscard]] SERRATE_FUNCTION int words_of(Index tile) const {
    return static_cast<int>(lesser(words - tile * tile_words, tile_words));
  }

  /// The last thing that a crew does.
  template <class Crew>
  SERRATE_FUNCTION void finish(const Crew& crew, Storage& storage, Index tile) const {
    const int present = words_of(tile);
    const auto word_of = [&](int k) {
      return k < present ? load_as<std::uint64_t>(storage.halves + 2 * k) : 0;
    };
    PerLane<Word> set;
    crew.step([&](int lane) {
      set[lane] = 0;
      SERRATE_UNROLL
      for (int k = 0; k < lane_words; ++k) set[lane] += count_bits(word_of(lane * lane_words + k));
    });
    const Word total = crew.scan(WordSum{}, set);
    if (!crew.announce(total)) return;
    crew.step([&](int lane) {
      SERRATE_UNROLL
      for (int k = 0; k < lane_words; ++k) {
        storage.before[lane * lane_words + k] = set[lane];
        set[lane] += count_bits(word_of(lane * lane_words + k));
      }
    });
    const Index earlier = crew.before(total);
    crew.step([&](int lane) {
      for_lane_items(lane, present, [&](int k) {
        bits[tile * tile_words + k] = word_of(k);
        counts[tile * tile_words + k] = earlier + storage.before[k];
      });
    });
  }
};

}  // namespace serrate::detail
