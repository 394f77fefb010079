#include <serrate/kernels/gathers.hpp>

#include <algorithm>
#include <cstring>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::gathers {
namespace {

template <class Item>
struct JoinItems {
  Out<Item> out;
  In<Item> left;
  In<Item> right;
  Lists<Index> lefts;
  Lists<Index> rights;

  SERRATE_FUNCTION void operator()(Place item) const {
    const ListBounds first = lefts[item.list];
    const Index split = distance(first.start, first.stop);
    out.store(item.slot, item.rank < split
                             ? left[wrapping_add(first.start, item.rank)]
                             : right[wrapping_add(rights[item.list].start, item.rank - split)]);
  }

  void visit_list(Index list, Range slots, Range owned) const {
    const ListBounds first = lefts[list];
    const Index split =
        slots.begin + lesser(distance(first.start, first.stop), slots.end - slots.begin);
    copy(left, first.start, {slots.begin, split}, owned);
    copy(right, rights[list].start, {split, slots.end}, owned);
  }

  /// A few items are copied as a whole block, whose surplus later lists overwrite.
  void copy(const In<Item>& items, Index start, Range slots, Range owned) const {
    const Index begin = greater(slots.begin, owned.begin);
    const Index count = lesser(slots.end, owned.end) - begin;
    start = wrapping_add(start, begin - slots.begin);
    const bool has_room = begin + fill_width <= lesser(owned.end, out.size()) && start >= 0 &&
                          start <= items.size() - fill_width;
    if (count <= fill_width && count >= 0 && has_room) {
      std::memcpy(out.data() + begin, items.data() + start, fill_width * sizeof(Item));
    } else if (count > 0) {
      const Window<const Item> from = items.subspan(start, count);
      const Window<Item> to = out.subspan(begin, count);
      std::copy_n(from.data(), lesser(from.size(), to.size()), to.data());
    }
  }
};

template <class Item>
struct PickedItem {
  [[maybe_unused]] static constexpr bool gives_target_item = true;

  In<Item> items;
  Index shift;
  bool zero_outside;

  SERRATE_FUNCTION Item operator()(Index /*i*/, Index pick) const {
    const Index position = from_end_if_negative(pick, shift);
    if (!zero_outside) return items[position];
    const Index is_inside = -Index{items.has(position)};  // No branch, since gaps come at random.
    return items.size() == 0 ? Item{0} : static_cast<Item>(items[position & is_inside] & is_inside);
  }
};

}  // namespace

template <class Engine, IntegerType Item>
void copy_items(Engine& engine, Out<Item> out, In<Item> items, Index length) {
  map(engine, over(items.subspan(0, length)), Itself{}, out);
}
SERRATE_COMPILE(copy_items, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void gather(Engine& engine, Out<Item> out, In<Item> items, In<Index> index, Index length,
            Index shift, bool zero_outside) {
  const PickedItem<Item> item{items, shift, zero_outside};
  map(engine, over(positions_in(items, index.subspan(0, length))), item, out);
}
SERRATE_COMPILE(gather, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void gather_joined(Engine& engine, Out<Item> out, In<Item> left, Index left_size, In<Item> right,
                   Index right_size, In<Index> index, Index length) {
  const Index split = within(left_size, left);
  const Index size = split + within(right_size, right);
  const auto origin = reinterpret_cast<std::uintptr_t>(left.data());
  const auto gap = reinterpret_cast<std::uintptr_t>(right.data()) - origin - split * sizeof(Item);
  const auto item = SERRATE_LAMBDA(Index /*i*/, Index position) {
    if (!is_below(position, size)) return Item{0};
    // A mask picks the source, since a branch on it would be missed at the end of every list.
    const std::uintptr_t jump = gap & (0 - std::uintptr_t{position >= split});
    const std::uintptr_t address = origin + jump + position * sizeof(Item);
    return load(reinterpret_cast<const Item*>(address));  // NOLINT(performance-no-int-to-ptr)
  };
  map(engine, over(index.subspan(0, length)), item, out);
}
SERRATE_COMPILE(gather_joined, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void join_items(Engine& engine, Out<Item> out, In<Index> new_offsets, In<Item> left,
                In<Index> left_offsets, In<Item> right, In<Index> right_offsets, Index lists) {
  const Lists lefts(left_offsets, lists);
  const Lists rights(right_offsets, lefts.size());
  const JoinItems<Item> visit{out, left, right, lefts, rights};
  for_each_item(engine, items_of(new_offsets, rights.size(), out.size()), visit);
}
SERRATE_COMPILE(join_items, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void choose(Engine& engine, Out<Item> out, In<std::int8_t> mask, In<Item> if_set, In<Item> if_clear,
            Index length) {
  const auto item = SERRATE_LAMBDA(Index /*i*/, std::int8_t byte, Item first, Item second) {
    return byte != 0 ? first : second;
  };
  map(engine, over(within(length, mask, if_set, if_clear), mask, if_set, if_clear), item, out);
}
SERRATE_COMPILE(choose, SERRATE_UNSIGNED_TYPES)

}  // namespace serrate::detail::gathers
