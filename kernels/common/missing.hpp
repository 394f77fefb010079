// What the kernels of option types share, whether an index or a mask says which items are missing.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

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

/// The run of the items from `first` on.
template <OffsetType Offset>
struct ItemsFrom {
  const Offset* first;

  [[nodiscard]] const Offset* items_read() const { return first; }
  SERRATE_FUNCTION Index operator()(Index rank) const { return load(first + rank); }
};

/// Whether an item of an index is present.
struct IsPresent {
  SERRATE_FUNCTION bool operator()(Index /*i*/, Index item) const { return !is_missing(item); }
};

/// Whether a byte of a mask says `wanted`.
struct MaskIs {
  bool wanted;

  SERRATE_FUNCTION bool operator()(Index /*i*/, std::int8_t byte) const {
    return (byte != 0) == wanted;
  }
};

/// For `select`: the position of each kept item.
struct KeptPosition {
  SERRATE_FUNCTION Index operator()(Index i, Index /*slot*/) const { return i; }
};

/// For `select`: each kept item itself.
template <IntegerType Item>
struct KeptItem {
  Window<const Item> items;

  [[nodiscard]] const Item* items_read() const { return items.data(); }
  SERRATE_FUNCTION Item operator()(Index i, Index /*slot*/) const { return items[i]; }
};

/// For `select`: how many items before each kept one were dropped.
struct DroppedBefore {
  SERRATE_FUNCTION Index operator()(Index i, Index slot) const { return i - slot; }
};

/// The same, on top of the item's own entry in `shifts`.
struct ShiftedByDropped {
  In<Index> shifts;

  SERRATE_FUNCTION Index operator()(Index i, Index slot) const {
    return wrapping_add(shifts[i], i - slot);
  }
};

/// Keeps the items in the one list of `covered` that `keep` does.
template <class Keep>
struct KeepCovered {
  Lists<Index> covered;
  Keep keep;

  template <class Item>
  SERRATE_FUNCTION bool operator()(Index i, Item item) const {
    const ListBounds all = covered[0];
    return (i >= all.start) & (i < all.stop) & keep(i, item);
  }
};

/// Selects among the items from the first offset to the last, which the host need not know, and
/// stores the `lists.size() + 1` offsets of the kept ones. A list that is reversed or leaves the
/// items is a fault.
template <class Engine, class Item, class Keep, class Emit>
static Selection select_in_lists(Engine& engine, Lists<Index> lists, In<Item> items, Keep keep,
                                 Emit emit, Out<Index> emitted, Out<Index> kept_offsets) {
  const Selection kept = select(engine, over(lists.size() > 0 ? none : 0, items),
                                KeepCovered<Keep>{lists.joined(), keep}, emit, emitted);
  const auto kept_before = SERRATE_LAMBDA(Index i)->Index {
    if (i == 0) return 0;
    const ListBounds list = lists[i - 1];
    const bool leaves = list.start < 0 || list.stop > kept.size();
    if (list.is_reversed() || (leaves && list.size != 0)) items.fault().raise();
    return kept.before(list.stop);
  };
  map(engine, over(lists.size() + 1), kept_before, kept_offsets);
  return kept;
}

}  // namespace serrate::detail
