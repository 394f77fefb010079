// The host's keys for the next bytes of strings, which pass a common prefix on the way.
#pragma once

#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/strings/runs.hpp>

namespace serrate::detail {

/// Orders a string by where it parts from the text at `pivot`, as `PivotKey` does but within
/// `host_small_run_bytes`, then by its next four bytes and how many were left, up to 5. The lowest
/// bits are free for its place in a small run.
/// The order is right with any pivot; a long pivot skips more of a common prefix.
struct PrefixKey {
  static constexpr unsigned place_bits = 11;
  static constexpr unsigned word_shift = place_bits + 3;
  static constexpr unsigned prefix_shift = word_shift + 32;
  static constexpr StringKey last_prefix = 4 * host_small_run_bytes - 1;
  static constexpr StringKey places = (StringKey{1} << place_bits) - 1;
  static_assert(host_small_run_strings <= places + 1 && last_prefix << prefix_shift < network_tag);

  static StringKey of(Window<const Byte> text, Range rest, Index pivot) {
    const Index compared = lesser(rest.end - rest.begin, host_small_run_bytes);
    const Index shared = common_prefix(text, rest.begin, pivot, compared);
    const Index left = rest.end - rest.begin - shared;
    const auto next =
        static_cast<Word>(first_bytes(uint64_at(text, rest.begin + shared), lesser(left, 4)));
    const bool is_above = (next & 0xffU) > (uint64_at(text, pivot + shared) & 0xffU);
    const StringKey prefix = static_cast<StringKey>(shared) ^ (last_prefix & -StringKey{is_above});
    return prefix << prefix_shift | StringKey{__builtin_bswap32(next)} << word_shift |
           static_cast<StringKey>(lesser(left, 5)) << place_bits;
  }

  /// What turns the order round, but for the places.
  static StringKey reversal() { return ((last_prefix + 1) << prefix_shift) - 1 - places; }

  /// The bytes that strings with this key have in common; -1 if they are equal to their ends.
  static Index passed(StringKey key) {
    const StringKey prefix = key >> prefix_shift & last_prefix;
    const auto shared = static_cast<Index>(lesser(prefix, last_prefix - prefix));
    return (key >> place_bits & 7U) == 5 ? shared + 4 : -1;
  }
};

using NextKey = PrefixKey;

inline void take_next_keys(HostEngine& engine, Out<StringKey> keys, Strings strings, Runs runs) {
  const ScratchScope scope(engine);
  const Index count = runs.offsets.size() - 1;
  const Out<Index> pivots = engine.scratch<Index>(count);
  const auto longest_sample = [=](Index run) {
    const Index step = divide_up(runs.offsets[run + 1] - runs.offsets[run], host_pivot_samples);
    Range longest{};
    for (Index member = runs.offsets[run]; member < runs.offsets[run + 1]; member += step) {
      const Range rest = runs.rest(strings, member);
      if (rest.end - rest.begin > longest.end - longest.begin) longest = rest;
    }
    return longest.begin;
  };
  map(engine, over(count), longest_sample, pivots);
  const auto key = [=](Index member) {
    return PrefixKey::of(strings.all(), runs.rest(strings, member), pivots[runs.run_of(member)]);
  };
  map(engine, over(keys.size()), key, keys);
}

}  // namespace serrate::detail
