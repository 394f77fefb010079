#include <serrate/kernels/masks.hpp>

#include <serrate/kernels/primitives/missing.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::masks {

template <class Engine>
void mask_of_both(Engine& engine, Out<std::int8_t> mask, In<std::int8_t> left,
                  In<std::int8_t> right, Index length, bool negate) {
  length = within(length, left, right);
  const Window<const std::int8_t> firsts = left.subspan(0, length);
  const Window<const std::int8_t> seconds = right.subspan(0, length);
  const auto is_set = SERRATE_LAMBDA(Index i) {
    const bool first = firsts[i] != 0;
    const bool second = seconds[i] != 0;
    return (first && second) != negate;
  };
  tabulate(engine, mask, length, is_set);
}
SERRATE_COMPILE(mask_of_both, SERRATE_NO_TYPES)

template <class Engine>
void mask_of_present(Engine& engine, Out<std::int8_t> mask, In<Index> index, Index length) {
  const Window<const Index> items = index.subspan(0, length);
  const auto is_present = SERRATE_LAMBDA(Index i) { return items[i] >= 0; };
  tabulate(engine, mask, items.size(), is_present);
}
SERRATE_COMPILE(mask_of_present, SERRATE_NO_TYPES)

template <class Engine>
void mask_of_non_empty(Engine& engine, Out<std::int8_t> mask, In<Index> offsets, Index lists) {
  const Bounds bounds(offsets, lists);
  const auto has_items = SERRATE_LAMBDA(Index i) { return bounds.stop(i) > bounds.start(i); };
  tabulate(engine, mask, bounds.count(), has_items);
}
SERRATE_COMPILE(mask_of_non_empty, SERRATE_NO_TYPES)

template <class Engine>
void positions_or(Engine& engine, Out<Index> positions, In<std::int8_t> mask, Index length,
                  Index fallback) {
  const Window<const std::int8_t> bytes = mask.subspan(0, length);
  const auto position = SERRATE_LAMBDA(Index i) { return bytes[i] != 0 ? i : fallback; };
  tabulate(engine, positions, bytes.size(), position);
}
SERRATE_COMPILE(positions_or, SERRATE_NO_TYPES)

template <class Engine>
void ranks_of_set(Engine& engine, Out<Index> ranks, In<std::int8_t> mask, Index length) {
  store_ranks(engine, ranks, rank_present(engine, presence(mask, length, true)));
}
SERRATE_COMPILE(ranks_of_set, SERRATE_NO_TYPES)

template <class Engine, OffsetType Offset>
void mask_lists(Engine& engine, Out<Index> positions, Out<Index> new_offsets, In<std::int8_t> mask,
                Index length, In<Offset> offsets, Index offset_count) {
  const PresentInMask is_set = presence(mask, length, true);
  const Ranks set = compact(engine, is_set.size(), is_set, storing_kept(KeptPosition{}, positions));
  const Window<const Offset> edges = first_items(offsets, offset_count);
  const Index last = edges.size() - 1;
  if (last < 0) return tabulate(engine, new_offsets, 1, TotalOf{set});
  const auto kept_before = SERRATE_LAMBDA(Index i) {
    const Index edge = edges[i];
    const bool strays = (i == 0 && edge != 0) || (i == last && edge != set.size());
    const Check order = edges[lesser(i + 1, last)] < edge ? fail(Error::offsets_decrease, i) : pass;
    return checked(set.before(edge), strays ? fail(Error::slice_does_not_fit, i) : order);
  };
  checked_map(engine, edges.size(), storing(kept_before, new_offsets));
}
SERRATE_COMPILE(mask_lists, SERRATE_SIGNED_OFFSET_TYPES)

}  // namespace serrate::detail::masks
