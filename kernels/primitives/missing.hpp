// What the kernels of option types share, whether an index or a mask says which items are missing.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/host/ranks.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

/// The first `count` items of a span, or all of them and a fault if there are fewer.
template <class Span>
auto first_items(const Span& span, Index count) {
  return span.subspan(0, within(count, span));
}

/// `value` if `present` and otherwise -1. Missing items come at random, so it takes no branch.
SERRATE_FUNCTION Index or_missing(bool present, Index value) {
  return value | (Index{present} - 1);
}

/// `span[i]` if `wanted`, and otherwise any value and no fault. It takes no branch on `wanted`.
template <class T>
SERRATE_FUNCTION T load_or_any(bool wanted, const In<T>& span, Index i) {
  const Index at = i & -Index{wanted};
  return span.has(at) || wanted ? span[at] : T{};
}

/// The run of `count` positions from `first`, and then -1.
struct PaddedRun {
  Index first;
  Index count;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return or_missing(rank < count, wrapping_add(first, rank));
  }
};

/// Whether an item of an index is present.
template <OffsetType Offset>
struct PresentInIndex {
  Window<const Offset> index;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return index.size(); }
  SERRATE_FUNCTION bool operator()(Index i) const { return !is_missing(index[i]); }
  [[gnu::always_inline]] void prepare(Index first, Index count) const {
    prepare_tile(index, first, count);
  }
};

template <OffsetType Offset>
PresentInIndex<Offset> presence(In<Offset> index, Index length) {
  return {first_items(index, length)};
}

/// Whether an item of a byte mask is present.
struct PresentInMask {
  Window<const std::int8_t> mask;
  bool valid_when;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return mask.size(); }
  SERRATE_FUNCTION bool operator()(Index i) const { return (mask[i] != 0) == valid_when; }
};

inline PresentInMask presence(In<std::int8_t> mask, Index length, bool valid_when) {
  return {first_items(mask, length), valid_when};
}

template <class Engine, class Present>
Ranks rank_present(Engine& engine, Present present) {
  return rank(engine, present.size(), present);
}

/// Stores the rank of each kept item, and -1 for the others.
template <class Engine, class T>
static void store_ranks(Engine& engine, Out<T> out, Ranks ranks) {
  if constexpr (is_host<Engine>) return spread_ranks(engine, out, ranks, {0, ranks.size()});
  const auto value = SERRATE_LAMBDA(Index i) { return ranks.rank_or_missing(i); };
  tabulate(engine, out, ranks.size(), value);
}

/// Stores, for each present item, how many items before it are missing.
template <class Engine, class Present>
static void store_shifts(Engine& engine, Out<Index> out, Present present) {
  const auto shift = SERRATE_LAMBDA(Index i, Index kept) { return i - kept; };
  compact(engine, present.size(), present, storing_kept(shift, out));
}

/// The same, on top of the item's own entry in `shifts`.
template <class Engine, class Present>
static void store_shifts(Engine& engine, Out<Index> out, Present present, In<Index> shifts) {
  const auto shift = SERRATE_LAMBDA(Index i, Index kept) {
    return wrapping_add(shifts[i], i - kept);
  };
  compact(engine, present.size(), present, storing_kept(reading(engine, shift, shifts), out));
}

/// For `storing_kept`: the position of each kept item.
struct KeptPosition {
  SERRATE_FUNCTION Index operator()(Index i, Index /*kept*/) const { return i; }
};

/// For `storing_kept`: each kept item itself.
template <OffsetType Offset>
struct KeptItem {
  Window<const Offset> items;

  SERRATE_FUNCTION Index operator()(Index i, Index /*kept*/) const { return items[i]; }
};

/// The positions that some lists cover, from their first offset to their last. The host need not
/// know either, so launches go over a whole buffer and ask for each position.
class Coverage {
 public:
  Coverage(In<Index> offsets, Index lists) : lists_(lists_within(lists, offsets)) {
    if (lists_ > 0) offsets_ = offsets.subspan(0, lists_ + 1);
  }

  [[nodiscard]] SERRATE_FUNCTION Index lists() const { return lists_; }

  /// This and `covers` require a list.
  [[nodiscard]] SERRATE_FUNCTION Index offset(Index list) const { return offsets_[list]; }

  [[nodiscard]] SERRATE_FUNCTION bool covers(Index position) const {
    const bool started = position >= offsets_[0];
    const bool stopped = position >= offsets_[lists_];
    return started && !stopped;
  }

 private:
  Index lists_;
  Window<const Index> offsets_;
};

/// Keeps the covered items for which `present` says `wanted`.
template <class Present>
struct Covered {
  Coverage coverage;
  Present present;
  bool wanted;

  [[nodiscard]] Index size() const { return coverage.lists() == 0 ? 0 : present.size(); }

  SERRATE_FUNCTION bool operator()(Index i) const {
    const bool matches = present(i) == wanted;
    return coverage.covers(i) && matches;
  }
};

#ifndef SERRATE_FOR_DEVICE
/// The host asks for the coverage once a word.
template <class Present>
std::uint64_t flag_word(const Covered<Present>& keep, Index word, Index count) {
  if (count == 0) return 0;
  const Index first = word * Ranks::word_bits;
  const auto before = [=](Index position) {
    const Index bits = distance(first, lesser(position, count));
    return bits >= Ranks::word_bits ? UINT64_MAX : (std::uint64_t{1} << bits) - 1;
  };
  const Coverage& coverage = keep.coverage;
  const std::uint64_t present = flag_word(keep.present, word, count);
  return (keep.wanted ? present : ~present) & before(coverage.offset(coverage.lists())) &
         ~before(coverage.offset(0));
}
#endif

/// Emits the covered items for which `present` says `wanted`, and stores the `lists + 1` offsets
/// of those items in `kept_offsets`. A list that is reversed or leaves the items is a fault.
template <class Engine, class Present, class Emit>
static Ranks compact_in_lists(Engine& engine, Out<Index> kept_offsets, Coverage coverage,
                              Present present, bool wanted, Emit emit) {
  const Covered<Present> keep{coverage, present, wanted};
  const Ranks ranks = compact(engine, keep.size(), keep, emit);
  const Fault fault = engine.fault();
  const auto kept_before = SERRATE_LAMBDA(Index list)->Index {
    if (list == 0) return 0;
    const Index start = coverage.offset(list - 1);
    const Index stop = coverage.offset(list);
    if (stop < start || ((start < 0 || stop > ranks.size()) && stop != start)) fault.raise();
    return ranks.before(stop);
  };
  tabulate(engine, kept_offsets, coverage.lists() + 1, kept_before);
  return ranks;
}

/// As `store_ranks`, at the covered positions alone.
template <class Engine>
static void store_ranks(Engine& engine, Out<Index> out, Ranks ranks, Coverage coverage) {
  if constexpr (is_host<Engine>) {
    if (coverage.lists() == 0) return;
    return spread_ranks(engine, out, ranks,
                        {coverage.offset(0), coverage.offset(coverage.lists())});
  }
  const auto visit = SERRATE_LAMBDA(Index i) {
    const Index value = ranks.rank_or_missing(i);
    if (coverage.covers(i)) out.store(i, value);
  };
  map(engine, ranks.size(), visit);
}

}  // namespace serrate::detail
