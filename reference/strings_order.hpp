// Sorting strings and dropping repeated ones. The order is that of unsigned bytes, NUL included,
// with a proper prefix first. Equal strings keep their order, whatever `stable` says.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include <serrate/reference/forward.hpp>

namespace serrate::detail::reference {

/// String views compare as unsigned bytes.
inline std::string_view string_in(In<std::uint8_t> bytes, Index start, Index stop) {
  const Window<const std::uint8_t> own = bytes.subspan(start, distance(start, stop));
  return {reinterpret_cast<const char*>(own.data()), static_cast<std::size_t>(own.size())};
}

/// Stores a string at `end`, and returns where it stops.
inline Index append_string(Out<std::uint8_t> out, Index end, std::string_view string) {
  const Window<std::uint8_t> own = out.subspan(end, std::ssize(string));
  for (Index k = 0; k < own.size(); ++k) own.store(k, string[k]);
  return end + own.size();
}

namespace list_offset_array {

/// Lists the strings of each group, a stretch of equal `parents`, in order. They are numbered from
/// the group's first if `local`, else from the first of all. "b", "ab", "a", "z", "y" with parents
/// [0, 0, 0, 2, 2] give [2, 1, 0, 4, 3], or locally [2, 1, 0, 1, 0]. On a GPU it blocks.
template <OffsetType Offset>
void argsort_strings(Out<Index> carry, In<Index> parents, Index strings, In<std::uint8_t> bytes,
                     In<Offset> starts, In<Offset> stops, bool /*stable*/, bool ascending,
                     bool local) {
  strings = within(strings, carry, parents, starts, stops);
  const auto string = [&](Index i) { return string_in(bytes, starts[i], stops[i]); };
  const auto precedes = [&](Index a, Index b) {
    return ascending ? string(a) < string(b) : string(b) < string(a);
  };
  for (Index first = 0, end = 0; first < strings; first = end) {
    while (end < strings && parents[end] == parents[first]) ++end;
    std::iota(carry.data() + first, carry.data() + end, first);
    std::stable_sort(carry.data() + first, carry.data() + end, precedes);
    for (Index i = first; local && i < end; ++i) carry.store(i, carry[i] - first);
  }
}

}  // namespace list_offset_array

namespace numpy_array {

/// The strings in order, end to end from 0, and their offsets. A reversed string is empty.
/// "-baba" with offsets [1, 2, 4, 4, 5] gives "aabb" and [0, 0, 1, 3, 4]. On a GPU it blocks.
inline void sort_asstrings(Out<std::uint8_t> sorted, In<std::uint8_t> bytes, In<Index> offsets,
                           Index offset_count, Out<Index> sorted_offsets, bool ascending,
                           bool /*stable*/) {
  std::vector<std::string_view> strings(lists_within(greater(offset_count, 1) - 1, offsets));
  const Index count = std::ssize(strings);
  for (Index i = 0; i < count; ++i) strings[i] = string_in(bytes, offsets[i], offsets[i + 1]);
  std::sort(strings.begin(), strings.end());
  if (!ascending) std::reverse(strings.begin(), strings.end());
  Index end = 0;
  sorted_offsets.store(0, end);
  for (Index i = 0; i < count; ++i) {
    end = append_string(sorted, end, strings[i]);
    sorted_offsets.store(i + 1, end);
  }
}

/// Drops each string that equals the one before it. The others replace the front of `bytes`; their
/// offsets start at 0, and `kept_count` is the number of those offsets. Offsets must not decrease.
/// "aabcbcd" with offsets [0, 1, 2, 4, 6, 7] gives "abcdbcd", [0, 1, 3, 4] and 4.
inline void unique_strings(InOut<std::uint8_t> bytes, In<Index> offsets, Index offset_count,
                           Out<Index> kept_offsets, Out<Index> kept_count) {
  const Index strings = lists_within(greater(offset_count, 1) - 1, offsets);
  std::string last;
  Index kept = 0;
  Index end = 0;
  kept_offsets.store(0, end);
  for (Index i = 0; i < strings; ++i) {
    if (offsets[i + 1] < offsets[i]) return offsets.fault().raise();
    const std::string_view string = string_in(bytes, offsets[i], offsets[i + 1]);
    if (i > 0 && string == last) continue;
    last = string;
    end = append_string(bytes, end, last);
    kept_offsets.store(++kept, end);
  }
  kept_count.store(0, kept + 1);
}

}  // namespace numpy_array
}  // namespace serrate::detail::reference

SERRATE_PUBLISH_REFERENCE(list_offset_array, argsort_strings)
SERRATE_PUBLISH_REFERENCE(numpy_array, sort_asstrings)
SERRATE_PUBLISH_REFERENCE(numpy_array, unique_strings)
