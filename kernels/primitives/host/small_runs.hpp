// Sorts the short runs of string_order.hpp to their end, each by comparing its strings in pairs.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include <serrate/kernels/primitives/string_keys.hpp>

namespace serrate::detail {

/// More strings than this take fewer steps in a round. Longer ones are compared by all threads.
inline constexpr Index small_run_strings = 16;
inline constexpr Index small_run_bytes = 4096;

struct SmallRuns {
  Window<Index> order;
  Window<Byte> ties;
  Window<Index> depths;
  Strings strings;
  bool ascending;

  /// Does nothing if a string is too long.
  void sort(Index first, Index size) const {
    std::array<Index, small_run_strings> members;
    std::array<Range, small_run_strings> rests;
    std::array<StringKey, small_run_strings> keys;
    std::array<int, small_run_strings> places;
    const StringKey flip = ascending ? 0 : ~StringKey{0};
    for (Index k = 0; k < size; ++k) {
      members[k] = order[first + k];
      rests[k] = strings.rest(members[k], depths[first]);
      if (rests[k].end - rests[k].begin > small_run_bytes) return;
      keys[k] = WordKey::of(strings.all(), rests[k]);
      int place = 0;
      for (Index earlier = 0; earlier < k; ++earlier) {
        bool precedes = (keys[k] ^ flip) < (keys[earlier] ^ flip);
        if ((int{keys[k] == keys[earlier]} & int{WordKey::passed(keys[k]) >= 0}) != 0) {
          const Index sign = compare(rests[k], rests[earlier]);
          precedes = ascending ? sign < 0 : sign > 0;
        }
        places[earlier] += int{precedes};
        place += int{!precedes};
      }
      places[k] = place;
    }
    for (Index k = 0; k < size; ++k) order.store(first + places[k], members[k]);
    for (Index k = 1; k < size; ++k) ties.store(first + k, 0);
  }

  [[nodiscard]] Index compare(Range a, Range b) const {
    const Byte* const bytes = strings.bytes.data();
    const Index excess = (a.end - a.begin) - (b.end - b.begin);
    const Index sign = std::memcmp(bytes + a.begin, bytes + b.begin, lesser(a.end - a.begin, b.end - b.begin));
    return sign + (excess & -Index{sign == 0});
  }
};

inline void sort_small_runs(HostEngine& engine, SmallRuns runs) {
  constexpr Index batch_words = host_chunk_lists * 2 / Ranks::word_bits;
  const ScratchScope scope(engine);
  const Ranks tied = rank(engine, runs.order.size(), [=](Index slot) { return runs.ties[slot] != 0; });
  const Index words = Ranks::words_for(tied.size());
  for_ranges(engine, "small_runs", words, Ranks::word_bits, [=](Index begin, Index end) {
    std::array<Range, host_chunk_lists> listed;
    for (Index first = begin; first < end; first += batch_words) {
      Index count = 0;
      for (Index word = first; word < lesser(first + batch_words, end); ++word) {
        const std::uint64_t own = tied.bits(word);
        const std::uint64_t next = word + 1 < words ? tied.bits(word + 1) : 0;
        const auto after = [=](int bit) { return own >> bit >> 1U | next << (63 - bit); };
        for (std::uint64_t heads = ~own & after(0); heads != 0; heads &= heads - 1) {
          const Index slot = word * Ranks::word_bits + std::countr_zero(heads);
          const Index size = 1 + std::countr_one(after(std::countr_zero(heads)));
          listed[count] = {slot, slot + size};
          count += Index{size <= small_run_strings};
        }
      }
      const auto size_of = [&](Index k) { return listed[k].end - listed[k].begin; };
      visit_chunk(0, count, true, size_of, [&](Index k) { runs.sort(listed[k].begin, size_of(k)); });
    }
  });
}

}  // namespace serrate::detail
