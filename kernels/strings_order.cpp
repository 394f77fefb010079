#include <serrate/kernels/strings_order.hpp>

#include <serrate/kernels/primitives/bytes.hpp>
#include <serrate/kernels/primitives/primitives.hpp>
#include <serrate/kernels/primitives/string_order.hpp>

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
namespace {

struct Tally {
  struct State {
    Index strings;
    Index bytes;
  };
  SERRATE_FUNCTION static State neutral() { return {0, 0}; }
  SERRATE_FUNCTION static State combine(State a, State b) {
    return {a.strings + b.strings, wrapping_add(a.bytes, b.bytes)};
  }
};

}  // namespace

template <class Engine>
void sort_asstrings(Engine& engine, Out<std::uint8_t> sorted, In<std::uint8_t> bytes,
                    In<Index> offsets, Index offset_count, Out<Index> sorted_offsets,
                    bool ascending, bool /*stable*/) {
  const Strings strings{bytes, Bounds(offsets, greater(offset_count, 1) - 1)};
  const Index count = strings.bounds.count();
  const Window<Index> places = sorted_offsets.subspan(0, count + 1);
  if (places.size() == 0) return;
  const Window<Index> order = engine.template scratch<Index>(count).subspan(0, count);
  order_strings(engine, order, strings, {}, ascending);

  // Each string's number gives way to its start, and the sizes are scanned where they lie.
  const auto locate = SERRATE_LAMBDA(Index i) {
    const Range string = strings.rest(order[i], 0);
    order.store(i, string.begin);
    places.store(i, string.end - string.begin);
  };
  map(engine, count, locate);
  const auto size = SERRATE_LAMBDA(Index i) { return places[i]; };
  const auto place = SERRATE_LAMBDA(Index i, Index before) {
    places.store(i, within(before, sorted));
  };
  scan(engine, count, Add{}, size, place);
  concatenate(engine, sorted, {places.data(), places.size()}, bytes, {order.data(), count});
}
SERRATE_COMPILE(sort_asstrings, SERRATE_NO_TYPES)

template <class Engine>
void unique_strings(Engine& engine, InOut<std::uint8_t> bytes, In<Index> offsets,
                    Index offset_count, Out<Index> kept_offsets, Out<Index> kept_count) {
  const Strings strings{bytes, Bounds(offsets, greater(offset_count, 1) - 1)};
  const Index count = strings.bounds.count();
  const Window<const Index> sources = offsets.subspan(0, count + 1);
  if (sources.size() == 0) return;

  const Out<int> differs = engine.template scratch<int>(count);
  const auto differs_in_size = SERRATE_LAMBDA(Index i) {
    const Index size = strings.bounds.size(i);
    if (size < 0 || sources[i] < 0 || sources[i + 1] > bytes.size()) bytes.fault().raise();
    return i == 0 || size != strings.bounds.size(i - 1);
  };
  tabulate(engine, differs, count, differs_in_size);
  const auto compare = SERRATE_LAMBDA(Range piece) {
    for (Parts part(sources, piece); part.next();) {
      const Index i = part.string();
      const Index size = strings.bounds.size(i);
      const Index earlier = wrapping_subtract(part.begin(), size);
      if (i == 0 || size != strings.bounds.size(i - 1) || !bytes.has(earlier)) continue;
      const Index same = common_prefix(strings.all(), earlier, part.begin(), part.size());
      if (same < part.size()) atomic_store(differs, i, 1);
    }
  };
  piece_map(engine, bytes.size(), compare);

  // A dropped string is an empty one among `places`.
  const Out<Index> places = engine.template scratch<Index>(count + 1);
  const Window<const int> is_kept = In<int>(differs).subspan(0, count);
  const auto kept = SERRATE_LAMBDA(Index i) {
    return Tally::State{is_kept[i], is_kept[i] * clamp(strings.bounds.size(i), 0, bytes.size())};
  };
  const auto place = SERRATE_LAMBDA(Index i, Tally::State before) {
    places.store(i, before.bytes);
    if (i == count || is_kept[i] != 0) kept_offsets.store(before.strings, before.bytes);
    if (i == count) kept_count.store(0, before.strings + 1);
  };
  scan(engine, count, Tally{}, kept, place);

  // The bytes move through a copy, or one thread would overwrite what another has yet to read.
  const Out<Byte> copy = engine.template scratch<Byte>(bytes.size());
  const Window<const Index> moved = In<Index>(places).subspan(0, count + 1);
  concatenate(engine, copy, moved, bytes, sources);
  const auto copy_back = SERRATE_LAMBDA(Range piece) {
    const Index size = distance(piece.begin, lesser(piece.end, moved[count]));
    if (size > 0) Writer<Engine>(bytes.subspan(piece.begin, size)).copy(copy, piece.begin, size);
  };
  piece_map(engine, bytes.size(), copy_back);
}
SERRATE_COMPILE(unique_strings, SERRATE_NO_TYPES)

}  // namespace serrate::detail::numpy_array
