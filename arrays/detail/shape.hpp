// How the work of a fused loop is divided. A step is one item, tuple or pair of a cross product.
//
// One thread takes all the steps of a short list. A long list is cut into pieces, whose size
// depends on that list alone, so a result does not depend on the threads or on the other lists.
#pragma once

#include <serrate/arrays/detail/node.hpp>
#include <serrate/kernels/primitives/engine.hpp>
#include <serrate/kernels/primitives/tuples.hpp>

namespace serrate::detail::arrays {

/// The most steps of a short list: the pairs of 23 items or the triples of 12. Collision events
/// have fewer, and then a loop is a single launch.
inline constexpr Index short_steps = 256;

/// The steps of a piece. Within these limits a list has about a piece for each item, which bounds
/// their memory.
inline constexpr Index least_piece_steps = 64;
inline constexpr Index most_piece_steps = 4096;

/// A thread merges so many pieces, in each of so many rounds. That many pieces fill a GPU, and a
/// longer list has longer ones.
inline constexpr Index merged_pieces = 64;
inline constexpr Index most_pieces = merged_pieces * merged_pieces * merged_pieces;

SERRATE_FUNCTION TupleCount count_cross(Index a, Index b) {
  const bool small = ((a | b) >> 31) == 0;
  if (!small && b != 0 && a > INT64_MAX / b) return too_many_tuples;
  return static_cast<TupleCount>(a * b);
}

/// The lists of a loop without their types.
struct Shape {
  Offsets first;
  Offsets second;  ///< Null unless the loop is over a cross product.
  Index lists;
  Index items;
  Index width;  ///< Of the tuples; 1 for items and for a cross product.

  [[nodiscard]] SERRATE_FUNCTION Index items_before(Index list) const {
    return first[list] + (second.data == nullptr ? 0 : second[list]);
  }

  [[nodiscard]] SERRATE_FUNCTION TupleCount steps(Index list) const {
    const Index size = first.size_of(list);
    if (second.data != nullptr) return count_cross(size, second.size_of(list));
    return width == 1 ? size : TupleKind{width, 1}.count(size);
  }

  /// For a long list whose steps fit an `Index`.
  [[nodiscard]] SERRATE_FUNCTION Index piece_steps(Index list) const {
    const auto count = static_cast<Index>(steps(list));
    const Index each = count / (items_before(list + 1) - items_before(list));
    return greater(clamp(each, least_piece_steps, most_piece_steps), divide_up(count, most_pieces));
  }
};

/// The pieces of all long lists, in scratch.
struct Pieces {
  Index count = 0;
  Index long_lists = 0;
  const Index* lists = nullptr;   ///< For each long list, its number.
  const Index* firsts = nullptr;  ///< For each long list, its first piece; then `count`.
  const Index* owners = nullptr;  ///< For each piece, its long list.
};

/// Blocks. Fails at the first list whose steps do not fit an `Index`.
template <class Engine>
void cut_pieces(Engine& engine, const Shape& shape, Pieces& pieces);

/// Turns the `pieces.count` counts into one more running sums, and stores each long list's total.
template <class Engine>
void total_pieces(Engine& engine, const Pieces& pieces, Index* counts, Index* totals);

/// Turns `lists` sizes into one more offsets. The last is negative if they overflow.
template <class Engine>
void accumulate(Engine& engine, Index* sizes, Index lists);

}  // namespace serrate::detail::arrays
