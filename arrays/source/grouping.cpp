// From flat arrays to lists, by keys.
#include <optional>

#include <serrate/arrays/launches/lists.hpp>
#include <serrate/arrays/source/dispatch.hpp>
#include <serrate/kernels/masks.hpp>
#include <serrate/kernels/primitives/group.hpp>

namespace serrate::detail::arrays {
namespace {

bool has_lists(const Node& array) {
  return array.kind == Kind::list || std::ranges::any_of(array.children, has_lists);
}

/// A new array like one without lists. Appends the buffers of both.
Node with_room_for(const ArrayCall& call, const Node& array, std::vector<MovedColumn>& columns) {
  Node room{array.kind, array.size};
  if (array.kind != Kind::record) {
    const Kind own = array.kind == Kind::maybe ? Kind::boolean : array.kind;
    room.data = call.allocate(own, array.size).data;
    columns.push_back({array.data.get(), room.as<void>(), item_bytes(own)});
  }
  for (const Node& child : array.children) {
    room.children.push_back(with_room_for(call, child, columns));
  }
  return room;
}

/// As unsigned integers of 32 or 64 bits, in which a negative key is too large for any group.
Node widened(const ArrayCall& call, const Node& keys, Index groups) {
  if (item_bytes(keys.kind) == 8 || keys.kind == Kind::uint32) return keys;
  return convert(call, keys, groups <= INT32_MAX ? Kind::int32 : Kind::int64);
}

/// Integer keys, less the least of them.
struct SmallKeys {
  Node keys;
  Index groups;
};

/// None unless the keys span about as few numbers as there are keys.
std::optional<SmallKeys> as_small_keys(const ArrayCall& call, const Node& keys) {
  if (!is_leaf(keys.kind) || is_real(keys.kind) || keys.size == 0) return std::nullopt;
  std::optional<SmallKeys> small;
  with_bits(keys.kind, [&]<class Bits>(Bits) {
    const auto extreme = [&](Reduction which) {
      return *copy_to_host(call, reduce_all(call, keys, which).content()).as<Bits>();
    };
    const Bits least = extreme(Reduction::min);
    const auto span = static_cast<Bits>(extreme(Reduction::max) - least);
    if (!is_below(static_cast<Index>(span), lesser(2 * keys.size, most_groups))) return;
    small = {call.allocate(Kind::uint32, keys.size), static_cast<Index>(span) + 1};
    SERRATE_RUN(call, launches::keys_from, call.span<std::uint32_t>(small->keys),
                call.span<Bits>(keys), least);
  });
  return small;
}

/// The positions of each distinct key, in the order of the keys.
Node positions_by_key(const ArrayCall& call, const Node& keys) {
  if (const std::optional<SmallKeys> small = as_small_keys(call, keys)) {
    const Node all = group_by(call, progression(call, keys.size, 0, 1), small->keys, small->groups);
    const Node is_used = call.allocate(Kind::boolean, all.size);
    SERRATE_RUN(call, masks::mask_of_non_empty, mask_of(call, is_used), call.span(all.own_leaf()),
                all.size);
    const Node starts = select(call, part(call, all.own_leaf(), 0, all.size), is_used);
    return lists_from(call, starts, all.content());
  }
  const Node order = sort(call, keys, true, true);
  const Node sorted = one_list(call, gather(call, keys, order));
  return lists_from(call, run_starts(call, sorted, /*nans_are_equal=*/true).content(), order);
}

}  // namespace

void check_groups(const ArrayCall& call, Index groups) {
  if (is_below(groups, most_groups + 1)) return;
  call.refuse("there can be 0 to 2^32 groups, and not " + std::to_string(groups));
}

void refuse_keys(const ArrayCall& call, const Node& keys, Index groups) {
  const std::string cause = "a key is negative or not below " + std::to_string(groups);
  try {
    const Node wide = keys.kind == Kind::uint64 ? keys : convert(call, keys, Kind::int64);
    SERRATE_RUN(call, launches::check_keys, call.span(wide), groups);
  } catch (const ArrayError& error) {
    call.refuse(cause, none, error.index());
  }
  call.refuse(cause);
}

Node group_by(const ArrayCall& call, const Node& values, const Node& keys, Index groups) {
  call.require_same_size(values, keys);
  check_groups(call, groups);
  if (has_lists(values)) {
    const Node positions = group_by(call, progression(call, keys.size, 0, 1), keys, groups);
    return positions.around(gather(call, values, positions.content()));
  }
  std::vector<MovedColumn> columns;
  const Node content = with_room_for(call, values, columns);
  const Node offsets = indices(call, groups + 1);
  const Node wide = widened(call, keys, groups);
  try {
    if (item_bytes(wide.kind) == 4) {
      SERRATE_RUN(call, group, call.span<std::uint32_t>(wide), call.span(offsets), columns);
    } else {
      SERRATE_RUN(call, group, call.span<std::uint64_t>(wide), call.span(offsets), columns);
    }
  } catch (const ArrayError&) {
    refuse_keys(call, keys, groups);
  }
  return list_node(offsets, content);
}

Node group_by_any_key(const ArrayCall& call, const Node& values, const Node& keys) {
  call.require_same_size(values, keys);
  const Node positions = positions_by_key(call, keys);
  const Node lists = positions.around(gather(call, values, positions.content()));
  return zip(call, {gather(call, keys, at(call, positions, 0)), lists}, 0);
}

}  // namespace serrate::detail::arrays
