// The segmented sort on the host: pairs or counting for short lists, a bucket or a radix sort for
// longer ones, and all threads together on each list that is too long for one chunk.
#include <serrate/kernels/primitives/common/sort_keys.hpp>

#include <array>
#include <atomic>
#include <cstring>
#include <limits>

#include <serrate/kernels/primitives/host/bucket_sort.hpp>
#include <serrate/kernels/primitives/host/list_chunks.hpp>
#include <serrate/kernels/primitives/host/prefetch.hpp>
#include <serrate/kernels/primitives/host/radix_sort.hpp>

namespace serrate::detail {
namespace {

/// The entries of a sort are the items themselves, whose keys are cheap to make again.
template <class Bits>
struct ItemEntries {
  using Entry = Bits;
  using Result = Bits;

  const Bits* items;
  Result* out;
  SortKeys<Bits> keys;

  [[nodiscard]] Entry make(Index rank) const { return items[rank]; }
  [[nodiscard]] Bits key(Entry entry) const { return keys(entry); }
  void emit(Index rank, Entry entry) const { out[rank] = entry; }
};

/// The entries of an argsort. `Rank` is as narrow as the longest list allows.
template <class Bits, class Rank>
struct RankEntries {
  struct [[gnu::packed]] Entry {
    Bits key;
    Rank rank;
  };
  using Result = Index;

  const Bits* items;
  Result* out;
  SortKeys<Bits> keys;

  [[nodiscard]] Entry make(Index rank) const {
    return {keys(items[rank]), static_cast<Rank>(rank)};
  }
  [[nodiscard]] Bits key(Entry entry) const { return entry.key; }
  void emit(Index rank, Entry entry) const { out[rank] = static_cast<Index>(entry.rank); }
};

/// Each lane of a vector finds the place of one item. That starts as its rank, and moves by one for
/// each item that it is out of order with. A true comparison is -1.
template <class Entries>
struct LanePlaces {
  using Bits = decltype(Entries().key(typename Entries::Entry()));
  using Key = std::conditional_t<sizeof(Bits) == 8, std::int64_t, std::int32_t>;
  using Vector [[gnu::vector_size(32)]] = Key;
  static constexpr int lanes = sizeof(Vector) / sizeof(Key);

  /// A key as the signed number that vectors compare.
  static Key key_of(const Entries& entries, Index rank) {
    constexpr Bits bias = sizeof(Bits) == sizeof(Key) ? Bits{1} << (8 * sizeof(Bits) - 1) : 0;
    return static_cast<Key>(entries.key(entries.make(rank)) ^ bias);
  }

  LanePlaces(const Key* keys, int first) {
    std::memcpy(&own, keys + first, sizeof own);
    Vector numbers{};
    for (int lane = 0; lane < lanes; ++lane) numbers[lane] = first + lane;
    places = ranks = numbers;
  }

  void meet_earlier(Key key) { places += key > own; }
  void meet_later(Key key) { places -= own > key; }
  void meet(Key key, int rank) {
    places += (key > own) & (ranks > rank);
    places -= (own > key) & (rank > ranks);
  }

  Vector own{};
  Vector ranks{};
  Vector places{};
};

/// Sorts up to `host_paired_items` items with no branch on their number. It reads that many, and
/// stores to that many slots, of which later lists must overwrite the surplus.
template <class Entries, class Lanes = LanePlaces<Entries>>
void sort_by_pairs(const Entries& entries, Index size) {
  using Key = typename Lanes::Key;
  constexpr int width = host_paired_items;
  std::array<Key, width> keys;
  SERRATE_UNROLL_BY(1)
  for (Key k = 0; k < width; ++k) {
    const Key key = Lanes::key_of(entries, k);
    keys[k] = k < static_cast<Key>(size) ? key : std::numeric_limits<Key>::max();
  }
  std::array<Key, width> places;
  SERRATE_UNROLL_BY(2)
  for (int first = 0; first < width; first += Lanes::lanes) {
    Lanes lanes(keys.data(), first);
    SERRATE_UNROLL_BY(8)
    for (int k = 0; k < width; ++k) lanes.meet(keys[k], k);
    std::memcpy(&places[first], &lanes.places, sizeof lanes.places);
  }
  asm("" : "+m"(places));  // Loads are cheaper than taking the lanes out of a register.
  SERRATE_UNROLL_BY(8)
  for (int k = 0; k < width; ++k) entries.emit(places[k], entries.make(k));
}

template <class Entries, class Lanes = LanePlaces<Entries>>
void counting_sort(const Entries& entries, int size) {
  std::array<typename Lanes::Key, counting_sort_limit> keys;
  for (int k = 0; k < size; ++k) keys[k] = Lanes::key_of(entries, k);
  for (int k = size; k % Lanes::lanes != 0; ++k) keys[k] = 0;
  for (int first = 0; first < size; first += Lanes::lanes) {
    const int last = lesser(first + Lanes::lanes, size);
    Lanes lanes(keys.data(), first);
    for (int k = 0; k < first; ++k) lanes.meet_earlier(keys[k]);
    for (int k = first; k < last; ++k) lanes.meet(keys[k], k);
    for (int k = last; k < size; ++k) lanes.meet_later(keys[k]);
    const auto places = lanes.places;  // Indexing the member would keep all three in memory.
    for (int k = first; k < last; ++k) entries.emit(places[k - first], entries.make(k));
  }
}

/// Narrow keys take a radix sort only a pass or two.
template <class Entries, class Entry = typename Entries::Entry>
constexpr bool suits_buckets = sizeof(Entries().key(Entry())) >= sizeof(std::uint32_t) &&
                               sizeof(Entry) < 2 * sizeof(std::uint64_t);

/// `scratch` holds twice `size` entries. With an engine, all its threads take part.
template <class Entries, class... Engine>
[[gnu::noinline]] void sort_long(Entries entries, Index size, typename Entries::Entry* scratch,
                                 bool by_buckets, Engine&... engine) {
  if constexpr (suits_buckets<Entries>) {
    if (by_buckets && size <= UINT32_MAX) {
      return BucketSort<Entries>::sort(engine..., entries, size, scratch, scratch + size);
    }
  }
  radix_sort(engine..., entries, size, scratch, scratch + size);
}

/// Lists whose offsets are capped at the number of items.
struct CappedLists {
  Lists<Index> lists;
  Index cap;

