#include <serrate/kernels/indexed_projection.hpp>

#include <serrate/kernels/primitives/missing.hpp>

namespace serrate::detail::indexed_array {
namespace {

/// Stores the present items in order, and returns their ranks.
template <class Engine, OffsetType Offset>
Ranks project(Engine& engine, Out<Index> carry, Window<const Offset> items, Index content_size) {
  const auto present = SERRATE_LAMBDA(Index i) {
    const Index item = items[i];
    return checked(!is_missing(item),
                   item >= content_size ? fail(Error::index_out_of_range, i, item) : pass);
  };
  return checked_compact(engine, items.size(), reading(engine, present, items),
                         storing_kept(KeptItem<Offset>{items}, carry));
}

/// All the items, or if there are none a fault and a zero.
template <class Engine>
Window<const Index> at_least_one(Engine& engine, In<Index> items) {
  if (items.subspan(0, 1).size() == 1) return {items.data(), items.size()};
  const Out<Index> zero = engine.template scratch<Index>(1);
  tabulate(engine, zero, 1, Progression{0, 0});
  return {zero.data(), 1};
}

}  // namespace

template <class Engine, OffsetType Offset>
void numnull(Engine& engine, Out<Index> count, In<Offset> index, Index length) {
  const PresentInIndex<Offset> present = presence(index, length);
  const auto missing = SERRATE_LAMBDA(Index i) { return Index{!present(i)}; };
  reduce(engine, std::is_signed_v<Offset> ? present.size() : 0, Add{},
         reading(engine, missing, present), StoreTo(count));
}
SERRATE_COMPILE(numnull, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void numnull_parents(Engine& engine, Out<Index> flags, Out<Index> count, In<Offset> index,
                     Index length) {
  length = within(length, index, flags);
  const PresentInIndex<Offset> present = presence(index, length);
  const Window<Index> all_flags = flags.subspan(0, length);
  const auto flag = SERRATE_LAMBDA(Index i) {
    const Index missing{!present(i)};
    all_flags.store(i, missing);
    return missing;
  };
  reduce(engine, length, Add{}, reading(engine, flag, present, all_flags), StoreTo(count));
}
SERRATE_COMPILE(numnull_parents, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> index, Index length, Index content_size, bool is_option) {
  const Window<const Offset> items = first_items(index, length);
  const Index lowest = is_option ? INT64_MIN : 0;
  const auto check = SERRATE_LAMBDA(Index i)->Check {
    const Index item = items[i];
    if (item < lowest) return fail(Error::index_negative, i);
    if (item >= content_size) return fail(Error::index_beyond_content, i);
    return pass;
  };
  checked_map(engine, items.size(), reading(engine, check, items));
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size) {
  const Window<const Offset> items = first_items(index, length);
  const Index limit = greater(content_size, 0);
  const auto check = SERRATE_LAMBDA(Index i) {
    const Index item = items[i];
    return checked(item, is_below(item, limit) ? pass : fail(Error::index_out_of_range, i, item));
  };
  checked_map(engine, items.size(), storing(reading(engine, check, items), carry));
}
SERRATE_COMPILE(getitem_nextcarry, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size) {
  project(engine, carry, first_items(index, length), content_size);
}
SERRATE_COMPILE(flatten_nextcarry, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_nextcarry_outindex(Engine& engine, Out<Index> carry, Out<Offset> next_index,
                                In<Offset> index, Index length, Index content_size) {
  const Ranks ranks = project(engine, carry, first_items(index, length), content_size);
  if (ranks.size() > highest_offset<Offset>) {
    require_fit<Offset>(
        engine, 1, SERRATE_LAMBDA(Index /*i*/) { return ranks.total() - 1; });
  }
  store_ranks(engine, next_index, ranks);
}
SERRATE_COMPILE(getitem_nextcarry_outindex, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Outer, OffsetType Inner>
void simplify(Engine& engine, Out<Index> composed, In<Outer> outer, Index outer_length,
              In<Inner> inner, Index inner_length) {
  const Window<const Outer> items = first_items(outer, outer_length);
  const Index limit = greater(inner_length, 0);
  const auto check = SERRATE_LAMBDA(Index i) {
    const Index item = items[i];
    return checked(or_missing(item >= 0, load_or_any(is_below(item, limit), inner, item)),
                   item >= limit ? fail(Error::index_out_of_range, i, item) : pass);
  };
  checked_map(engine, items.size(), storing(gathering(engine, check, inner, items), composed));
}
SERRATE_COMPILE(simplify, SERRATE_OFFSET_PAIRS)

template <class Engine, OffsetType Offset>
void overlay_mask(Engine& engine, Out<Index> masked, In<std::int8_t> mask, In<Offset> index,
                  Index length) {
  length = within(length, mask, index);
  const PresentInMask present = presence(mask, length, false);
  const Window<const Offset> items = first_items(index, length);
  const auto value = SERRATE_LAMBDA(Index i) { return or_missing(present(i), items[i]); };
  tabulate(engine, masked, length, reading(engine, value, items));
}
SERRATE_COMPILE(overlay_mask, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_none2empty(Engine& engine, Out<Index> next_offsets, In<Offset> index, Index length,
                        In<Index> offsets, Index offsets_length) {
  const Window<const Offset> items = first_items(index, length);
  const Index lists = greater(offsets_length, 1) - 1;
  const Window<const Index> edges = at_least_one(engine, offsets);
  const Index readable = lists_within(lists, offsets);
  // An item that picks no list takes the size from the first offset to itself.
  const auto size = SERRATE_LAMBDA(Index i) {
    const Index picks{is_below(items[i], readable)};
    const Index list = items[i] & -picks;
    return checked(list_size(edges[list], edges[list + picks]),
                   items[i] >= lists ? fail(Error::flatten_offset_out_of_range, i) : pass);
  };
  const auto offset = SERRATE_LAMBDA(Index /*i*/, Index before) {
    return wrapping_add(edges[0], before);
  };
  checked_scan(engine, items.size(), Add{}, gathering(engine, size, offsets, items),
               storing(offset, next_offsets));
}
SERRATE_COMPILE(flatten_none2empty, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::indexed_array
