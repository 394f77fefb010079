#include <serrate/kernels/indexed_projection.hpp>

#include <serrate/kernels/common/fitting.hpp>
#include <serrate/kernels/common/missing.hpp>

namespace serrate::detail::indexed_array {
namespace {

/// Stores the present items in order.
template <class Engine, OffsetType Offset>
Selection project(Engine& engine, Out<Index> carry, Window<const Offset> items,
                  Index content_size) {
  const auto is_present = SERRATE_LAMBDA(Index i, Index item) {
    return checked(!is_missing(item),
                   item >= content_size ? fail(Error::index_out_of_range, i, item) : pass);
  };
  return select(engine, over(items), is_present, KeptItem<Offset>{items}, carry);
}

/// All the items, or if there are none a fault and a zero.
template <class Engine>
Window<const Index> at_least_one(Engine& engine, In<Index> items) {
  if (items.subspan(0, 1).size() == 1) return {items.data(), items.size()};
  const Out<Index> zero = engine.template scratch<Index>(1);
  map(engine, over(1), Progression{0, 0}, zero);
  return {zero.data(), 1};
}

}  // namespace

template <class Engine, OffsetType Offset>
void numnull(Engine& engine, Out<Index> count, In<Offset> index, Index length) {
  const Window<const Offset> items = first_items(index, length);
  const auto missing = SERRATE_LAMBDA(Index /*i*/, Index item) { return Index{is_missing(item)}; };
  reduce(engine, over(std::is_signed_v<Offset> ? none : 0, items), missing, Add{}, count);
}
SERRATE_COMPILE(numnull, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void numnull_parents(Engine& engine, Out<Index> flags, Out<Index> count, In<Offset> index,
                     Index length) {
  const Window<Index> slots = first_items(flags, length);
  const auto flag = SERRATE_LAMBDA(Index i, Index item) {
    slots.store(i, Index{is_missing(item)});
    return Index{is_missing(item)};
  };
  reduce(engine, over(slots.size(), first_items(index, length)), flag, Add{}, count);
}
SERRATE_COMPILE(numnull_parents, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void validity(Engine& engine, In<Offset> index, Index length, Index content_size, bool is_option) {
  const Index lowest = is_option ? INT64_MIN : 0;
  const auto check = SERRATE_LAMBDA(Index i, Index item)->Check {
    if (item < lowest) return fail(Error::index_negative, i);
    if (item >= content_size) return fail(Error::index_beyond_content, i);
    return pass;
  };
  map(engine, over(first_items(index, length)), check);
}
SERRATE_COMPILE(validity, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void getitem_nextcarry(Engine& engine, Out<Index> carry, In<Offset> index, Index length,
                       Index content_size) {
  const Index limit = greater(content_size, 0);
  const auto copy = SERRATE_LAMBDA(Index i, Index item) {
    return checked(item, is_below(item, limit) ? pass : fail(Error::index_out_of_range, i, item));
  };
  map(engine, over(first_items(index, length)), copy, carry);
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
  const Selection present = project(engine, carry, first_items(index, length), content_size);
  const auto last_slot = SERRATE_LAMBDA() { return present.total() - 1; };
  if (present.size() > highest_offset<Offset>) require_fit<Offset>(engine, last_slot);
  store_slots(engine, present, next_index);
}
SERRATE_COMPILE(getitem_nextcarry_outindex, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Outer, OffsetType Inner>
void simplify(Engine& engine, Out<Index> composed, In<Outer> outer, Index outer_length,
              In<Inner> inner, Index inner_length) {
  const Index limit = greater(inner_length, 0);
  const auto compose = SERRATE_LAMBDA(Index i, Index item) {
    return checked(or_missing(item >= 0, load_or_any(is_below(item, limit), inner, item)),
                   item >= limit ? fail(Error::index_out_of_range, i, item) : pass);
  };
  map(engine, over(positions_in(inner, first_items(outer, outer_length))), compose, composed);
}
SERRATE_COMPILE(simplify, SERRATE_OFFSET_PAIRS)

template <class Engine, OffsetType Offset>
void overlay_mask(Engine& engine, Out<Index> masked, In<std::int8_t> mask, In<Offset> index,
                  Index length) {
  const auto overlay = SERRATE_LAMBDA(Index /*i*/, std::int8_t byte, Index item) {
    return or_missing(byte == 0, item);
  };
  map(engine, over(within(length, mask, index), mask, index), overlay, masked);
}
SERRATE_COMPILE(overlay_mask, SERRATE_OFFSET_TYPES)

template <class Engine, OffsetType Offset>
void flatten_none2empty(Engine& engine, Out<Index> next_offsets, In<Offset> index, Index length,
                        In<Index> offsets, Index offsets_length) {
  const Index lists = greater(offsets_length, 1) - 1;
  const Window<const Index> edges = at_least_one(engine, offsets);
  const Index readable = lists_within(lists, offsets);
  // An item that picks no list takes the size from the first offset to itself.
  const auto size = SERRATE_LAMBDA(Index i, Index item) {
    const Index picks{is_below(item, readable)};
    const Index list = item & -picks;
    return checked(list_size(edges[list], edges[list + picks]),
                   item >= lists ? fail(Error::flatten_offset_out_of_range, i) : pass);
  };
  const auto offset = SERRATE_LAMBDA(Index /*i*/, Index before) {
    return wrapping_add(edges[0], before);
  };
  scan(engine, over(positions_in(offsets, first_items(index, length))), size, Add{}, offset,
       next_offsets);
}
SERRATE_COMPILE(flatten_none2empty, SERRATE_OFFSET_TYPES)

}  // namespace serrate::detail::indexed_array