  [[nodiscard]] Index size() const { return lists.size(); }
  ListBounds operator[](Index list) const {
    const Index start = lesser(lists[list].start, cap);
    const Index stop = lesser(lists[list].stop, cap);
    return {start, stop, wrapping_subtract(stop, start)};
  }
};

template <class Entries, class Bits>
void sort_lists(HostEngine& engine, Out<typename Entries::Result> out,
                const SortInput<Bits>& input) {
  using Entry = typename Entries::Entry;
  if (input.lists == 0) return;
  const ScratchScope scope(engine);
  const CappedLists lists{Lists<Index>(input.offsets, input.lists), input.items.size()};
  const ListChunks chunks(engine, lists, input.items.size(), engine.tuning().host_grain);
  Entry* const scratch = engine.scratch<Entry>(2 * input.items.size()).data();
  const auto entries_at = [items = input.items.data(), to = out.data(),
                           keys = input.keys](Index begin) {
    return Entries{items + begin, to + begin, keys};
  };

  // A chunk may use the scratch of its own positions. All its lists reuse the first of them, which
  // then stay in the cache. So the chunks must be in order before any is sorted.
  for (Index chunk = 0; chunk < chunks.count(); ++chunk) {
    const Range own = chunks.lists(chunk);
    if (own.begin == own.end) continue;
    const Index begin = lists[own.begin].start;
    if (begin < 0 || lists[own.end - 1].stop < begin) return out.fault().raise();
  }
  const bool by_buckets = suits_buckets<Entries> && engine.use_vectors();
  const Index counting_limit =
      lesser(by_buckets ? host_counting_limit : counting_sort_limit, engine.tuning().tile_limit);
  for_chunks(engine, "sort", chunks.count(), [=](Index chunk) {
    const Range own = chunks.lists(chunk);
    if (own.begin == own.end) return;
    const Range all{lists[own.begin].start, lists[own.end - 1].stop};
    const Index last_paired = lesser(all.end, out.size()) - host_paired_items;
    const Entries whole = entries_at(0);
    Entries entries = whole;  // A new one for each list would stall on the copy of its keys.
    Entry* const reused = scratch + 2 * all.begin;
    for (Index list = own.begin; list < own.end; ++list) {
      const Range range = lists[list].range();
      if (range.end < range.begin || range.end > all.end) return out.fault().raise();
      if (range.end - range.begin <= host_paired_items && range.begin <= last_paired) {
        entries.items = whole.items + range.begin;
        entries.out = whole.out + range.begin;
        read_ahead(input.offsets.data() + list, 1);
        read_ahead(entries.items, 1);
        read_ahead(entries.out, 1);
        sort_by_pairs(entries, range.end - range.begin);
        continue;
      }
      const Index size = out.subspan(range.begin, range.end - range.begin).size();
      if (size == 0) continue;
      if (size <= counting_limit) {
        counting_sort(entries_at(range.begin), static_cast<int>(size));
      } else if (!chunks.defer(list, size)) {
        sort_long(entries_at(range.begin), size, reused, by_buckets);
      }
    }
  });
  const Window<const Index> huge = chunks.deferred();
  for (Index k = 0; k < huge.size(); ++k) {
    const Range range = lists[huge[k]].range();
    const Index size = range.end - range.begin;
    sort_long(entries_at(range.begin), size, scratch, by_buckets, engine);
  }
}

}  // namespace

template <class Bits>
void sort_bits(HostEngine& engine, Out<Bits> sorted, const SortInput<Bits>& input) {
  sort_lists<ItemEntries<Bits>>(engine, sorted, input);
}

template <class Bits>
void argsort_bits(HostEngine& engine, Out<Index> ranks, const SortInput<Bits>& input) {
  if (input.items.size() <= UINT32_MAX) {
    sort_lists<RankEntries<Bits, std::uint32_t>>(engine, ranks, input);
  } else {
    sort_lists<RankEntries<Bits, std::uint64_t>>(engine, ranks, input);
  }
}

SERRATE_COMPILE_SORTS(HostEngine)

}  // namespace serrate::detail
