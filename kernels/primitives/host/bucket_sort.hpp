// A stable sort of one list of wide keys on the host, which reads only as many of their bits as it
// needs. It cuts the list into buckets until they fit the cache, and sorts those by a network.
// `Entries` is as in radix_sort.hpp.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include <serrate/kernels/primitives/common/lists.hpp>
#include <serrate/kernels/primitives/host/chunks.hpp>
#include <serrate/kernels/primitives/host/sorting_network.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

namespace serrate::detail {

/// Requires `use_vectors()`, and a list of no more than `UINT32_MAX` items.
template <class Entries>
class BucketSort {
 public:
  using Entry = typename Entries::Entry;

  /// `from` and `spare` are scratch for `size` entries each.
  static void sort(const Entries& entries, Index size, Entry* from, Entry* spare) {
    make_entries(entries, {0, size}, from);
    sort_part(entries, 0, size, from, spare);
  }

  /// The same, divided among the engine's threads.
  static void sort(HostEngine& engine, Entries entries, Index size, Entry* from, Entry* spare) {
    for_ranges(engine, "entries", size, 1, [=](Index begin, Index end) {
      make_entries(entries, {begin, end}, from);
    });
    const Index longest = greater(size / engine.chunks_for(size), host_network_limit);
    parallel_part(engine, entries, 0, size, from, spare, longest);
  }

 private:
  using Key = decltype(std::declval<Entries>().key(Entry()));
  using Count = std::uint32_t;

  /// The sizes of the bins, and later the buckets that they belong to.
  using Bins = std::array<Count, 1U << host_bin_bits>;

  /// Where each bucket begins, and the last ends. Any two neighbours are larger than the mean.
  using Buckets = std::array<Count, 2 * host_buckets + 2>;

  static constexpr int place_bits = std::bit_width(std::uint64_t{host_network_limit - 1});
  static constexpr std::uint64_t place_mask = (std::uint64_t{1} << place_bits) - 1;

  struct Spread {
    Key least = std::numeric_limits<Key>::max();
    Key greatest = 0;

    void add(Key key) {
      least = lesser(least, key);
      greatest = greater(greatest, key);
    }

    /// How many bits tell the keys from the least.
    [[nodiscard]] int bits() const { return static_cast<int>(std::bit_width(greatest - least)); }
  };

  /// Emits `size` entries as those from `first` on. Each level takes `host_bin_bits` off the keys'
  /// spread or all but a part of the entries, so the recursion is shallow.
  [[gnu::noinline]] static void sort_part(const Entries& entries, Index first, Index size,
                                          Entry* from, Entry* spare) {
    if (size <= host_network_limit) return sort_bucket(entries, first, size, from);
    const Spread spread = spread_of(entries, from, {0, size});
    if (spread.bits() == 0) return emit_unmoved(entries, first, from, {0, size});
    Buckets buckets;
    const Index count = partition(entries, spread, size, from, spare, buckets);
    for (Index bucket = 0; bucket < count; ++bucket) {
      const Index begin = buckets[bucket];
      sort_part(entries, first + begin, buckets[bucket + 1] - begin, spare + begin, from + begin);
    }
  }

  /// Moves the entries into buckets and returns their number. The bins are off the stack again
  /// before the recursion goes on.
  [[gnu::noinline]] static Index partition(const Entries& entries, Spread spread, Index size,
                                           const Entry* from, Entry* to, Buckets& buckets) {
    Bins bins;
    count_bins(entries, spread, from, {0, size}, bins);
    const Index count = make_buckets(bins, size, buckets);
    scatter(entries, spread, from, {0, size}, bins, buckets, {to, size});
    return count;
  }

  /// As `sort_part`, with all threads on each step until a bucket is no longer than `longest`.
  static void parallel_part(HostEngine& engine, Entries entries, Index first, Index size,
                            Entry* from, Entry* spare, Index longest) {
    if (size <= longest) return sort_part(entries, first, size, from, spare);
    Buckets buckets;
    const Index count = parallel_partition(engine, entries, size, from, spare, buckets);
    if (count == 0) {
      return for_ranges(engine, "sorted", size, 1, [=](Index begin, Index end) {
        emit_unmoved(entries, first, from, {begin, end});
      });
    }
    for_chunks(engine, "buckets", count, [&](Index bucket) {
      const Index begin = buckets[bucket];
      const Index own = buckets[bucket + 1] - begin;
      if (own <= longest) sort_part(entries, first + begin, own, spare + begin, from + begin);
    });
    for (Index bucket = 0; bucket < count; ++bucket) {
      const Index begin = buckets[bucket];
      const Index own = buckets[bucket + 1] - begin;
      if (own <= longest) continue;
      parallel_part(engine, entries, first + begin, own, spare + begin, from + begin, longest);
    }
  }

