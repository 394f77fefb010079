// A radix sort moves the keys, each with a *load* of 4 or 8 bytes: its item if that fits, and else
// its position, at which the items are gathered afterwards.
#include <serrate/kernels/primitives/group.hpp>

#include <bit>
#include <utility>
#include <vector>

#include <serrate/kernels/primitives/common/virtual_lists.hpp>
#include <serrate/kernels/primitives/primitives.hpp>
#ifdef SERRATE_CUDA_FORMS
#include <serrate/kernels/primitives/cuda/group.hpp>
#endif

namespace serrate::detail {
namespace {

using Columns = std::span<const MovedColumn>;

struct Digit {
  int shift;

  SERRATE_FUNCTION Index operator()(Index /*i*/, Word key) const { return (key >> shift) & 0xffU; }
};

template <class Load>
struct MoveByDigit {
  Digit digit;
  In<Index> starts;
  const Load* loads;
  Word* new_keys;
  Load* new_loads;

  SERRATE_FUNCTION void operator()(Index i, Word key, std::uint64_t rank) const {
    const Index place = starts[digit(i, key)] + static_cast<Index>(rank);
    new_keys[place] = key;
    new_loads[place] = loads[i];
  }
};

/// Sorts by the lowest `bits` bits of the keys, of which there is one at least.
template <class Load>
void radix_sort(KokkosEngine& engine, In<Word> keys, int bits, const Load* loads, Word* sorted_keys,
                Load* sorted_loads) {
  const ScratchScope scope(engine);
#ifdef SERRATE_CUDA_FORMS
  if (engine.is_tuned()) {
    return radix_sort_with_cub(engine, keys, bits, loads, sorted_keys, sorted_loads);
  }
#endif
  const Out<std::uint64_t> counts = engine.scratch<std::uint64_t>(most_counted_keys);
  const Out<std::uint64_t> ranks = engine.scratch<std::uint64_t>(keys.size());
  Word* const other_keys = engine.scratch<Word>(keys.size()).data();
  Load* const other_loads = engine.scratch<Load>(keys.size()).data();
  for (int shift = 0; shift < bits; shift += 8) {
    const bool to_result = (bits - shift - 1) / 8 % 2 == 0;  // So that the last pass ends there.
    partition(engine, over(keys), Digit{shift}, counts, ranks);
    const MoveByDigit<Load> move{{shift},
                                 running_offsets(engine, over(counts), Itself{}),
                                 loads,
                                 to_result ? sorted_keys : other_keys,
                                 to_result ? sorted_loads : other_loads};
    map(engine, over(keys, ranks), move);
    keys = {move.new_keys, keys.size(), keys.fault()};
    loads = move.new_loads;
  }
}

/// Some columns of 4 bytes, whose items travel together: a GPU reads 32 bytes for any one of them.
template <int width>
struct Bundle {
  struct alignas(4 * width) Row {
    Word words[width];
  };

  const Word* from[width];
  Word* to[width];
  int count = 0;

  explicit Bundle(Columns columns) : from{}, to{} {
    for (const MovedColumn& column : columns) {
      from[count] = static_cast<const Word*>(column.from);
      to[count++] = static_cast<Word*>(column.to);
    }
  }
};

template <int width>
struct PackRow {
  Bundle<width> bundle;
  typename Bundle<width>::Row* rows;

  SERRATE_FUNCTION void operator()(Index i) const {
    typename Bundle<width>::Row row;
    SERRATE_UNROLL
    for (int k = 0; k < width; ++k) row.words[k] = k < bundle.count ? load(bundle.from[k] + i) : 0;
    rows[i] = row;
  }
};

template <int width>
struct UnpackRow {
  Bundle<width> bundle;
  const typename Bundle<width>::Row* rows;

  SERRATE_FUNCTION void operator()(Index i) const { (*this)(i, i); }

  SERRATE_FUNCTION void operator()(Index i, Index position) const {
    const auto row = rows[position];
    SERRATE_UNROLL
    for (int k = 0; k < width; ++k) {
      if (k < bundle.count) bundle.to[k][i] = row.words[k];
    }
  }
};

template <class Bits>
struct ItemAt {
  const Bits* items;

