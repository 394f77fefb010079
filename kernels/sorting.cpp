#include <serrate/kernels/sorting.hpp>

#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/segmented_sort.hpp>

namespace serrate::detail::sorting {
namespace {

/// The positions that the lists cover, which are none if there are no offsets. Blocks.
Range span_of(EngineBase& engine, In<Index> offsets, Index offset_count, Index length) {
  if (offset_count == 0) return {0, 0};
  return {clamp(engine.read(offsets, 0), 0, length),
          clamp(engine.read(offsets, offset_count - 1), 0, length)};
}

template <class T>
In<T> front_of(In<T> items, Index count) {
  return {items.data(), within(count, items), items.fault()};
}

template <class Engine, class Bits>
void copy_items(Engine& engine, Out<Bits> out, In<Bits> items, Index count) {
  const Window<const Bits> source = items.subspan(0, count);
  const auto item = SERRATE_LAMBDA(Index i) { return source[i]; };
  tabulate(engine, out, source.size(), item);
}

template <class Engine>
void store_positions(Engine& engine, Out<Index> out, Index begin, Index end) {
  const auto position = SERRATE_LAMBDA(Index i) { return begin + i; };
  tabulate(engine, out.from(begin), end - begin, position);
}

template <class Engine, class Offset>
In<Index> widen_capped(Engine& engine, In<Offset> offsets, Index count, Index length) {
  const Window<const Offset> narrow = offsets.subspan(0, count);
  const Out<Index> wide = engine.template scratch<Index>(count);
  const auto offset = SERRATE_LAMBDA(Index i) { return capped(narrow[i], length); };
  tabulate(engine, wide, count, offset);
  return wide;
}

}  // namespace

template <class Engine, ItemType T>
void sort(Engine& engine, Out<T> sorted, In<T> items, Index length, In<Index> offsets,
          Index offset_count, bool ascending, bool /*stable*/) {
  offset_count = within(offset_count, offsets);
  const Range lists = span_of(engine, offsets, offset_count, greater(length, 0));
  copy_items(engine, sorted.template as<BitsOf<T>>(), items.template as<BitsOf<T>>(), lists.begin);
  segmented_sort(engine, sorted, front_of(items, lists.end), offsets, offset_count - 1, ascending);
}
SERRATE_COMPILE(sort, SERRATE_ITEM_TYPES)

template <class Engine, ItemType T, SortOffsetType Offset>
void argsort(Engine& engine, Out<Index> ranks, In<T> items, Index length, In<Offset> offsets,
             Index offset_count, bool ascending, bool stable) {
  length = within(length, ranks);
  offset_count = within(offset_count, offsets);
  if constexpr (std::is_same_v<Offset, Index>) {
    const Range lists = span_of(engine, offsets, offset_count, length);
    store_positions(engine, ranks, 0, lists.begin);
    store_positions(engine, ranks, lists.end, length);
    if (lists.begin == lists.end) return;
    segmented_argsort(engine, ranks, front_of(items, lists.end), offsets, offset_count - 1,
                      ascending);
  } else {
    argsort(engine, ranks, items, length, widen_capped(engine, offsets, offset_count, length),
            offset_count, ascending, stable);
  }
}
SERRATE_COMPILE(argsort, SERRATE_ARGSORT_TYPES)

}  // namespace serrate::detail::sorting
