// A stable sort of one list of wide keys on the host, which reads only as many of their bits as it
// needs. It cuts the list into buckets until they fit the cache, and sorts those by a network.
// `Entries` is as in radix_sort.hpp.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/primitives/host/tuning.hpp>

namespace serrate::detail {

/// Requires `use_avx2()`, and a list of no more than `UINT32_MAX` items.
template <class Entries>
class BucketSort {
 public:
  using Entry = typename Entries::Entry;

  /// `from` and `spare` are scratch for `size` entries each.
  SERRATE_AVX2 [[gnu::noinline]] static void sort(Entries entries, Index size, Entry* from,
                                                  Entry* spare) {
    for (Index k = 0; k < size; ++k) from[k] = entries.make(k);
    sort_part(entries, 0, size, from, spare);
  }

 private:
  using Key = decltype(std::declval<Entries>().key(Entry()));
  using Count = std::uint32_t;

  /// Where each bucket begins, and the last ends. Any two neighbours are larger than the mean.
  using Buckets = std::array<Count, 2 * host_buckets + 2>;

  static constexpr int place_bits = std::bit_width(std::uint64_t{host_network_limit - 1});
  static constexpr std::uint64_t place_mask = (std::uint64_t{1} << place_bits) - 1;

  /// The least key, and how many bits tell the others from it.
  struct Spread {
    Key least;
    int bits;
  };

  template <class KeyAt>
  static Spread spread_of(Index size, const KeyAt& key_at) {
    Key least = std::numeric_limits<Key>::max();
    Key greatest = 0;
    for (Index k = 0; k < size; ++k) {
      const Key key = key_at(k);
      least = lesser(least, key);
      greatest = greater(greatest, key);
    }
    return {least, static_cast<int>(std::bit_width(greatest - least))};
  }

  /// Emits `size` entries as those from `first` on. Each level takes `host_bin_bits` off the keys'
  /// spread or all but a share of the entries, so the recursion is shallow.
  static void sort_part(const Entries& entries, Index first, Index size, Entry* from,
                        Entry* spare) {
    if (size <= host_network_limit) return sort_bucket(entries, first, size, from);
    Buckets buckets;
    const Index count = partition(entries, size, from, spare, buckets);
    for (Index k = 0; count == 0 && k < size; ++k) entries.emit(first + k, from[k]);
    for (Index bucket = 0; bucket < count; ++bucket) {
      const Index begin = buckets[bucket];
      sort_part(entries, first + begin, buckets[bucket + 1] - begin, spare + begin, from + begin);
    }
  }

  /// Moves the entries into buckets and returns their number; 0 if all keys are equal.
  SERRATE_AVX2 [[gnu::noinline, gnu::flatten]] static Index partition(Entries entries, Index size,
                                                                      const Entry* from, Entry* to,
                                                                      Buckets& buckets) {
    const Spread spread = spread_of(size, [&](Index k) { return entries.key(from[k]); });
    if (spread.bits == 0) return 0;
    const int shift = greater(spread.bits - host_bin_bits, 0);
    const auto for_bins = [&](const auto& visit) {
      std::array<Key, host_tile> bins;
      for (Index first = 0; first < size; first += host_tile) {
        const Index count = lesser(host_tile, size - first);
        for (Index k = 0; k < count; ++k) {
          bins[k] = (entries.key(from[first + k]) - spread.least) >> shift;
        }
        for (Index k = 0; k < count; ++k) visit(first + k, bins[k]);
      }
    };

    std::array<Count, 1U << host_bin_bits> bins{};  // Their sizes, and then their buckets.
    for_bins([&](Index /*k*/, Key bin) { ++bins[bin]; });
    const Index wanted = greater(divide_up(size, host_buckets), host_least_bucket);
    Index last = 0;
    Index before = 0;
    buckets[0] = 0;
    for (Count& bin : bins) {
      const Index after = before + bin;
      if (after - buckets[last] > wanted && before > buckets[last]) buckets[++last] = before;
      before = after;
      bin = last;
    }
    buckets[last + 1] = size;

    Buckets places = buckets;
    for_bins([&](Index k, Key bin) {
      const Index place = places[bins[bin]]++;
      __builtin_prefetch(to + lesser(place + cache_line_bytes / Index{sizeof(Entry)}, size), 1);
      to[place] = from[k];
    });
    return last + 1;
  }

  /// A word of the network holds the top of a key, and below that the entry's place.
  SERRATE_AVX2 [[gnu::noinline, gnu::flatten]] static void sort_bucket(Entries entries, Index first,
                                                                       Index size,
                                                                       const Entry* from) {
    static_assert(host_network_limit % network_block == 0);
    alignas(cache_line_bytes) std::array<std::uint64_t, host_network_limit> words;
    for (Index k = 0; k < size; ++k) words[k] = entries.key(from[k]);
    Spread spread{0, 0};
    if constexpr (8 * sizeof(Key) > network_bits - place_bits) {
      spread = spread_of(size, [&](Index k) { return words[k]; });
    }
    const int cut = greater(spread.bits + place_bits - network_bits, 0);
    for (Index k = 0; k < size; ++k) {
      words[k] = network_tag | (words[k] - spread.least) >> cut << place_bits | k;
    }
    sort_by_network(words.data(), size);
    if (cut > 0 && has_ties(words.data(), size)) {
      // Each distinct top is replaced by its number, which leaves room for the bits that were cut.
      std::uint64_t top = 0;
      std::uint64_t number = 0;
      std::uint64_t decreases = 0;
      Key previous = 0;
      for (Index k = 0; k < size; ++k) {
        const std::uint64_t place = words[k] & place_mask;
        const Key key = entries.key(from[place]) - spread.least;
        number += std::exchange(top, key >> cut) != key >> cut;
        decreases += key < std::exchange(previous, key);
        words[k] = network_tag | (number << cut | (key - (top << cut))) << place_bits | place;
      }
      if (decreases != 0) sort_by_network(words.data(), size);
    }
    for (Index k = 0; k < size; ++k) entries.emit(first + k, from[words[k] & place_mask]);
  }

  /// Whether neighbouring words differ in their places alone.
  static bool has_ties(const std::uint64_t* words, Index size) {
    Index ties = 0;
    for (Index k = 1; k < size; ++k) ties += (words[k] ^ words[k - 1]) >> place_bits == 0;
    return ties != 0;
  }
};

}  // namespace serrate::detail
