// Runs a kernel on whichever engine a call has, from code that does not include Kokkos.
#pragma once

#include <cstdint>

#include <serrate/arrays/detail/whole.hpp>
#include <serrate/kernels/engine/host_engine.hpp>

namespace serrate::detail::arrays {

/// Without a GPU no array has a Kokkos engine, and programs link half as many kernels.
template <class Body>
void on_engine(const ArrayCall& call, const Body& body) {
  call.run([&] {
#ifdef SERRATE_DEVICE_ARRAYS
    if (call.engine().is_kokkos()) return body(as_kokkos(call.engine()));
#endif
    body(static_cast<HostEngine&>(call.engine()));
  });
}

/// Runs `kernel(engine, arguments...)` and waits. The arguments may use `call.span`.
#define SERRATE_RUN(call, kernel, ...) \
  on_engine(call, [&](auto& engine) { kernel(engine, __VA_ARGS__); })

/// Calls `visit(span)` for a leaf of 32- or 64-bit integers, or for the offsets of lists.
template <class Visit>
void with_integers(const ArrayCall& call, const Node& node, const Visit& visit) {
  const Node leaf = node.kind == Kind::list ? node.own_leaf() : node;
  if (leaf.kind == Kind::int32) return visit(call.span<std::int32_t>(leaf));
  visit(call.span(leaf));
}

/// Runs `body(engine, span)` on such a node, and waits.
template <class Body>
void on_integers(const ArrayCall& call, const Node& node, const Body& body) {
  on_engine(call, [&](auto& engine) {
    with_integers(call, node, [&](auto span) { body(engine, span); });
  });
}

/// The same for two, which may differ in width.
template <class Body>
void on_integers(const ArrayCall& call, const Node& a, const Node& b, const Body& body) {
  on_integers(call, a, [&](auto& engine, auto left) {
    with_integers(call, b, [&](auto right) { body(engine, left, right); });
  });
}

/// A leaf of bools, or the presence of a maybe, as kernels take a mask. It is good inside a run.
inline Out<std::int8_t> mask_of(const ArrayCall& call, const Node& flags) {
  return call.span<std::int8_t>(flags);
}

/// Calls `visit(Bits{})` with the unsigned type that is as wide as a leaf's items.
template <class Visit>
void with_bits(Kind kind, const Visit& visit) {
  const std::size_t bytes = item_bytes(kind);
  if (bytes == 1) return visit(std::uint8_t{});
  if (bytes == 2) return visit(std::uint16_t{});
  if (bytes == 4) return visit(std::uint32_t{});
  visit(std::uint64_t{});
}

template <class Visit>
void with_real(Kind kind, const Visit& visit) {
  kind == Kind::float32 ? visit(float{}) : visit(double{});
}

inline bool is_strings(const Node& array) {
  return array.kind == Kind::list && array.content().kind == Kind::character;
}

/// Applies an operation on lists of numbers or strings, which may be missing, to the innermost
/// lists. A flat array counts as one list.
template <class Operation>
Node on_innermost(const ArrayCall& call, const Node& array, const Operation& operation) {
  const auto are_items = [](const Node& node) {
    const Node& present = node.kind == Kind::maybe ? node.content() : node;
    return is_leaf(present.kind) || is_strings(present);
  };
  if (are_items(array)) return operation(one_list(call, array)).content();
  if (are_items(array.content())) return operation(array);
  return array.around(on_innermost(call, array.content(), operation));
}

inline Node indices(const ArrayCall& call, Index size) { return call.allocate(Kind::int64, size); }

/// The last offset, which is negative if they overflowed.
inline Index total_of(const ArrayCall& call, const Node& offsets) {
  return call.read(offsets, offsets.size - 1);
}

/// Lists as awkward's kernels take them.
struct StartsAndStops {
  StartsAndStops(const ArrayCall& call, const Node& lists)
      : starts(wide_offsets(call, lists)), stops(part(call, starts, 1, starts.size)) {}

  Node starts;
  Node stops;
};

/// The positions of the true flags, and for the given lists the offsets of what is kept. The
/// buffer of the positions has room for every flag, which saves a pass to count them.
struct Kept {
  Node positions;
  Node offsets;
};
Kept keep(const ArrayCall& call, const Node& flags, const Node* lists);

}  // namespace serrate::detail::arrays
