// To store each item straight at its place would miss the cache every time. So the items are dealt
// into a few buckets by the high bits of their keys, and then each bucket is sorted by the rest.
#include <serrate/kernels/primitives/group.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include <serrate/kernels/primitives/host/chunks.hpp>

namespace serrate::detail {
namespace {

constexpr Index most_buckets = Index{1} << host_group_bits;

/// A number for each bucket, and one more.
using PerBucket = std::array<Index, most_buckets + 1>;
using Columns = std::span<const MovedColumn>;

struct Buckets {
  Index groups;
  int shift;  ///< The low bits, which a bucket's keys differ in.
  Index count;
  PerBucket starts{};
  std::uint32_t* rests = nullptr;  ///< Those bits of the dealt items.

  explicit Buckets(Index all)
      : groups(all),
        shift(greater(
            static_cast<int>(std::bit_width(static_cast<std::uint64_t>(all - 1))) - host_group_bits,
            0)),
        count(((all - 1) >> shift) + 1) {}

  [[nodiscard]] Index size_of(Index bucket) const { return starts[bucket + 1] - starts[bucket]; }

  /// A bucket's part of the starts of all groups.
  [[nodiscard]] std::span<Index> own(std::span<Index> all, Index bucket) const {
    return all.subspan(bucket << shift, lesser(Index{1} << shift, groups - (bucket << shift)));
  }
};

/// Where each chunk's items of each bucket begin. Null if a key is too large.
template <class Key>
PerBucket* place_chunks(HostEngine& engine, std::span<const Key> keys, Index chunks,
                        Buckets& buckets) {
  PerBucket* const places = engine.scratch<PerBucket>(chunks).data();
  const auto groups = static_cast<std::uint64_t>(buckets.groups);
  for_chunks(engine, "buckets", chunks, [=, shift = buckets.shift](Index chunk) {
    PerBucket counts{};
    const Range own = chunk_of(std::ssize(keys), chunks, chunk);
    for (Index i = own.begin; i < own.end; ++i) {
      ++counts[keys[i] < groups ? keys[i] >> shift : most_buckets];
    }
    places[chunk] = counts;
  });
  Index before = 0;
  for (Index bucket = 0; bucket < buckets.count; ++bucket) {
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      before += std::exchange(places[chunk][bucket], before);
    }
    buckets.starts[bucket + 1] = before;
  }
  return before == std::ssize(keys) ? places : nullptr;
}

template <class Key>
bool deal(HostEngine& engine, std::span<const Key> keys, Columns columns, Buckets& buckets) {
  const Index chunks = engine.chunks_for(std::ssize(keys));
  const PerBucket* const firsts = place_chunks(engine, keys, chunks, buckets);
  if (firsts == nullptr) return false;
  if (buckets.shift > 0) buckets.rests = engine.scratch<std::uint32_t>(std::ssize(keys)).data();
  for_chunks(engine, "deal", chunks,
             [=, shift = buckets.shift, rests = buckets.rests](Index chunk) {
               PerBucket next = firsts[chunk];
               const Range own = chunk_of(std::ssize(keys), chunks, chunk);
               for (Index first = own.begin; first < own.end; first += host_group_tile) {
                 const Index size = lesser(host_group_tile, own.end - first);
                 std::array<Index, host_group_tile> places;
                 for (Index k = 0; k < size; ++k) places[k] = next[keys[first + k] >> shift]++;
                 for (Index k = 0; shift > 0 && k < size; ++k) {
                   rests[places[k]] = keys[first + k] & ((1U << shift) - 1);
                 }
                 for (const MovedColumn& column : columns) {
                   with_items(column, [&](const auto* from, auto* to) {
                     for (Index k = 0; k < size; ++k) to[places[k]] = from[first + k];
                   });
                 }
               }
             });
  return true;
}

/// Sorts the items from `first` on, by one thread. `spare` has room for one column of them.
void sort_bucket(std::span<std::uint32_t> keys, Index first, std::span<Index> starts, Index origin,
                 Columns columns, void* spare) {
  std::ranges::fill(starts, 0);
  for (const std::uint32_t key : keys) ++starts[key];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  const std::span<std::uint32_t> places = keys;
  for (std::size_t i = keys.size(); i-- > 0;) places[i] = --starts[keys[i]];
  for (Index& start : starts) start += origin + first;
  for (const MovedColumn& column : columns) {
    with_items(column, [&]<class Bits>(const Bits* /*from*/, Bits* to) {
      auto* const dealt = static_cast<Bits*>(spare);
      std::copy_n(to + first, places.size(), dealt);
      for (std::size_t i = 0; i < places.size(); ++i) to[first + places[i]] = dealt[i];
    });
  }
}

/// Some dealt items of each column, copied to scratch so that they can be dealt again.
std::vector<MovedColumn> copied_out(HostEngine& engine, Columns columns, Index first, Index size) {
  std::vector<MovedColumn> copies;
  for (const MovedColumn& column : columns) {
    with_items(column, [&]<class Bits>(const Bits* /*from*/, Bits* to) {
      Bits* const copy = engine.scratch<Bits>(size).data();
      for_ranges(engine, "copy", size, 1, [=](Index begin, Index end) {
        std::copy(to + first + begin, to + first + end, copy + begin);
      });
      copies.push_back({copy, to + first, sizeof(Bits)});
    });
  }
  return copies;
}

/// `starts` gets where each group begins, counted from `origin`.
template <class Key>
void group_items(HostEngine& engine, std::span<const Key> keys, std::span<Index> starts,
                 Index origin, Columns columns) {
  const ScratchScope scope(engine);
  Buckets buckets(std::ssize(starts));
  if (!deal(engine, keys, columns, buckets)) return engine.fault().raise();
  if (buckets.shift == 0) {
    for (Index key = 0; key < buckets.count; ++key) starts[key] = origin + buckets.starts[key];
    return;
  }

  const Index most_items = lesser(host_cached_group_items, engine.tuning().tile_limit);
  const Index chunks = engine.chunks_for(std::ssize(keys) + buckets.groups);
  std::vector<Index> rooms(chunks + 1);
  for (Index bucket = 0; bucket < buckets.count; ++bucket) {
    Index& room = rooms[bucket % chunks + 1];
    room = greater(room, lesser(buckets.size_of(bucket), most_items));
  }
  std::partial_sum(rooms.begin(), rooms.end(), rooms.begin());
  auto* const spare = engine.scratch<std::uint64_t>(rooms.back()).data();
  for_chunks(engine, "sort", chunks, [&](Index chunk) {
    for (Index bucket = chunk; bucket < buckets.count; bucket += chunks) {
      if (buckets.size_of(bucket) > most_items) continue;
      const Index first = buckets.starts[bucket];
      sort_bucket({buckets.rests + first, buckets.rests + buckets.starts[bucket + 1]}, first,
                  buckets.own(starts, bucket), origin, columns, spare + rooms[chunk]);
    }
  });

  for (Index bucket = 0; bucket < buckets.count; ++bucket) {
    if (buckets.size_of(bucket) <= most_items) continue;
    const ScratchScope inner(engine);
    const Index first = buckets.starts[bucket];
    group_items<std::uint32_t>(engine,
                               {buckets.rests + first, buckets.rests + buckets.starts[bucket + 1]},
                               buckets.own(starts, bucket), origin + first,
                               copied_out(engine, columns, first, buckets.size_of(bucket)));
  }
}

}  // namespace

template <class Key>
void group(HostEngine& engine, In<Key> keys, Out<Index> offsets, Columns columns) {
  const Index groups = offsets.size() - 1;
  offsets.store(groups, keys.size());
  if (groups > 0) {
    group_items<Key>(engine, {keys.data(), keys.data() + keys.size()},
                     {offsets.data(), offsets.data() + groups}, 0, columns);
  } else if (keys.size() > 0) {
    engine.fault().raise();
  }
}
template void group(HostEngine&, In<std::uint32_t>, Out<Index>, Columns);
template void group(HostEngine&, In<std::uint64_t>, Out<Index>, Columns);

}  // namespace serrate::detail
