// Picking items. Every selection finds positions, and then gathers each buffer.
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/slicing_indices.hpp>
#include <serrate/kernels/slicing_jagged.hpp>
#include <serrate/kernels/slicing_ranges.hpp>

namespace serrate::detail::arrays {
namespace {

Node gather_leaves(const Call& call, const Node& a, const Node& b, const Node& positions) {
  Node result = call.allocate(a.kind, positions.size);
  with_bits(a.kind, [&]<class Bits>(Bits) {
    SERRATE_RUN(call, steps::gather, call.span<Bits>(result), call.span<Bits>(a),
                call.span<Bits>(b), call.span(positions));
  });
  return result;
}

Node gather_lists(const Call& call, const Node& lists, const Node& positions) {
  const Node offsets = indices(call, positions.size + 1);
  SERRATE_RUN(call, steps::offsets_of_picks, call.span(offsets), lists.offsets(),
              call.span(positions));
  const Node items = indices(call, total_of(call, offsets));
  SERRATE_RUN(call, steps::items_of_picks, call.span(items), call.span(offsets), lists.offsets(),
              call.span(positions));
  return list_node(offsets, gather(call, lists.content(), items));
}

/// From `a` alone if there is no `b`.
Node gather_either(const Call& call, const Node& a, const Node* b, const Node& positions) {
  if (is_leaf(a.kind)) return gather_leaves(call, a, b != nullptr ? *b : Node{}, positions);
  if (a.kind == Kind::list) {
    return gather_lists(call, b != nullptr ? append(call, {a, *b}) : a, positions);
  }
  Node result{a.kind, positions.size};
  if (a.kind == Kind::maybe) {
    const Node more = b != nullptr ? b->own_leaf() : Node{};
    result.data = gather_leaves(call, a.own_leaf(), more, positions).data;
  }
  for (std::size_t k = 0; k < a.children.size(); ++k) {
    const Node* const more = b != nullptr ? &b->children[k] : nullptr;
    result.children.push_back(gather_either(call, a.children[k], more, positions));
  }
  return result;
}

Node append_leaves(const Call& call, const std::vector<Node>& leaves, Index size) {
  Node result = call.allocate(leaves[0].kind, size);
  Index slot = 0;
  for (const Node& leaf : leaves) {
    with_bits(leaf.kind, [&]<class Bits>(Bits) {
      SERRATE_RUN(call, steps::copy, call.span<Bits>(result).from(slot), call.span<Bits>(leaf));
    });
    slot += leaf.size;
  }
  return result;
}

Node append_offsets(const Call& call, const std::vector<Node>& arrays, Index size) {
  Node result = indices(call, size + 1);
  Index slot = 0;
  Index items = 0;
  for (const Node& lists : arrays) {
    const Node own = part(call, result, slot, slot + lists.size + 1);
    SERRATE_RUN(call, steps::shift, call.span(own), lists.offsets(), items);
    slot += lists.size;
    items += lists.content().size;
  }
  return result;
}

}  // namespace

Node gather(const Call& call, const Node& array, const Node& positions) {
  return gather_either(call, array, nullptr, positions);
}

Node gather(const Call& call, const Node& a, const Node& b, const Node& positions) {
  return gather_either(call, a, &b, positions);
}

Node gather_or_missing(const Call& call, const Node& array, const Node& positions) {
  Node items = gather(call, array, positions);
  if (array.kind == Kind::maybe) return items;
  const Node present = call.allocate(Kind::boolean, positions.size);
  SERRATE_RUN(call, steps::not_negative, call.span<bool>(present), call.span(positions));
  return maybe_node(present, items);
}

Node append(const Call& call, const std::vector<Node>& arrays) {
  if (arrays.size() == 1) return arrays[0];
  Node result{arrays[0].kind};
  for (const Node& array : arrays) result.size += array.size;
  if (is_leaf(result.kind)) return append_leaves(call, arrays, result.size);
  std::vector<Node> parts(arrays.size());
  if (result.kind == Kind::list) {
    result.data = append_offsets(call, arrays, result.size).data;
  } else if (result.kind == Kind::maybe) {
    for (std::size_t i = 0; i < arrays.size(); ++i) parts[i] = arrays[i].own_leaf();
    result.data = append_leaves(call, parts, result.size).data;
  }
  for (std::size_t k = 0; k < arrays[0].children.size(); ++k) {
    for (std::size_t i = 0; i < arrays.size(); ++i) parts[i] = arrays[i].children[k];
    result.children.push_back(append(call, parts));
  }
  return result;
}

Kept keep(const Call& call, const Node& flags, const Node* lists) {
  Kept kept{{}, indices(call, lists != nullptr ? lists->size + 1 : 0)};
  const auto allocate = [&](Index count) {
    return call.span(kept.positions = indices(call, count));
  };
  SERRATE_RUN(call, steps::keep, allocate, call.span<bool>(flags), call.span(kept.offsets),
              lists != nullptr ? lists->offsets() : Offsets{});
  return kept;
}

Node at(const Call& call, const Node& lists, Index index) {
  const StartsAndStops bounds(call, lists);
  const Node positions = indices(call, lists.size);
  SERRATE_RUN(call, list_array::getitem_next_at, call.span(positions), call.span(bounds.starts),
              call.span(bounds.stops), lists.size, index);
  return gather(call, lists.content(), positions);
}

Node at_each(const Call& call, const Node& lists, const Node& index) {
  call.require_same_size(lists, index);
  const Node positions = indices(call, lists.size);
  SERRATE_RUN(call, steps::positions_in, call.span(positions), lists.offsets(),
              call.span(index.content()), call.span<bool>(index));
  return gather_or_missing(call, lists.content(), positions);
}

Node slice(const Call& call, const Node& lists, Index start, Index stop, Index step) {
  if (step == 0) call.refuse("the step must not be 0");
  const StartsAndStops bounds(call, lists);
  const Node total = indices(call, 1);
  SERRATE_RUN(call, list_array::getitem_next_range_carrylength, call.span(total),
              call.span(bounds.starts), call.span(bounds.stops), lists.size, start, stop, step);
  const Node offsets = indices(call, lists.size + 1);
  const Node positions = indices(call, total_of(call, total));
  SERRATE_RUN(call, list_array::getitem_next_range, call.span(offsets), call.span(positions),
              call.span(bounds.starts), call.span(bounds.stops), lists.size, start, stop, step);
  return list_node(offsets, gather(call, lists.content(), positions));
}

Node select(const Call& call, const Node& array, const Node& mask) {
  call.require_same_size(array, mask);
  if (is_leaf(mask.kind)) return gather(call, array, keep(call, mask, nullptr).positions);
  require_same_lists(call, array, mask);
  const Kept kept = keep(call, mask.content(), &mask);
  return list_node(kept.offsets, gather(call, array.content(), kept.positions));
}

Node take(const Call& call, const Node& array, const Node& index) {
  if (is_leaf(index.kind)) {
    const Node positions = indices(call, index.size);
    SERRATE_RUN(call, steps::regularize, call.span(positions), call.span(index), array.size);
    return gather(call, array, positions);
  }
  call.require_same_size(array, index);
  const StartsAndStops bounds(call, array);
  const StartsAndStops picks(call, index);
  const Node offsets = indices(call, array.size + 1);
  const Node positions = indices(call, index.content().size);
  SERRATE_RUN(call, list_array::getitem_jagged_apply, call.span(offsets), call.span(positions),
              call.span(picks.starts), call.span(picks.stops), array.size,
              call.span(index.content()), positions.size, call.span(bounds.starts),
              call.span(bounds.stops), array.content().size);
  return index.around(gather(call, array.content(), positions));
}

}  // namespace serrate::detail::arrays
