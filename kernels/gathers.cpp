#include <serrate/kernels/gathers.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::gathers {

template <class Engine, IntegerType Item>
void copy_items(Engine& engine, Out<Item> out, In<Item> items, Index length) {
  const Window<const Item> source = items.subspan(0, length);
  const auto item = SERRATE_LAMBDA(Index i) { return source[i]; };
  tabulate(engine, out, source.size(), item);
}
SERRATE_COMPILE(copy_items, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void gather(Engine& engine, Out<Item> out, In<Item> items, In<Index> index, Index length,
            Index shift, bool zero_outside) {
  const Window<const Index> picks = index.subspan(0, length);
  const auto item = SERRATE_LAMBDA(Index i) {
    const Index position = from_end_if_negative(picks[i], shift);
    return items.has(position) || !zero_outside ? items[position] : Item{0};
  };
  tabulate(engine, out, picks.size(), item);
}
SERRATE_COMPILE(gather, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void gather_joined(Engine& engine, Out<Item> out, In<Item> left, Index left_size, In<Item> right,
                   Index right_size, In<Index> index, Index length) {
  const Index split = within(left_size, left);
  const Index size = split + within(right_size, right);
  const Window<const Index> picks = index.subspan(0, length);
  const auto origin = reinterpret_cast<std::uintptr_t>(left.data());
  const auto gap = reinterpret_cast<std::uintptr_t>(right.data()) - origin - split * sizeof(Item);
  const auto item = SERRATE_LAMBDA(Index i) {
    const Index position = picks[i];
    if (!is_below(position, size)) return Item{0};
    // A mask picks the source, since a branch on it would be missed at the end of every list.
    const std::uintptr_t jump = gap & (0 - std::uintptr_t{position >= split});
    const std::uintptr_t address = origin + jump + position * sizeof(Item);
    return load(reinterpret_cast<const Item*>(address));  // NOLINT(performance-no-int-to-ptr)
  };
  tabulate(engine, out, picks.size(), item);
}
SERRATE_COMPILE(gather_joined, SERRATE_UNSIGNED_TYPES)

template <class Engine, IntegerType Item>
void choose(Engine& engine, Out<Item> out, In<std::int8_t> mask, In<Item> if_set, In<Item> if_clear,
            Index length) {
  length = within(length, mask, if_set, if_clear);
  const Window<const std::int8_t> bytes = mask.subspan(0, length);
  const Window<const Item> firsts = if_set.subspan(0, length);
  const Window<const Item> seconds = if_clear.subspan(0, length);
  const auto item = SERRATE_LAMBDA(Index i) {
    const Item first = firsts[i];  // Both are loaded, so that the choice needs no branch.
    const Item second = seconds[i];
    return bytes[i] != 0 ? first : second;
  };
  tabulate(engine, out, length, item);
}
SERRATE_COMPILE(choose, SERRATE_UNSIGNED_TYPES)

}  // namespace serrate::detail::gathers
