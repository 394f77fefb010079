// Stable radix sorts of one list on the host, lowest byte first. A byte that all keys share is
// skipped. `Entries` says what is moved:
//   Entry make(Index rank)            the entry for an item of the list
//   Key key(Entry)                    its unsigned key
//   void emit(Index rank, Entry)      takes the sorted entries
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <serrate/kernels/primitives/host/chunks.hpp>

namespace serrate::detail {

using DigitCounts = std::array<Index, 256>;

template <class Key>
std::size_t digit_of(Key key, std::size_t byte) {
  return (key >> (8 * byte)) & 0xffU;
}

/// `from` and `to` are scratch for `size` entries each.
template <class Entries, class Entry>
void radix_sort(const Entries& entries, Index size, Entry* from, Entry* to) {
  using Key = decltype(entries.key(*from));
  std::array<DigitCounts, sizeof(Key)> counts{};
  for (Index k = 0; k < size; ++k) {
    const Entry entry = entries.make(k);
    const Key key = entries.key(entry);
    for (std::size_t byte = 0; byte < sizeof(Key); ++byte) ++counts[byte][digit_of(key, byte)];
    from[k] = entry;
  }
  for (std::size_t byte = 0; byte < sizeof(Key); ++byte) {
    DigitCounts& places = counts[byte];
    if (places[digit_of(entries.key(*from), byte)] == size) continue;
    Index before = 0;
    for (Index& place : places) before += std::exchange(place, before);
    for (Index k = 0; k < size; ++k) {
      const Entry entry = from[k];
      to[places[digit_of(entries.key(entry), byte)]++] = entry;
    }
    std::swap(from, to);
  }
  for (Index k = 0; k < size; ++k) entries.emit(k, from[k]);
}

/// Turns each chunk's counts into the places where its entries go. False if one digit has them all.
inline bool place_digits(DigitCounts* counts, Index chunks, Index size) {
  Index before = 0;
  for (std::size_t digit = 0; digit < counts->size(); ++digit) {
    const Index first = before;
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      before += std::exchange(counts[chunk][digit], before);
    }
    if (before - first == size) return false;
  }
  return true;
}

/// The same, with every step divided among the engine's threads.
template <class Entries, class Entry>
void radix_sort(HostEngine& engine, Entries entries, Index size, Entry* from, Entry* to) {
  const ScratchScope scope(engine);
  const Index chunks = engine.chunks_for(size);
  DigitCounts* const counts = engine.scratch<DigitCounts>(chunks).data();
  for_ranges(engine, "entries", size, 1, [=](Index begin, Index end) {
    for (Index k = begin; k < end; ++k) from[k] = entries.make(k);
  });
  for (std::size_t byte = 0; byte < sizeof(entries.key(*from)); ++byte) {
    for_chunks(engine, "digits", chunks, [=](Index chunk) {
      DigitCounts own{};
      const Range range = chunk_of(size, chunks, chunk);
      for (Index k = range.begin; k < range.end; ++k) {
        ++own[digit_of(entries.key(from[k]), byte)];
      }
      counts[chunk] = own;
    });
    if (!place_digits(counts, chunks, size)) continue;
    for_chunks(engine, "scatter", chunks, [=](Index chunk) {
      DigitCounts places = counts[chunk];
      const Range range = chunk_of(size, chunks, chunk);
      for (Index k = range.begin; k < range.end; ++k) {
        const Entry entry = from[k];
        to[places[digit_of(entries.key(entry), byte)]++] = entry;
      }
    });
    std::swap(from, to);
  }
  for_ranges(engine, "sorted", size, 1, [=](Index begin, Index end) {
    for (Index k = begin; k < end; ++k) entries.emit(k, from[k]);
  });
}

}  // namespace serrate::detail