  SERRATE_FUNCTION Bits operator()(Index /*i*/, Index position) const {
    return load(items + position);
  }
};

struct OwnPosition {
  SERRATE_FUNCTION Index operator()(Index i) const { return i; }
};

template <class Position>
void sort_and_gather(KokkosEngine& engine, In<Word> keys, int bits, Word* sorted_keys,
                     Columns columns) {
  const Index size = keys.size();
  const Out<Position> order = engine.scratch<Position>(size);
  {
    const ScratchScope scope(engine);
    const Out<Position> positions = engine.scratch<Position>(size);
    map(engine, over(size), OwnPosition{}, positions);
    radix_sort(engine, keys, bits, positions.data(), sorted_keys, order.data());
  }
  std::vector<MovedColumn> words;
  for (const MovedColumn& column : columns) {
    with_items(column, [&]<class Bits>(const Bits* from, Bits* to) {
      if (sizeof(Bits) == sizeof(Word)) return words.push_back(column);
      map(engine, over(order), ItemAt<Bits>{from}, Out<Bits>(to, size, engine.fault()));
    });
  }
  auto* const rows = engine.scratch<Bundle<4>::Row>(words.empty() ? 0 : size).data();
  for (Index first = 0; first < std::ssize(words); first += 4) {
    const Bundle<4> bundle(Columns(words).subspan(first, lesser(std::ssize(words) - first, 4)));
    map(engine, over(size), PackRow<4>{bundle, rows});
    map(engine, over(order), UnpackRow<4>{bundle, rows});
  }
}

void sort_columns(KokkosEngine& engine, In<Word> keys, int bits, Word* sorted_keys,
                  Columns columns) {
  const auto sort = [&]<class Load>(const void* from, void* to, Load /*type*/) {
    radix_sort(engine, keys, bits, static_cast<const Load*>(from), sorted_keys,
               static_cast<Load*>(to));
  };
  const auto has_widths = [&](const std::vector<std::size_t>& widths) {
    return std::ranges::equal(columns, widths, {}, &MovedColumn::item_bytes);
  };
  if (has_widths({4})) return sort(columns[0].from, columns[0].to, Word{});
  if (has_widths({8})) return sort(columns[0].from, columns[0].to, std::uint64_t{});
  if (has_widths({4, 4})) {
    const Bundle<2> bundle(columns);
    auto* const rows = engine.scratch<Bundle<2>::Row>(keys.size()).data();
    auto* const sorted_rows = engine.scratch<Bundle<2>::Row>(keys.size()).data();
    map(engine, over(keys.size()), PackRow<2>{bundle, rows});
    sort(rows, sorted_rows, std::uint64_t{});
    return map(engine, over(keys.size()), UnpackRow<2>{bundle, sorted_rows});
  }
  if (keys.size() <= UINT32_MAX)
    return sort_and_gather<Word>(engine, keys, bits, sorted_keys, columns);
  sort_and_gather<std::uint64_t>(engine, keys, bits, sorted_keys, columns);
}

template <class Key>
struct CheckKey {
  In<Key> keys;
  std::uint64_t groups;
  Fault disorder;

  SERRATE_FUNCTION void operator()(Index i, Key key) const {
    if (key >= groups) keys.fault().raise();
    // Not every thread may store there, or they would take turns.
    const bool descends = key < load(keys.data() + greater(i - 1, 0));
    if (descends && relaxed_load(disorder.flag()) == 0) disorder.raise();
  }
};

template <class Key>
In<Word> as_words(KokkosEngine& engine, In<Key> keys) {
  if constexpr (sizeof(Key) == sizeof(Word)) return keys.template as<Word>();
  const Out<Word> words = engine.scratch<Word>(keys.size());
  map(engine, over(keys), Itself{}, words);
  return words;
}

void copy_columns(KokkosEngine& engine, Index size, Columns columns) {
  for (const MovedColumn& column : columns) {
    with_items(column, [&]<class Bits>(const Bits* from, Bits* to) {
      map(engine, over(Window<const Bits>(from, size)), Itself{},
          Out<Bits>(to, size, engine.fault()));
    });
  }
}

struct StartOfGroup {
  Window<const Word> sorted;

  SERRATE_FUNCTION Index operator()(Index key) const {
    return first_where(sorted.size(), [&](Index place) { return Index{sorted[place]} >= key; });
  }
};

}  // namespace

template <class Key>
void group(KokkosEngine& engine, In<Key> keys, Out<Index> offsets, Columns columns) {
  const ScratchScope scope(engine);
  const auto groups = static_cast<std::uint64_t>(offsets.size() - 1);
  const Out<int> disorder = lowered_flag(engine);
  map(engine, over(keys), CheckKey<Key>{keys, groups, Fault(disorder.data())});
  const In<Word> words = as_words(engine, keys);
  const Word* sorted = words.data();
  if (engine.read(disorder, 0) == 0) {  // As in many files.
    copy_columns(engine, keys.size(), columns);
  } else {
    Word* const room = engine.scratch<Word>(keys.size()).data();
    sort_columns(engine, words, static_cast<int>(std::bit_width(greater(groups, 2) - 1)), room,
                 columns);
    sorted = room;
  }
  map(engine, over(offsets.size()), StartOfGroup{{sorted, keys.size()}}, offsets);
}
template void group(KokkosEngine&, In<std::uint32_t>, Out<Index>, Columns);
template void group(KokkosEngine&, In<std::uint64_t>, Out<Index>, Columns);

}  // namespace serrate::detail
