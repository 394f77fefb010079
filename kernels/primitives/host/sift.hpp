// The host's forms of what device/sift.hpp describes.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/list_parts.hpp>

namespace serrate::detail {

/// Offsets plus items that a share sifts at once, within the first-level cache.
inline constexpr Index host_sift_entries = 2048;

/// Drops the repeats of one share, without a branch on the length of a list.
template <class T>
class RepeatSieve {
 public:
  /// The kept items go to `to`, which may be where they are or before.
  RepeatSieve(Window<const Index> offsets, const T* items, T* to, Out<Index> kept_offsets)
      : offsets_(offsets), items_(items), to_(to), kept_offsets_(kept_offsets) {}

  [[nodiscard]] Index kept() const { return kept_; }

  /// False if the offsets are out of order.
  bool take(const ListPart& part) {
    const Index size = part.items.end - part.items.begin;
    const auto cell_of = [&](Index k) { return wrapping_subtract(offsets_[k], part.items.begin); };
    std::array<Byte, host_sift_entries + 1> is_head;
    std::memset(is_head.data(), 0, size + 1);
    is_head[0] = part.heads.begin > 0 && cell_of(part.heads.begin - 1) == 0;
    for (Index k = part.heads.begin; k < part.heads.end; ++k) {
      if (!is_below(cell_of(k), size + 1) || offsets_[k] < offsets_[greater(k - 1, 0)])
        return false;
      is_head[cell_of(k)] = 1;
    }
    std::array<T, host_sift_entries> own;
    std::array<std::uint16_t, host_sift_entries + 1> before;
    T previous = size > 0 && part.items.begin > 0 ? load(items_ + part.items.begin - 1) : T{};
    unsigned count = 0;
    for (Index cell = 0; cell < size; ++cell) {
      const T item = load(items_ + part.items.begin + cell);
      before[cell] = count;
      own[count] = item;
      count += is_head[cell] | unsigned{item != previous};
      previous = item;
    }
    before[size] = count;
    for (Index k = part.heads.begin; k < part.heads.end; ++k) {
      kept_offsets_.store(k, kept_ + before[cell_of(k)]);
    }
    if (count > 0) std::memcpy(to_ + kept_, own.data(), count * sizeof(T));
    kept_ += count;
    return true;
  }

 private:
  Window<const Index> offsets_;
  const T* items_;
  T* to_;
  Out<Index> kept_offsets_;
  Index kept_ = 0;
};

/// Several shares sift into a copy, or one would overwrite what another has yet to read.
template <class T>
void drop_repeats(HostEngine& engine, Out<T> items, Window<const Index> offsets,
                  Out<Index> kept_offsets) {
  struct Sifted {
    Range heads;
    const T* items;
    Index count;
  };
  const ListEntries lists(offsets, items.size());
  const Index entries = lists.count();
  if (entries < 0) return items.fault().raise();
  const Index shares = engine.shares_for(entries);
  T* const copy = shares == 1 ? items.data() : engine.scratch<T>(entries - offsets.size()).data();
  Sifted* const sifted = engine.scratch<Sifted>(shares).data();
  for_shares(engine, "sift", shares, [=](Index share) {
    const Range own{share_begin(entries, shares, share), share_begin(entries, shares, share + 1)};
    const ListPart whole = lists.part(own);
    sifted[share] = {};
    if (!whole.is_valid) return items.fault().raise();
    T* const to = copy + (whole.items.begin - offsets[0]);
    RepeatSieve<T> sieve(offsets, items.data(), to, kept_offsets);
    Index first = whole.heads.begin;
    for (Index at = own.begin; at < own.end; at += host_sift_entries) {
      const Index end = lesser(at + host_sift_entries, own.end);
      const Index next = lists.heads_among(end, first, first + end - at);
      const ListPart part = lists.part({at, end}, {first, next});
      if (!part.is_valid || part.items.end > whole.items.end || !sieve.take(part)) {
        return items.fault().raise();
      }
      first = next;
    }
    sifted[share] = {whole.heads, to, sieve.kept()};
  });
  for_shares(engine, "join", shares == 1 ? 0 : shares, [=](Index share) {
    Index before = 0;
    for (Index earlier = 0; earlier < share; ++earlier) before += sifted[earlier].count;
    const Sifted own = sifted[share];
    const Window<T> to = items.subspan(before, own.count);
    if (to.size() > 0) std::memcpy(to.data(), own.items, to.size() * sizeof(T));
    for (Index k = own.heads.begin; k < own.heads.end; ++k) {
      kept_offsets.store(k, kept_offsets[k] + before);
    }
  });
}

inline void keep_strings(HostEngine& engine, Out<Byte> bytes, Window<const Index> offsets,
                         Ranks kept, Out<Index> kept_offsets, Out<Index> kept_count) {
  const Index count = kept.total();
  const Window<Index> places = kept_offsets.subspan(0, count + 1);
  if (places.size() == 0) return;
  kept_count.store(0, count + 1);
  Index* const sources = engine.scratch<Index>(count).data();
  compact(engine, kept, [=](Index string, Index place) {
    sources[place] = offsets[string];
    const Index size = wrapping_subtract(offsets[string + 1], offsets[string]);
    const bool is_inside =
        is_below(size, bytes.size() + 1) && is_below(offsets[string], bytes.size() - size + 1);
    if (!is_inside && size != 0) bytes.fault().raise();
    places.store(place, is_inside ? size : 0);
  });
  scan(
      engine, count, Add{}, [=](Index place) { return places[place]; },
      [=](Index place, Index before) { places.store(place, within(before, bytes)); });

  const Out<Byte> copy = engine.scratch<Byte>(places[count]);
  concatenate(engine, copy, {places.data(), count + 1}, bytes, {sources, count});
  piece_map(engine, copy.size(), [=](Range piece) {
    std::memcpy(bytes.data() + piece.begin, copy.data() + piece.begin, piece.end - piece.begin);
  });
}

}  // namespace serrate::detail
