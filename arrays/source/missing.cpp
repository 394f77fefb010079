// Making, filling and dropping missing values.
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/lists_padding.hpp>
#include <serrate/kernels/masks.hpp>

namespace serrate::detail::arrays {
namespace {

Node both(const ArrayCall& call, const Node& a, const Node& b, bool negate) {
  Node flags = call.allocate(Kind::boolean, a.size);
  SERRATE_RUN(call, masks::mask_of_both, mask_of(call, flags), mask_of(call, a), mask_of(call, b),
              a.size, negate);
  return flags;
}

Node positions_or(const ArrayCall& call, const Node& maybe, Index fallback) {
  Node positions = indices(call, maybe.size);
  SERRATE_RUN(call, masks::positions_or, call.span(positions), mask_of(call, maybe), maybe.size,
              fallback);
  return positions;
}

}  // namespace

Node mask(const ArrayCall& call, const Node& array, const Node& present) {
  call.require_same_size(array, present);
  if (array.kind != Kind::maybe) return maybe_node(present, array);
  return maybe_node(both(call, present, array.own_leaf(), false), array.content());
}

Node is_none(const ArrayCall& call, const Node& maybe) { return both(call, maybe, maybe, true); }

Index count_missing(const ArrayCall& call, const Node& maybe) {
  return maybe.size - call.read(reduce_all(call, maybe.own_leaf(), Reduction::count_nonzero), 0);
}

Node pad_none(const ArrayCall& call, const Node& lists, Index target, bool clip) {
  if (target < 0) call.refuse("the size must not be negative");
  if (target > (INT64_MAX - lists.content().size) / greater(lists.size, 1)) throw std::bad_alloc();
  const Node offsets = wide_offsets(call, lists);
  Node padded = clip ? regular_offsets(call, lists.size, target) : indices(call, offsets.size);
  if (!clip) {
    const Node total = indices(call, 1);
    SERRATE_RUN(call, list_offset_array::rpad_length_axis1, call.span(padded), call.span(offsets),
                lists.size, target, call.span(total));
  }
  const Node positions = indices(call, total_of(call, padded));
  if (clip) {
    SERRATE_RUN(call, list_offset_array::rpad_and_clip_axis1, call.span(positions),
                call.span(offsets), lists.size, target);
  } else {
    SERRATE_RUN(call, list_offset_array::rpad_axis1, call.span(positions), call.span(offsets),
                lists.size, target);
  }
  return list_node(padded, gather_or_missing(call, lists.content(), positions));
}

Node fill_none(const ArrayCall& call, const Node& array, const Node& value, int depth) {
  if (depth > 0) return array.around(fill_none(call, array.content(), value, depth - 1));
  return gather(call, array.content(), value, positions_or(call, array, array.size));
}

Node cleared(const ArrayCall& call, const Node& maybe) {
  return gather(call, maybe.content(), positions_or(call, maybe, -1));
}

Node drop_none(const ArrayCall& call, const Node& array) {
  if (array.kind == Kind::maybe) return drop_none(call, open_layer(call, array));
  if (array.kind != Kind::list) return array;
  const Node& content = array.content();
  if (content.kind != Kind::maybe) return array.around(drop_none(call, content));
  const Kept kept = keep(call, content.own_leaf(), &array);
  return list_node(kept.offsets, drop_none(call, gather(call, content.content(), kept.positions)));
}

Node open_layer(const ArrayCall& call, const Node& array) {
  if (array.kind == Kind::list) return array.content();
  return select(call, array.content(), array.own_leaf());
}

Node close_layer(const ArrayCall& call, const Node& array, const Node& opened, const Node& result) {
  if (result.size != opened.size) {
    call.refuse("the operation was given " + std::to_string(opened.size) + " items and returned " +
                std::to_string(result.size));
  }
  if (array.kind == Kind::list) return array.around(result);
  const Node ranks = indices(call, array.size);
  SERRATE_RUN(call, masks::ranks_of_set, call.span(ranks), mask_of(call, array), array.size);
  return gather_or_missing(call, result, ranks);
}

}  // namespace serrate::detail::arrays
