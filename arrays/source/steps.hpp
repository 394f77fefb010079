// The kernels that whole operations need beside awkward's. As those are, they are compiled for the
// host and for the device. Their offsets are known to be right, unless they say that they check.
#pragma once

#include <cstdint>
#include <functional>

#include <serrate/arrays/detail/node.hpp>

namespace serrate::detail::arrays::steps {

// Numbers and flags

/// `first`, `first + step` and so on.
template <class Engine>
void progression(Engine& engine, Out<Index> out, Index first, Index step);

/// Widens, and adds `shift`.
template <class Engine>
void shift(Engine& engine, Out<Index> out, Offsets values, Index shift);

/// Converts between any kinds of number. Fails at the first that does not fit.
template <class Engine>
void convert(Engine& engine, const Node& out, const Node& in);

template <class Engine, class Bits>
void copy(Engine& engine, Out<Bits> out, In<Bits> in);

/// The items of `a` followed by `b` at `positions`, and 0 for a negative one.
template <class Engine, class Bits>
void gather(Engine& engine, Out<Bits> out, In<Bits> a, In<Bits> b, In<Index> positions);

/// `a[i] && b[i]`, or its negation. An empty input counts as true.
template <class Engine>
void both(Engine& engine, Out<bool> out, In<bool> a, In<bool> b, bool negate);

template <class Engine>
void not_negative(Engine& engine, Out<bool> out, In<Index> values);

/// Arrow's bits, from bit `first` on, as bytes; and back.
template <class Engine>
void unpack_bits(Engine& engine, Out<bool> out, In<std::uint8_t> bits, Index first);
template <class Engine>
void pack_bits(Engine& engine, Out<std::uint8_t> bits, In<bool> flags);

// Positions

/// Counts a negative index from the end. Fails at the first that is out of range.
template <class Engine>
void regularize(Engine& engine, Out<Index> positions, In<Index> index, Index size);

/// The position of item `index[i]` of list `i`, or -1 unless it is `present`. Fails as
/// `regularize`.
template <class Engine>
void positions_in(Engine& engine, Out<Index> positions, Offsets offsets, In<Index> index,
                  In<bool> present);

/// The opposite: `positions[i] - offsets[i]`.
template <class Engine>
void ranks_in(Engine& engine, Out<Index> ranks, Offsets offsets, In<Index> positions);

/// `i` where it is `present`, and else `fallback`.
template <class Engine>
void positions_or(Engine& engine, Out<Index> positions, In<bool> present, Index fallback);

/// Stores the positions of the true flags in `allocate(count)`, and turns `offsets`, if there are
/// any new ones, into those of what is kept. Blocks.
template <class Engine>
void keep(Engine& engine, const std::function<Out<Index>(Index)>& allocate, In<bool> flags,
          Out<Index> new_offsets, Offsets offsets);

/// How many true flags precede each true one, and -1 for the others.
template <class Engine>
void ranks_or_missing(Engine& engine, Out<Index> ranks, In<bool> flags);

// Lists

/// Fails at the first list whose offsets decrease or leave the content.
template <class Engine>
void check_offsets(Engine& engine, Offsets offsets, Index lists, Index content_size);

/// Fails at the first list of `b` that has another size in `a`.
template <class Engine>
void check_sizes(Engine& engine, Offsets a, Offsets b, Index lists);

/// Raises `invalid` unless each of the lists of bytes is UTF-8.
template <class Engine>
void check_utf8(Engine& engine, Fault invalid, In<std::uint8_t> bytes, Offsets offsets,
                Index lists);

/// Fails at the first negative count. In this and the next two, offsets that overflow are negative.
template <class Engine>
void offsets_of_counts(Engine& engine, Out<Index> offsets, Offsets counts);

/// The offsets of the lists at `positions`; a negative one gives an empty list.
template <class Engine>
void offsets_of_picks(Engine& engine, Out<Index> new_offsets, Offsets offsets, In<Index> positions);

template <class Engine>
void offsets_of_cross(Engine& engine, Out<Index> offsets, Offsets a, Offsets b);

/// The positions of the items of the lists at `positions`.
template <class Engine>
void items_of_picks(Engine& engine, Out<Index> items, In<Index> new_offsets, Offsets offsets,
                    In<Index> positions);

template <class Engine>
void items_of_cross(Engine& engine, Out<Index> of_a, Out<Index> of_b, In<Index> offsets, Offsets a,
                    Offsets b);

/// The offsets of each list of `a` followed by that of `b`, and its items' positions in the content
/// of `a`, which has `a_items`, followed by that of `b`.
template <class Engine>
void join(Engine& engine, Out<Index> offsets, Out<Index> items, Offsets a, Offsets b,
          Index a_items);

/// The list of each item.
template <class Engine>
void parents(Engine& engine, Out<Index> out, In<Index> offsets);

template <class Engine>
void non_empty(Engine& engine, Out<bool> out, Offsets offsets);

}  // namespace serrate::detail::arrays::steps
