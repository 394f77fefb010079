// Compiled once for the host and once for the device, as a file of kernels is.
#include "structure.hpp"

#include <serrate/kernels/primitives/missing.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::structure {
namespace {

/// Unequal offsets nearly always differ early, so long ones are first compared on so many items.
constexpr Index glance_items = 4096;
constexpr Index worth_a_glance = 64 * glance_items;

template <class Engine>
Ranks rank_set(Engine& engine, In<std::int8_t> mask) {
  return rank_present(engine, presence(mask, mask.size(), true));
}

template <class Engine, class Item>
bool begin_alike(Engine& engine, In<Item> left, In<Item> right, Index count) {
  const Window<const Item> ours = left.subspan(0, count);
  const Window<const Item> theirs = right.subspan(0, count);
  const Out<Index> differences = engine.template scratch<Index>(1);
  const auto differs = SERRATE_LAMBDA(Index i) { return static_cast<Index>(ours[i] != theirs[i]); };
  reduce(engine, lesser(ours.size(), theirs.size()), Add{}, differs, StoreTo(differences));
  return engine.read(differences, 0) == 0;
}

}  // namespace

template <class Engine, class Item>
void gather(Engine& engine, Out<Item> out, In<Item> items, In<Index> index, Index shift) {
  const Window<const Index> places = index.subspan(0, index.size());
  const auto item = SERRATE_LAMBDA(Index i) {
    return items[from_end_if_negative(places[i], shift)];
  };
  // Most indices ascend, and on those `gathering` costs more than it gains on scattered ones.
  tabulate(engine, out, places.size(), item);
}
SERRATE_COMPILE(gather, SERRATE_UNSIGNED_TYPES)

template <class Engine, class Item>
void choose(Engine& engine, Out<Item> out, In<std::int8_t> mask, In<Item> if_set,
            In<Item> if_clear) {
  const Index count = within(mask.size(), if_set, if_clear);
  const Window<const std::int8_t> bytes = mask.subspan(0, count);
  const Window<const Item> firsts = if_set.subspan(0, count);
  const Window<const Item> seconds = if_clear.subspan(0, count);
  const auto item = SERRATE_LAMBDA(Index i) {
    const Item first = firsts[i];  // Both are loaded, so that the choice needs no branch.
    const Item second = seconds[i];
    return bytes[i] != 0 ? first : second;
  };
  tabulate(engine, out, count, item);
}
SERRATE_COMPILE(choose, SERRATE_UNSIGNED_TYPES)

template <class Engine, class Item>
Index equal(Engine& engine, In<Item> left, In<Item> right) {
  if (left.size() != right.size()) return 0;
  if (left.data() == right.data()) return 1;
  if (left.size() >= worth_a_glance && !begin_alike(engine, left, right, glance_items)) return 0;
  return begin_alike(engine, left, right, left.size()) ? 1 : 0;
}
SERRATE_COMPILE(equal, SERRATE_OFFSET_TYPES)

template <class Engine>
void check_index(Engine& engine, In<Index> index, Index low, Index high) {
  const Window<const Index> places = index.subspan(0, index.size());
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const Index place = places[i];
    return place < low || place >= high ? fail(Error::index_out_of_range, i, place) : pass;
  };
  checked_map(engine, places.size(), check);
}
SERRATE_COMPILE(check_index, SERRATE_NO_TYPES)

template <class Engine>
void copy_index(Engine& engine, Out<Index> out, In<Index> index, Index length) {
  const Index count = within(index.size(), out);
  const Window<const Index> places = index.subspan(0, count);
  length = greater(length, 0);
  const auto copy = SERRATE_LAMBDA(Index i) {
    const Index place = places[i];
    const Check check = is_below(place, length) ? pass : fail(Error::index_out_of_range, i, place);
    return checked(place, check);
  };
  checked_map(engine, count, storing(copy, out));
}
SERRATE_COMPILE(copy_index, SERRATE_NO_TYPES)

template <class Engine>
Index count_set(Engine& engine, In<std::int8_t> mask) {
  return read_total(engine, rank_set(engine, mask));
}
SERRATE_COMPILE(count_set, SERRATE_NO_TYPES)

template <class Engine>
void find_set(Engine& engine, Out<Index> positions, In<std::int8_t> mask) {
  compact(engine, rank_set(engine, mask), storing_kept(KeptPosition{}, positions));
}
SERRATE_COMPILE(find_set, SERRATE_NO_TYPES)

template <class Engine>
void mask_lists(Engine& engine, Out<Index> new_offsets, Out<Index> positions, In<std::int8_t> mask,
                In<Index> offsets) {
  const Ranks set = rank_set(engine, mask);
  const Window<const Index> edges = offsets.subspan(0, offsets.size());
  const Index last = edges.size() - 1;
  const auto count = SERRATE_LAMBDA(Index i)->Check {
    const Index edge = edges[i];
    const Index next = edges[lesser(i + 1, last)];
    new_offsets.store(i, set.before(edge));
    const bool strays = (i == 0 && edge != 0) || (i == last && edge != set.size());
    return strays || next < edge ? fail(Error::offsets_decrease, i) : pass;
  };
  checked_map(engine, edges.size(), count);
  compact(engine, set, storing_kept(KeptPosition{}, positions));
}
SERRATE_COMPILE(mask_lists, SERRATE_NO_TYPES)

template <class Engine>
Index total(Engine& engine, In<Index> counts) {
  const Window<const Index> sizes = counts.subspan(0, counts.size());
  const Index limit = INT64_MAX / greater(sizes.size(), 1);
  const Out<Index> sum = engine.template scratch<Index>(1);
  const auto inspect = SERRATE_LAMBDA(Index i) {
    const Index size = sizes[i];
    const Check check = is_below(size, limit) ? pass : fail(Error::index_out_of_range, i, size);
    return checked(size, check);
  };
  checked_reduce(engine, sizes.size(), Add{}, inspect, StoreTo(sum));
  return engine.read(sum, 0);
}
SERRATE_COMPILE(total, SERRATE_NO_TYPES)

template <class Engine>
void repeat(Engine& engine, Out<Index> out, In<Index> values, In<Index> counts) {
  const Index lists = within(counts.size(), values);
  const auto size = SERRATE_LAMBDA(Index i) { return counts[i]; };
  const In<Index> offsets = running_offsets(engine, lists, size);
  const auto run = SERRATE_LAMBDA(Index i) { return Progression{values[i], 0}; };
  fill_lists(engine, out, offsets, lists, run);
}
SERRATE_COMPILE(repeat, SERRATE_NO_TYPES)

}  // namespace serrate::detail::structure
