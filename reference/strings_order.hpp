// Reference kernels for sorting strings. kernels/strings_order.hpp says what each computes.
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
