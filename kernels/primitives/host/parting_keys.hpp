// The host's keys for the next bytes of strings, which pass a common prefix on the way.
#pragma once

#include <serrate/kernels/primitives/host/map.hpp>
#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/primitives/string_runs.hpp>

namespace serrate::detail {

/// Orders a string by where it parts from the text at `pivot`, as `PivotKey` does but within
/// `host_small_run_bytes`, then by its next four bytes and how many were left, up to 5. The lowest
/// bits are free for its place in a small run. Any pivot is right, and a long one passes most.
struct PartingKey {
  static constexpr unsigned place_bits = 11;
  static constexpr unsigned word_shift = place_bits + 3;
  static constexpr unsigned parting_shift = word_shift + 32;
  static constexpr StringKey last_parting = 4 * host_small_run_bytes - 1;
  static constexpr StringKey places = (StringKey{1} << place_bits) - 1;
  static_assert(host_small_run_strings <= places + 1 &&
                last_parting << parting_shift < network_tag);

  static StringKey of(Window<const Byte> text, Range rest, Index pivot) {
    const Index compared = lesser(rest.end - rest.begin, host_small_run_bytes);
    const Index shared = common_prefix(text, rest.begin, pivot, compared);
    const Index left = rest.end - rest.begin - shared;
    const auto next =
        static_cast<Word>(first_bytes(octet_at(text, rest.begin + shared), lesser(left, 4)));
    const bool is_above = (next & 0xffU) > (octet_at(text, pivot + shared) & 0xffU);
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

inline void take_next_keys(HostEngine& engine, Out<StringKey> keys, Strings strings, Runs runs) {
  const ScratchScope scope(engine);
  const Index count = runs.offsets.size() - 1;
  const Out<Index> pivots = engine.scratch<Index>(count);
  tabulate(engine, pivots, count, [=](Index run) {
    const Index step = divide_up(runs.offsets[run + 1] - runs.offsets[run], host_pivot_samples);
    Range longest{};
    for (Index member = runs.offsets[run]; member < runs.offsets[run + 1]; member += step) {
      const Range rest = runs.rest(strings, member);
      if (rest.end - rest.begin > longest.end - longest.begin) longest = rest;
    }
    return longest.begin;
  });
  tabulate(engine, keys, keys.size(), [=](Index member) {
    return PartingKey::of(strings.all(), runs.rest(strings, member), pivots[runs.run_of(member)]);
  });
}

}  // namespace serrate::detail
