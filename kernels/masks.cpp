#include <serrate/kernels/masks.hpp>

#include <serrate/kernels/common/missing.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::masks {

template <class Engine>
void mask_of_both(Engine& engine, Out<std::int8_t> mask, In<std::int8_t> left,
                  In<std::int8_t> right, Index length, bool negate) {
  const auto is_set = SERRATE_LAMBDA(Index /*i*/, std::int8_t first, std::int8_t second) {
    return (first != 0 && second != 0) != negate;
  };
  map(engine, over(within(length, left, right), left, right), is_set, mask);
}
SERRATE_COMPILE(mask_of_both, SERRATE_NO_TYPES)

template <class Engine>
void mask_of_present(Engine& engine, Out<std::int8_t> mask, In<Index> index, Index length) {
  map(engine, over(index.subspan(0, length)), IsPresent{}, mask);
}
SERRATE_COMPILE(mask_of_present, SERRATE_NO_TYPES)

template <class Engine>
void mask_of_non_empty(Engine& engine, Out<std::int8_t> mask, In<Index> offsets, Index lists) {
  const auto has_items = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return list.stop > list.start;
  };
  map(engine, over(Lists(offsets, lists)), has_items, mask);
}
SERRATE_COMPILE(mask_of_non_empty, SERRATE_NO_TYPES)

template <class Engine>
void positions_or(Engine& engine, Out<Index> positions, In<std::int8_t> mask, Index length,
                  Index fallback) {
  const auto position = SERRATE_LAMBDA(Index i, std::int8_t byte) {
    const Index is_set = -Index{byte != 0};  // No branch, since masks come at random.
    return (i & is_set) | (fallback & ~is_set);
  };
  map(engine, over(mask.subspan(0, length)), position, positions);
}
SERRATE_COMPILE(positions_or, SERRATE_NO_TYPES)

template <class Engine>
void ranks_of_set(Engine& engine, Out<Index> ranks, In<std::int8_t> mask, Index length) {
  store_slots(engine, select(engine, over(first_items(mask, length)), MaskIs{true}), ranks);
}
SERRATE_COMPILE(ranks_of_set, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void mask_lists(Engine& engine, Out<Index> positions, Out<Index> new_offsets, In<std::int8_t> mask,
                Index length, In<Offset> offsets, Index offset_count) {
  const Selection set =
      select(engine, over(first_items(mask, length)), MaskIs{true}, KeptPosition{}, positions);
  const Window<const Offset> edges = first_items(offsets, offset_count);
  const Index last = edges.size() - 1;
  if (last < 0) return map(engine, over(1), TotalKept{set}, new_offsets);
  const auto kept_before = SERRATE_LAMBDA(Index i, Index edge) {
    Check check = pass;
    if (i < last && edges[i + 1] < edge) check = fail(Error::offsets_decrease, i);
    if (i == 0 && edge != 0) check = fail(Error::slice_does_not_fit, i);
    if (i == last && edge != set.size()) check = fail(Error::slice_does_not_fit, i);
    return checked(set.before(edge), check);
  };
  map(engine, over(edges), kept_before, new_offsets);
}
SERRATE_COMPILE(mask_lists, SERRATE_SIGNED_OFFSET_TYPES)

template <class Engine, IntegerType Item>
void keep_items(Engine& engine, Out<Item> out, In<Item> items, In<std::int8_t> mask, Index length) {
  const Window<const std::int8_t> bytes = first_items(mask, within(length, items));
  select(engine, over(bytes), MaskIs{true}, KeptItem<Item>{items.subspan(0, bytes.size())}, out);
}
SERRATE_COMPILE(keep_items, SERRATE_UNSIGNED_TYPES)

template <class Engine>
void offsets_of_kept(Engine& engine, Out<Index> new_offsets, In<std::int8_t> mask, Index length,
                     In<Index> offsets, Index offset_count) {
  const Selection set = select(engine, over(first_items(mask, length)), MaskIs{true});
  const auto kept_before = SERRATE_LAMBDA(Index /*i*/, Index edge) { return set.before(edge); };
  map(engine, over(first_items(offsets, offset_count)), kept_before, new_offsets);
}
SERRATE_COMPILE(offsets_of_kept, SERRATE_NO_TYPES)

}  // namespace serrate::detail::masks
