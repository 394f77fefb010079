#include <serrate/arrays/launches/lists.hpp>

#include <serrate/kernels/primitives/common/virtual_lists.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::arrays::launches {
namespace {

template <class Item>
SERRATE_FUNCTION bool is_nan(Item item) {
  return item != item;  // NOLINT(misc-redundant-expression)
}

Lists<Index> lists_of(In<Index> offsets) { return {offsets, offsets.size() - 1}; }

}  // namespace

template <class Engine, class Item>
void mark_changes(Engine& engine, Out<std::int8_t> marks, In<Item> items, bool nans_are_equal) {
  const auto differs = SERRATE_LAMBDA(Index /*i*/, Item before, Item item) {
    return item != before && !(nans_are_equal && is_nan(item) && is_nan(before));
  };
  map(engine, over(items, items.subspan(1, items.size() - 1)), differs, marks.from(1));
  map(engine, over(Copies<std::int8_t>{1, lesser(items.size(), 1)}), Itself{}, marks);
}
SERRATE_COMPILE(mark_changes, SERRATE_UNSIGNED_TYPES)
SERRATE_COMPILE(mark_changes, SERRATE_FLOAT_TYPES)

template <class Engine>
void mark_changed_strings(Engine& engine, Out<std::int8_t> marks, In<Index> offsets,
                          In<std::uint8_t> text) {
  const auto differs = SERRATE_LAMBDA(Index i, ListBounds string) {
    if (i == 0 || string.start - offsets[i - 1] != string.size) return true;
    Index at = string.start;
    while (at < string.stop && text[at] == text[at - string.size]) ++at;
    return at < string.stop;
  };
  map(engine, over(lists_of(offsets)), costly(differs), marks);
}
SERRATE_INSTANTIATE(mark_changed_strings)

template <class Engine>
void mark_starts(Engine& engine, Out<std::int8_t> marks, In<Index> offsets) {
  const auto mark = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    marks.store_when(list.size > 0, list.start, 1);
  };
  map(engine, over(lists_of(offsets)), mark);
}
SERRATE_INSTANTIATE(mark_starts)

template <class Engine, class Item>
void mark_numbers(Engine& engine, Out<std::int8_t> marks, In<Item> items) {
  const auto is_number = SERRATE_LAMBDA(Index /*i*/, Item item) { return !is_nan(item); };
  map(engine, over(items), is_number, marks);
}
SERRATE_COMPILE(mark_numbers, SERRATE_FLOAT_TYPES)

template <class Engine>
void count_pieces(Engine& engine, Out<Index> firsts, In<Index> offsets, Index size) {
  const auto pieces = SERRATE_LAMBDA(Index /*i*/, ListBounds list) {
    return list.size <= size ? 1 : divide_up(list.size, size);
  };
  scan(engine, over(lists_of(offsets)), pieces, Add{}, firsts);
}
SERRATE_INSTANTIATE(count_pieces)

template <class Engine>
void cut_pieces(Engine& engine, Out<Index> starts, In<Index> firsts, In<Index> offsets,
                Index size) {
  const auto run = SERRATE_LAMBDA(Index list) { return Progression{offsets[list], size}; };
  for_each_item(engine, items_of(firsts, firsts.size() - 1), run, starts);
}
SERRATE_INSTANTIATE(cut_pieces)

template <class Engine, class Item>
void sum_pieces(Engine& engine, Out<Sum<Item>> sums, Out<Sum<Item>> totals, In<Item> items,
                In<Index> offsets) {
  const auto add_up = SERRATE_LAMBDA(Index piece) {
    Sum<Item> sum = -Sum<Item>{};  // A real -0, which changes no first item.
    for (Index i = offsets[piece], stop = offsets[piece + 1]; i < stop; ++i) {
      sum += static_cast<Sum<Item>>(items[i]);
      sums.store(i, sum);
    }
    totals.store_when(totals.has(piece), piece, sum);
  };
  for_pieces(engine, offsets.size() - 1, 1 + items.size() / offsets.size(), add_up);
}
SERRATE_COMPILE(sum_pieces, SERRATE_NUMBER_TYPES)

template <class Engine, class Total>
void carry_into_pieces(Engine& engine, Out<Total> sums, In<Index> offsets, In<Total> carried,
                       In<Index> ranks) {
  const auto carry = SERRATE_LAMBDA(Place item) {
    if (ranks[item.list] > 0) sums.store(item.slot, carried[item.list - 1] + sums[item.slot]);
  };
  for_each_item(engine, items_of(offsets, ranks.size(), sums.size()), carry);
}
SERRATE_COMPILE(carry_into_pieces, SERRATE_FLOAT_TYPES)
SERRATE_INSTANTIATE(carry_into_pieces, std::uint64_t)

template <class Engine>
void check_keys(Engine& engine, In<Index> keys, Index limit) {
  const auto check = SERRATE_LAMBDA(Index i, Index key)->Check {
    return is_below(key, limit) ? pass : fail(Error::index_out_of_range, none, i);
  };
  map(engine, over(keys), check);
}
SERRATE_INSTANTIATE(check_keys)

template <class Engine, class Item>
void keys_from(Engine& engine, Out<std::uint32_t> small, In<Item> keys, Item least) {
  const auto rest = SERRATE_LAMBDA(Index /*i*/, Item key) {
    return static_cast<Item>(key - least);
  };
  map(engine, over(keys), rest, small);
}
SERRATE_COMPILE(keys_from, SERRATE_UNSIGNED_TYPES)

template <class Engine>
void choose_positions(Engine& engine, Out<Index> positions, In<std::int8_t> mask, Index set_step,
                      Index clear_start, Index clear_step) {
  const auto position = SERRATE_LAMBDA(Index i, std::int8_t flag) {
    return flag != 0 ? i * set_step : clear_start + i * clear_step;
  };
  map(engine, over(mask), position, positions);
}
SERRATE_INSTANTIATE(choose_positions)

}  // namespace serrate::detail::arrays::launches
