#include <serrate/kernels/strings_order.hpp>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/string_order.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/new_strings.hpp>
#include <serrate/kernels/primitives/device/sift.hpp>
#else
#include <serrate/kernels/primitives/host/alone.hpp>
#include <serrate/kernels/primitives/host/new_strings.hpp>
#include <serrate/kernels/primitives/host/sift.hpp>
#endif

namespace serrate::detail::list_offset_array {
namespace {

template <class Engine, class Offset>
In<Index> widen(Engine& engine, In<Offset> offsets, Index count) {
  const Window<const Offset> narrow = offsets.subspan(0, count);
  const Out<Index> wide = engine.template scratch<Index>(count);
  const auto offset = SERRATE_LAMBDA(Index i) { return narrow[i]; };
  tabulate(engine, wide, count, offset);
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
  scan(engine, order.size(), Greatest{}, head, subtract);
}

}  // namespace

template <class Engine, OffsetType Offset>
void argsort_strings(Engine& engine, Out<Index> carry, In<Index> parents, Index strings,
                     In<std::uint8_t> bytes, In<Offset> starts, In<Offset> stops, bool /*stable*/,
                     bool ascending, bool local) {
  strings = within(strings, carry, parents, starts, stops);
  const Bounds bounds(widen(engine, starts, strings), widen(engine, stops, strings), strings);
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
  const Strings strings{bytes, Bounds(offsets, greater(offset_count, 1) - 1)};
  const Index count = strings.bounds.count();
  const Window<Index> places = sorted_offsets.subspan(0, count + 1);
  if (places.size() == 0) return;
  order_strings(engine, {places.data(), count}, strings, {}, ascending);

  // Each string's number gives way to its size, and the sizes are scanned where they lie.
  const Window<Index> sources = engine.template scratch<Index>(count).subspan(0, count);
  const auto locate = SERRATE_LAMBDA(Index i) {
    const Range string = strings.rest(places[i], 0);
    sources.store(i, string.begin);
    places.store(i, string.end - string.begin);
  };
  map(engine, count, locate);
  const auto size = SERRATE_LAMBDA(Index i) { return places[i]; };
  const auto place = SERRATE_LAMBDA(Index i, Index before) {
    places.store(i, within(before, sorted));
  };
  scan(engine, count, Add{}, size, place);
  concatenate(engine, sorted, {places.data(), places.size()}, bytes, {sources.data(), count});
}
SERRATE_COMPILE(sort_asstrings, SERRATE_NO_TYPES)

template <class Engine>
void unique_strings(Engine& engine, InOut<std::uint8_t> bytes, In<Index> offsets,
                    Index offset_count, Out<Index> kept_offsets, Out<Index> kept_count) {
  const Index count = lists_within(greater(offset_count, 1) - 1, offsets);
  const Window<const Index> bounds = offsets.subspan(0, count + 1);
  if (bounds.size() == 0) return;
#ifndef SERRATE_FOR_DEVICE
  if (engine.shares_for(count + bytes.size()) == 1) {
    return drop_repeated_strings_alone(engine, bytes, bounds, kept_offsets, kept_count);
  }
#endif
  const Ranks kept = rank_new_strings(engine, {bytes_of(bytes.data(), bytes.size()), bounds});
  keep_strings(engine, bytes, bounds, kept, kept_offsets, kept_count);
}
SERRATE_COMPILE(unique_strings, SERRATE_NO_TYPES)

}  // namespace serrate::detail::numpy_array