  /// As `partition`, but 0 if all keys are equal.
  [[gnu::noinline]] static Index parallel_partition(HostEngine& engine, Entries entries, Index size,
                                                    const Entry* from, Entry* to,
                                                    Buckets& buckets) {
    struct Chunk {
      Spread spread;
      Bins bins;
      Buckets places;
    };
    const ScratchScope scope(engine);
    const Index chunks = engine.chunks_for(size);
    Chunk* const all = engine.scratch<Chunk>(chunks).data();
    const auto range_of = [=](Index chunk) { return chunk_of(size, chunks, chunk); };
    for_chunks(engine, "spread", chunks,
               [=](Index chunk) { all[chunk].spread = spread_of(entries, from, range_of(chunk)); });
    Spread spread;
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      spread.add(all[chunk].spread.least);
      spread.add(all[chunk].spread.greatest);
    }
    if (spread.bits() == 0) return 0;

    for_chunks(engine, "bins", chunks, [=](Index chunk) {
      count_bins(entries, spread, from, range_of(chunk), all[chunk].bins);
    });
    Bins bins{};
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      for (std::size_t bin = 0; bin < bins.size(); ++bin) bins[bin] += all[chunk].bins[bin];
    }
    const Index count = make_buckets(bins, size, buckets);
    for_chunks(engine, "sizes", chunks, [&](Index chunk) {
      Chunk& own = all[chunk];
      own.places = {};
      for (std::size_t bin = 0; bin < bins.size(); ++bin) own.places[bins[bin]] += own.bins[bin];
    });
    Buckets before = buckets;
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      for (Index k = 0; k < count; ++k) before[k] += std::exchange(all[chunk].places[k], before[k]);
    }
    for_chunks(engine, "scatter", chunks, [&](Index chunk) {
      scatter(entries, spread, from, range_of(chunk), bins, all[chunk].places, {to, size});
    });
    return count;
  }

  SERRATE_VECTOR_STEP static void make_entries(Entries entries, Range range, Entry* to) {
    for (Index k = range.begin; k < range.end; ++k) to[k] = entries.make(k);
  }

  SERRATE_VECTOR_STEP static void emit_unmoved(Entries entries, Index first, const Entry* from,
                                               Range range) {
    for (Index k = range.begin; k < range.end; ++k) entries.emit(first + k, from[k]);
  }

  SERRATE_VECTOR_STEP static Spread spread_of(Entries entries, const Entry* from, Range range) {
    Spread spread;
    for (Index k = range.begin; k < range.end; ++k) spread.add(entries.key(from[k]));
    return spread;
  }

  /// Runs `visit(k, bin)` for each entry.
  template <class Visit>
  static void for_bins(const Entries& entries, Spread spread, const Entry* from, Range range,
                       const Visit& visit) {
    const int shift = greater(spread.bits() - host_bin_bits, 0);
    std::array<Key, host_tile> bins;
    for (Index first = range.begin; first < range.end; first += host_tile) {
      const Index count = lesser(host_tile, range.end - first);
      for (Index k = 0; k < count; ++k) {
        bins[k] = (entries.key(from[first + k]) - spread.least) >> shift;
      }
      for (Index k = 0; k < count; ++k) visit(first + k, bins[k]);
    }
  }

  SERRATE_VECTOR_STEP static void count_bins(Entries entries, Spread spread, const Entry* from,
                                             Range range, Bins& bins) {
    bins = {};
    for_bins(entries, spread, from, range, [&](Index /*k*/, Key bin) { ++bins[bin]; });
  }

  /// Joins neighbouring bins into buckets, and returns their number.
  static Index make_buckets(Bins& bins, Index size, Buckets& buckets) {
    const Index wanted = greater(divide_up(size, host_buckets), host_least_bucket);
    Index last = 0;
    Index before = 0;
    buckets = {};
    for (Count& bin : bins) {
      const Index after = before + bin;
      if (after - buckets[last] > wanted && before > buckets[last]) buckets[++last] = before;
      before = after;
      bin = last;
    }
    buckets[last + 1] = size;
    return last + 1;
  }

  SERRATE_VECTOR_STEP static void scatter(Entries entries, Spread spread, const Entry* from,
                                          Range range, const Bins& bins, Buckets places,
                                          Window<Entry> to) {
    constexpr Index line = divide_up(cache_line_bytes, sizeof(Entry));
    for_bins(entries, spread, from, range, [&](Index k, Key bin) {
      const Index place = places[bins[bin]]++;
      __builtin_prefetch(to.data() + lesser(place + line, to.size() - 1), 1);
      to.store(place, from[k]);
    });
  }

  /// A word of the network holds the top of a key, and below that the entry's place.
  SERRATE_VECTOR_STEP static void sort_bucket(Entries entries, Index first, Index size,
                                              const Entry* from) {
    static_assert(host_network_limit % network_block == 0);
    alignas(cache_line_bytes) std::array<std::uint64_t, host_network_limit> words;
    for (Index k = 0; k < size; ++k) words[k] = entries.key(from[k]);
    Spread spread{0, 0};
    if constexpr (8 * sizeof(Key) > network_bits - place_bits) {
      spread = {};
      for (Index k = 0; k < size; ++k) spread.add(words[k]);
    }
    const int cut = greater(spread.bits() + place_bits - network_bits, 0);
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
