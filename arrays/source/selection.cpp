// Picking items. Every selection finds positions, and then gathers each buffer.
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/carries.hpp>
#include <serrate/kernels/gathers.hpp>
#include <serrate/kernels/indexed_builders.hpp>
#include <serrate/kernels/masks.hpp>
#include <serrate/kernels/slicing_indices.hpp>
#include <serrate/kernels/slicing_jagged.hpp>
#include <serrate/kernels/slicing_ranges.hpp>
#include <serrate/kernels/slicing_regular.hpp>

namespace serrate::detail::arrays {
namespace {

Node gather_leaves(const ArrayCall& call, const Node& a, const Node* b, const Node& positions) {
  Node result = call.allocate(a.kind, positions.size);
  with_bits(a.kind, [&]<class Bits>(Bits) {
    if (b == nullptr) {
      SERRATE_RUN(call, gathers::gather, call.span<Bits>(result), call.span<Bits>(a),
                  call.span(positions), positions.size, 0, true);
    } else {
      SERRATE_RUN(call, gathers::gather_joined, call.span<Bits>(result), call.span<Bits>(a), a.size,
                  call.span<Bits>(*b), b->size, call.span(positions), positions.size);
    }
  });
  return result;
}

/// Checks indices of any kind, and counts the negative ones from the end.
Node positions_of(const ArrayCall& call, const Node& index, Index size) {
  const Node wide = convert(call, index, Kind::int64);
  Node positions = indices(call, index.size);
  SERRATE_RUN(call, regular_array::getitem_next_array_regularize, call.span(positions),
              call.span(wide), index.size, size);
  return positions;
}

Node offsets_of_picks(const ArrayCall& call, const Node& lists, const Node& positions) {
  Node offsets = indices(call, positions.size + 1);
  on_integers(call, lists, [&](auto& engine, auto old_offsets) {
    carries::offsets_of_picks(engine, call.span(offsets), old_offsets, call.span(positions),
                              positions.size);
  });
  return offsets;
}

Node gather_lists(const ArrayCall& call, const Node& lists, const Node& positions) {
  const Node offsets = offsets_of_picks(call, lists, positions);
  const Node items = indices(call, total_of(call, offsets));
  on_integers(call, lists, [&](auto& engine, auto old_offsets) {
    carries::carry_of_picks(engine, call.span(items), call.span(offsets), old_offsets,
                            call.span(positions), positions.size);
  });
  return list_node(offsets, gather(call, lists.content(), items));
}

/// From `a` alone if there is no `b`.
Node gather_either(const ArrayCall& call, const Node& a, const Node* b, const Node& positions) {
  if (is_leaf(a.kind)) return gather_leaves(call, a, b, positions);
  if (a.kind == Kind::list) {
    return gather_lists(call, b != nullptr ? append(call, {a, *b}) : a, positions);
  }
  Node result{a.kind, positions.size};
  if (a.kind == Kind::maybe) {
    const Node more = b != nullptr ? b->own_leaf() : Node{};
    result.data = gather_leaves(call, a.own_leaf(), b != nullptr ? &more : nullptr, positions).data;
  }
  for (std::size_t k = 0; k < a.children.size(); ++k) {
    const Node* const more = b != nullptr ? &b->children[k] : nullptr;
    result.children.push_back(gather_either(call, a.children[k], more, positions));
  }
  return result;
}

Node append_leaves(const ArrayCall& call, const std::vector<Node>& leaves, Index size) {
  Node result = call.allocate(leaves[0].kind, size);
  Index slot = 0;
  for (const Node& leaf : leaves) {
    with_bits(leaf.kind, [&]<class Bits>(Bits) {
      SERRATE_RUN(call, gathers::copy_items, call.span<Bits>(result).from(slot),
                  call.span<Bits>(leaf), leaf.size);
    });
    slot += leaf.size;
  }
  return result;
}

Node append_offsets(const ArrayCall& call, const std::vector<Node>& arrays, Index size) {
  Node result = indices(call, size + 1);
  Index slot = 0;
  Index items = 0;
  for (const Node& lists : arrays) {
    on_integers(call, lists, [&](auto& engine, auto offsets) {
      indexed_array::fill(engine, call.span(result), slot, offsets, offsets.size(), items);
    });
    slot += lists.size;
    items += lists.content().size;
  }
  return result;
}

}  // namespace

Node gather(const ArrayCall& call, const Node& array, const Node& positions) {
  return gather_either(call, array, nullptr, positions);
}

Node gather(const ArrayCall& call, const Node& a, const Node& b, const Node& positions) {
  return gather_either(call, a, &b, positions);
}

Node gather_or_missing(const ArrayCall& call, const Node& array, const Node& positions) {
  Node items = gather(call, array, positions);
  if (array.kind == Kind::maybe) return items;
  const Node present = call.allocate(Kind::boolean, positions.size);
  SERRATE_RUN(call, masks::mask_of_present, mask_of(call, present), call.span(positions),
              positions.size);
  return maybe_node(present, items);
}

Node append(const ArrayCall& call, const std::vector<Node>& arrays) {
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

Kept keep(const ArrayCall& call, const Node& flags, const Node* lists) {
  const Node offsets = lists != nullptr ? lists->own_leaf() : Node{};
  Kept kept{indices(call, flags.size), indices(call, greater(offsets.size, 1))};
  on_integers(call, offsets, [&](auto& engine, auto edges) {
    const Out<Index> new_offsets = call.span(kept.offsets);
    masks::mask_lists(engine, call.span(kept.positions), new_offsets, mask_of(call, flags),
                      flags.size, edges, edges.size());
    kept.positions.size = call.engine().read(new_offsets, new_offsets.size() - 1);
  });
  return kept;
}

Node at(const ArrayCall& call, const Node& lists, Index index) {
  const StartsAndStops bounds(call, lists);
  const Node positions = indices(call, lists.size);
  SERRATE_RUN(call, list_array::getitem_next_at, call.span(positions), call.span(bounds.starts),
              call.span(bounds.stops), lists.size, index);
  return gather(call, lists.content(), positions);
}

Node at_each(const ArrayCall& call, const Node& lists, const Node& index) {
  call.require_same_size(lists, index);
  if (index.kind != Kind::maybe) {
    return take(call, lists, list_node(regular_offsets(call, index.size, 1), index)).content();
  }
  const bool is_wide = index.content().kind == Kind::int64;
  const Node ranks = is_wide ? index.content() : convert(call, cleared(call, index), Kind::int64);
  const Node positions = indices(call, lists.size);
  on_integers(call, lists, [&](auto& engine, auto offsets) {
    carries::carry_of_ranks(engine, call.span(positions), offsets, call.span(ranks),
                            mask_of(call, index), lists.size);
  });
  return gather_or_missing(call, lists.content(), positions);
}

Node slice(const ArrayCall& call, const Node& lists, Index start, Index stop, Index step) {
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

Node select(const ArrayCall& call, const Node& array, const Node& mask) {
  call.require_same_size(array, mask);
  if (is_leaf(mask.kind)) return gather(call, array, keep(call, mask, nullptr).positions);
  require_same_lists(call, array, mask);
  const Kept kept = keep(call, mask.content(), &mask);
  return list_node(kept.offsets, gather(call, array.content(), kept.positions));
}

Node take(const ArrayCall& call, const Node& array, const Node& index) {
  if (is_leaf(index.kind)) return gather(call, array, positions_of(call, index, array.size));
  call.require_same_size(array, index);
  const Node ranks = convert(call, index.content(), Kind::int64);
  const StartsAndStops bounds(call, array);
  const StartsAndStops picks(call, index);
  const Node offsets = indices(call, array.size + 1);
  const Node positions = indices(call, index.content().size);
  SERRATE_RUN(call, list_array::getitem_jagged_apply, call.span(offsets), call.span(positions),
              call.span(picks.starts), call.span(picks.stops), array.size, call.span(ranks),
              positions.size, call.span(bounds.starts), call.span(bounds.stops),
              array.content().size);
  return index.around(gather(call, array.content(), positions));
}

Picks pick_lists(const ArrayCall& call, const Node& lists, const Node& index) {
  const Node positions = positions_of(call, index, lists.size);
  const Node offsets = offsets_of_picks(call, lists, positions);
  const Index items = total_of(call, offsets);
  if (items < 0) call.refuse("the lists have 2^63 items or more");
  return {list_node(offsets, Node{Kind::record, items}), gather(call, lists.own_leaf(), positions)};
}

}  // namespace serrate::detail::arrays
