// Sorts the small runs of string_order.hpp to their end, each in one thread and in its cache.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/string_keys.hpp>

namespace serrate::detail {

/// A run of up to so many strings is sorted by comparing them in pairs.
inline constexpr Index paired_strings = 5;

/// A run with more strings than this, or with a longer one, is left to all threads together.
inline constexpr Index small_run_strings = 2048;
inline constexpr Index small_run_bytes = 4096;

/// Groups of up to this mean size are sorted as small runs from the start.
inline constexpr Index small_group_mean = 64;

/// Orders a string of a small run by where it parts from a pivot that is no shorter, as `PivotKey`
/// does, then by its next four bytes and how many were left, up to 5, and last by its place.
struct PartingKey {
  static constexpr unsigned place_bits = 11;
  static constexpr unsigned word_shift = place_bits + 3;
  static constexpr unsigned parting_shift = word_shift + 32;
  static constexpr StringKey last_parting = 4 * small_run_bytes - 1;
  static constexpr StringKey places = (StringKey{1} << place_bits) - 1;
  static_assert(small_run_strings <= places + 1 && last_parting << parting_shift < network_tag);

  static StringKey of(Window<const Byte> text, Range rest, Range pivot) {
    const Index shared = common_prefix(text, rest.begin, pivot.begin, rest.end - rest.begin);
    const Index left = rest.end - rest.begin - shared;
    const auto next =
        static_cast<Word>(first_bytes(octet_at(text, rest.begin + shared), lesser(left, 4)));
    const bool is_above = (next & 0xffU) > (octet_at(text, pivot.begin + shared) & 0xffU);
    const StringKey parting =
        static_cast<StringKey>(shared) ^ (last_parting & -StringKey{is_above});
    return parting << parting_shift | StringKey{__builtin_bswap32(next)} << word_shift |
           static_cast<StringKey>(lesser(left, 5)) << place_bits;
  }

  /// What turns the order round, but for the places.
  static StringKey reversal() { return ((last_parting + 1) << parting_shift) - 1 - places; }

  /// The bytes that strings with this key have in common; -1 if they are equal to their ends.
  static Index passed(StringKey key) {
    const StringKey parting = key >> parting_shift & last_parting;
    const auto shared = static_cast<Index>(lesser(parting, last_parting - parting));
    return (key >> place_bits & 7U) == 5 ? shared + 4 : -1;
  }
};

struct SmallRuns {
  Window<Index> order;
  Window<Byte> ties;
  Window<Index> depths;
  Strings strings;
  bool ascending;
  bool has_network;

  [[gnu::always_inline]] void prefetch(Range run) const {
    for (Index k = 0; k < paired_strings; ++k) {
      const Index start = strings.bounds.start(order[lesser(run.begin + k, run.end - 1)]);
      ask_for(strings.bytes.data() + (start & -Index{strings.bytes.has(start)}));
    }
  }

  /// A run that parts is taken again from its first slot, until no tie is left.
  void sort(Range run) const {
    if (run.end - run.begin <= paired_strings) return sort_by_pairs(run.begin, run.end - run.begin);
    if (!part(run.begin, run.end - run.begin)) return;
    for (Index first = run.begin; first < run.end;) {
      Index size = 1;
      while (first + size < run.end && ties[first + size] != 0) ++size;
      if (size > paired_strings) {
        part(first, size);
        continue;
      }
      if (size > 1) sort_by_pairs(first, size);
      first += size;
    }
  }

  /// Sorts by `PartingKey`. False if no tie is left, or if a string is too long to try.
  bool part(Index first, Index size) const {
    std::array<Index, small_run_strings> members;
    std::array<StringKey, small_run_strings + network_block> keys;
    const Index depth = depths[first];
    Index longest = 0;  // Its size, above its place.
    for (Index k = 0; k < size; ++k) {
      members[k] = order[first + k];
      const Range rest = strings.rest(members[k], depth);
      longest = greater(longest, (rest.end - rest.begin) * small_run_strings + k);
    }
    if (longest / small_run_strings > small_run_bytes) return false;
    const Range pivot = strings.rest(members[longest % small_run_strings], depth);
    const StringKey flip = ascending ? 0 : PartingKey::reversal();
    for (Index k = 0; k < size; ++k) {
      const StringKey key = PartingKey::of(strings.all(), strings.rest(members[k], depth), pivot);
      keys[k] = network_tag | (key ^ flip) | static_cast<StringKey>(k);
    }
    if (has_network) {
      sort_by_network(keys.data(), size);
    } else {
      std::sort(keys.begin(), keys.begin() + size);
    }
    int any = 0;
    for (Index k = 0; k < size; ++k) {
      const Index passed = PartingKey::passed(keys[k] ^ flip);
      order.store(first + k, members[keys[k] & PartingKey::places]);
      depths.store(first + k, depth + passed);
      if (k == 0) continue;
      const int is_tied = int{(keys[k] ^ keys[k - 1]) <= PartingKey::places} & int{passed >= 0};
      ties.store(first + k, is_tied);
      any |= is_tied;
    }
    return any != 0;
  }

  /// Does nothing if a string is too long.
  void sort_by_pairs(Index first, Index size) const {
    std::array<Index, paired_strings> members;
    std::array<Range, paired_strings> rests;
    std::array<StringKey, paired_strings> keys;
    std::array<int, paired_strings> places;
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
    const Index sign =
        std::memcmp(bytes + a.begin, bytes + b.begin, lesser(a.end - a.begin, b.end - b.begin));
    return sign + (excess & -Index{sign == 0});
  }
};

/// How many slots follow the head of a run in it, counted up to `most` at least.
inline Index followers_of(Index head, Ranks tied, Index most) {
  Index end = head + 1;
  while (end - head <= most) {
    const Index shift = end % Ranks::word_bits;
    const Index ones = std::countr_one(tied.bits(end / Ranks::word_bits) >> shift);
    end += ones;
    if (shift + ones < Ranks::word_bits) break;
  }
  return end - head - 1;
}

inline void sort_small_runs(HostEngine& engine, SmallRuns runs) {
  constexpr Index batch_words = host_chunk_lists * 2 / Ranks::word_bits;
  const ScratchScope scope(engine);
  const Ranks tied =
      rank(engine, runs.order.size(), [=](Index slot) { return runs.ties[slot] != 0; });
  const Index most = lesser(engine.tuning().tile_limit, small_run_strings);
  const Index words = Ranks::words_for(tied.size());
  for_ranges(engine, "small_runs", words, Ranks::word_bits, [=](Index begin, Index end) {
    std::array<Range, host_chunk_lists> listed;
    for (Index first = begin; first < end; first += batch_words) {
      Index count = 0;
      for (Index word = first; word < lesser(first + batch_words, end); ++word) {
        const std::uint64_t own = tied.bits(word);
        const std::uint64_t next = word + 1 < words ? tied.bits(word + 1) : 0;
        for (std::uint64_t heads = ~own & (own >> 1U | next << 63U); heads != 0;
             heads &= heads - 1) {
          const Index slot = word * Ranks::word_bits + std::countr_zero(heads);
          const Index size = 1 + followers_of(slot, tied, most);
          listed[count] = {slot, slot + size};
          count += Index{size <= most};
        }
      }
      // The runs are not taken in the order in which their strings lie.
      for (Index k = 0; k < count; ++k) runs.prefetch(listed[k]);
      const auto size_of = [&](Index k) { return listed[k].end - listed[k].begin; };
      visit_chunk(0, count, true, size_of, [&](Index k) { runs.sort(listed[k]); });
    }
  });
}

}  // namespace serrate::detail
