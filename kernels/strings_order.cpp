#include <serrate/kernels/strings_order.hpp>

#include <serrate/kernels/strings/order.hpp>

namespace serrate::detail::list_offset_array {
namespace {

template <class Engine, class Offset>
In<Index> widen(Engine& engine, In<Offset> offsets, Index count) {
  const Out<Index> wide = engine.template scratch<Index>(count);
  map(engine, over(count, offsets), Itself{}, wide);
  return wide;
}

template <class Engine>
In<Index> widen(Engine& /*engine*/, In<Index> offsets, Index /*count*/) {
  return offsets;
}

template <class Engine>
void count_from_heads(Engine& engine, Window<Index> order, Window<const Index> parents) {
  const auto head = SERRATE_LAMBDA(Index i) {
    return i & -Index{parents[i] != parents[greater(i - 1, 0)]};
  };
  const auto subtract = SERRATE_LAMBDA(Index next, Index first) {
    if (next > 0) order.store(next - 1, order[next - 1] - first);
  };
  scan(engine, over(order.size()), head, Greatest<>{}, subtract);
}

}  // namespace

template <class Engine, OffsetType Offset>
void argsort_strings(Engine& engine, Out<Index> carry, In<Index> parents, Index strings,
                     In<std::uint8_t> bytes, In<Offset> starts, In<Offset> stops, bool /*stable*/,
                     bool ascending, bool local) {
  strings = within(strings, carry, parents, starts, stops);
  const Lists bounds(widen(engine, starts, strings), widen(engine, stops, strings), strings);
  const Window<Index> order = carry.subspan(0, strings);
  order_strings(engine, order, Strings{bytes, bounds}, parents.subspan(0, strings), ascending);
  if (local) count_from_heads(engine, order, parents.subspan(0, strings));
}
SERRATE_COMPILE(argsort_strings, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::list_offset_array

namespace serrate::detail::numpy_array {

template <class Engine>
void sort_asstrings(Engine& engine, Out<std::uint8_t> sorted, In<std::uint8_t> bytes,
                    In<Index> offsets, Index offset_count, Out<Index> sorted_offsets,
                    bool ascending, bool /*stable*/) {
  const Strings strings{bytes, Lists(offsets, greater(offset_count, 1) - 1)};
  const Index count = strings.bounds.size();
  const Window<Index> places = sorted_offsets.subspan(0, count + 1);
  if (places.size() == 0) return;
  order_strings(engine, {places.data(), count}, strings, {}, ascending);

  // Each string's number gives way to its size.
  const Window<Index> sources = engine.template scratch<Index>(count).subspan(0, count);
  const auto locate = SERRATE_LAMBDA(Index i) {
    const Range string = strings.rest(places[i], 0);
    sources.store(i, string.begin);
    places.store(i, string.end - string.begin);
  };
  map(engine, over(count), locate);
  concatenate(engine, sorted, places, bytes, {sources.data(), count});
}
SERRATE_COMPILE(sort_asstrings, SERRATE_NO_TYPES)

template <class Engine>
void unique_strings(Engine& engine, InOut<std::uint8_t> bytes, In<Index> offsets,
                    Index offset_count, Out<Index> kept_offsets, Out<Index> kept_count) {
  const Index count = lists_within(greater(offset_count, 1) - 1, offsets);
  const Window<const Index> bounds = offsets.subspan(0, count + 1);
  if (bounds.size() == 0) return;
  drop_repeated_strings(engine, bytes, bounds, kept_offsets, kept_count);
}
SERRATE_COMPILE(unique_strings, SERRATE_NO_TYPES)

}  // namespace serrate::detail::numpy_array
