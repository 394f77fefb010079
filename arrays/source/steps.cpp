#include <serrate/arrays/source/steps.hpp>

#include <serrate/arrays/detail/shape.hpp>
#include <serrate/arrays/source/any_number.hpp>
#include <serrate/arrays/source/utf8.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

// Every width, even in a build of one type for each kernel.
#define SERRATE_WIDTHS(X, ...)  \
  X(__VA_ARGS__, std::uint8_t)  \
  X(__VA_ARGS__, std::uint16_t) \
  X(__VA_ARGS__, std::uint32_t) \
  X(__VA_ARGS__, std::uint64_t)

namespace serrate::detail::arrays::steps {

template <class Engine>
void progression(Engine& engine, Out<Index> out, Index first, Index step) {
  tabulate(engine, out, out.size(), Progression{first, step});
}
SERRATE_COMPILE(progression, SERRATE_NO_TYPES)

template <class Engine>
void shift(Engine& engine, Out<Index> out, Offsets values, Index shift) {
  const auto shifted = SERRATE_LAMBDA(Index i) { return values[i] + shift; };
  tabulate(engine, out, out.size(), shifted);
}
SERRATE_COMPILE(shift, SERRATE_NO_TYPES)

template <class Engine>
void convert(Engine& engine, const Node& out, const Node& in) {
  const AnyNumbers from{in.kind, in.as<void>()};
  const AnyNumbers to{out.kind, out.as<void>()};
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    return to.store(i, from.load(i)) ? Check(pass) : fail(Error::index_out_of_range, none, i);
  };
  checked_map(engine, in.size, one);
}
SERRATE_COMPILE(convert, SERRATE_NO_TYPES)

template <class Engine, class Bits>
void copy(Engine& engine, Out<Bits> out, In<Bits> in) {
  const Window<const Bits> items = in.subspan(0, in.size());
  const auto item = SERRATE_LAMBDA(Index i) { return items[i]; };
  tabulate(engine, out, in.size(), item);
}
SERRATE_COMPILE(copy, SERRATE_WIDTHS)

template <class Engine, class Bits>
void gather(Engine& engine, Out<Bits> out, In<Bits> a, In<Bits> b, In<Index> positions) {
  const Window<const Index> picks = positions.subspan(0, positions.size());
  const std::uintptr_t b_from_a = reinterpret_cast<std::uintptr_t>(b.data()) -
                                  reinterpret_cast<std::uintptr_t>(a.data() + a.size());
  const auto item = SERRATE_LAMBDA(Index i) {
    const Index at = picks[i];
    if (!is_below(at, a.size() + b.size())) return Bits{0};
    // A mask picks the source, since a branch on it would be missed at the end of every list.
    const std::uintptr_t jump = b_from_a & (0 - std::uintptr_t{at >= a.size()});
    const std::uintptr_t address =
        reinterpret_cast<std::uintptr_t>(a.data()) + jump + at * sizeof(Bits);
    return load(reinterpret_cast<const Bits*>(address));  // NOLINT(performance-no-int-to-ptr)
  };
  tabulate(engine, out, picks.size(), item);
}
SERRATE_COMPILE(gather, SERRATE_WIDTHS)

template <class Engine>
void both(Engine& engine, Out<bool> out, In<bool> a, In<bool> b, bool negate) {
  const auto flag = SERRATE_LAMBDA(Index i) {
    return ((a.size() == 0 || a[i]) && (b.size() == 0 || b[i])) != negate;
  };
  tabulate(engine, out, out.size(), flag);
}
SERRATE_COMPILE(both, SERRATE_NO_TYPES)

template <class Engine>
void not_negative(Engine& engine, Out<bool> out, In<Index> values) {
  const auto flag = SERRATE_LAMBDA(Index i) { return values[i] >= 0; };
  tabulate(engine, out, out.size(), flag);
}
SERRATE_COMPILE(not_negative, SERRATE_NO_TYPES)

template <class Engine>
void unpack_bits(Engine& engine, Out<bool> out, In<std::uint8_t> bits, Index first) {
  const auto flag = SERRATE_LAMBDA(Index i) {
    return ((bits[(first + i) >> 3] >> ((first + i) & 7)) & 1) != 0;
  };
  tabulate(engine, out, out.size(), flag);
}
SERRATE_COMPILE(unpack_bits, SERRATE_NO_TYPES)

template <class Engine>
void pack_bits(Engine& engine, Out<std::uint8_t> bits, In<bool> flags) {
  const auto byte = SERRATE_LAMBDA(Index i) {
    const Window<const bool> own = flags.subspan(8 * i, lesser(flags.size() - 8 * i, 8));
    unsigned packed = 0;
    for (int k = 0; k < own.size(); ++k) packed |= (own[k] ? 1U : 0U) << k;
    return packed;
  };
  tabulate(engine, bits, bits.size(), byte);
}
SERRATE_COMPILE(pack_bits, SERRATE_NO_TYPES)

template <class Engine>
void regularize(Engine& engine, Out<Index> positions, In<Index> index, Index size) {
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    const Index at = from_end_if_negative(index[i], size);
    positions.store(i, at);
    return has_rank(at, size) ? Check(pass) : fail(Error::index_out_of_range, none, index[i]);
  };
  checked_map(engine, index.size(), one);
}
SERRATE_COMPILE(regularize, SERRATE_NO_TYPES)

template <class Engine>
void positions_in(Engine& engine, Out<Index> positions, Offsets offsets, In<Index> index,
                  In<bool> present) {
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    const Index size = offsets.size_of(i);
    const Index at = from_end_if_negative(index[i], size);
    positions.store(i, present[i] ? wrapping_add(offsets[i], at) : -1);
    if (!present[i] || has_rank(at, size)) return pass;
    return fail(Error::index_out_of_range, i, index[i]);
  };
  checked_map(engine, index.size(), one);
}
SERRATE_COMPILE(positions_in, SERRATE_NO_TYPES)

template <class Engine>
void ranks_in(Engine& engine, Out<Index> ranks, Offsets offsets, In<Index> positions) {
  const auto rank = SERRATE_LAMBDA(Index i) { return positions[i] - offsets[i]; };
  tabulate(engine, ranks, ranks.size(), rank);
}
SERRATE_COMPILE(ranks_in, SERRATE_NO_TYPES)

template <class Engine>
void positions_or(Engine& engine, Out<Index> positions, In<bool> present, Index fallback) {
  const auto position = SERRATE_LAMBDA(Index i) { return present[i] ? i : fallback; };
  tabulate(engine, positions, positions.size(), position);
}
SERRATE_COMPILE(positions_or, SERRATE_NO_TYPES)

namespace {

template <class Engine>
Ranks rank_flags(Engine& engine, In<bool> flags) {
  const Window<const bool> window = flags.subspan(0, flags.size());
  const auto flag = SERRATE_LAMBDA(Index i) { return window[i]; };
  return rank(engine, flags.size(), flag);
}

}  // namespace

template <class Engine>
void keep(Engine& engine, const std::function<Out<Index>(Index)>& allocate, In<bool> flags,
          Out<Index> new_offsets, Offsets offsets) {
  const Ranks ranks = rank_flags(engine, flags);
  const Out<Index> positions = allocate(read_total(engine, ranks));
  const auto emit = SERRATE_LAMBDA(Index i, Index slot) { positions.store(slot, i); };
  compact(engine, ranks, emit);
  const auto offset = SERRATE_LAMBDA(Index list) { return ranks.before(offsets[list]); };
  tabulate(engine, new_offsets, new_offsets.size(), offset);
}
SERRATE_COMPILE(keep, SERRATE_NO_TYPES)

template <class Engine>
void ranks_or_missing(Engine& engine, Out<Index> ranks, In<bool> flags) {
  const Ranks kept = rank_flags(engine, flags);
  const auto rank = SERRATE_LAMBDA(Index i) { return kept.rank_or_missing(i); };
  tabulate(engine, ranks, ranks.size(), rank);
}
SERRATE_COMPILE(ranks_or_missing, SERRATE_NO_TYPES)

template <class Engine>
void check_offsets(Engine& engine, Offsets offsets, Index lists, Index content_size) {
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    if (offsets[i] < 0) return fail(Error::start_negative, i);
    if (offsets[i + 1] < offsets[i]) return fail(Error::offsets_decrease, i);
    if (offsets[i + 1] > content_size) return fail(Error::offsets_beyond_content, i);
    return pass;
  };
  checked_map(engine, lists, one);
}
SERRATE_COMPILE(check_offsets, SERRATE_NO_TYPES)

template <class Engine>
void check_sizes(Engine& engine, Offsets a, Offsets b, Index lists) {
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    return a[i + 1] == b[i + 1] ? Check(pass) : fail(Error::slice_length_differs, i);
  };
  checked_map(engine, lists, one);
}
SERRATE_COMPILE(check_sizes, SERRATE_NO_TYPES)

// They are if all the bytes together are, and no list starts inside a character.
template <class Engine>
void check_utf8(Engine& engine, Fault invalid, In<std::uint8_t> bytes, Offsets offsets,
                Index lists) {
  const auto byte = SERRATE_LAMBDA(Index i) {
    if (!is_utf8_at(bytes.data(), bytes.size(), i)) invalid.raise();
  };
  map(engine, bytes.size(), byte);
  const auto start = SERRATE_LAMBDA(Index list) {
    if (offsets.size_of(list) > 0 && is_continuation(bytes[offsets[list]])) invalid.raise();
  };
  map(engine, lists, start);
}
SERRATE_COMPILE(check_utf8, SERRATE_NO_TYPES)

template <class Engine>
void offsets_of_counts(Engine& engine, Out<Index> offsets, Offsets counts) {
  const Index lists = offsets.size() - 1;
  const auto one = SERRATE_LAMBDA(Index i)->Check {
    offsets.store(i, greater(counts[i], 0));
    return counts[i] >= 0 ? Check(pass) : fail(Error::stops_before_starts, i);
  };
  checked_map(engine, lists, one);
  accumulate(engine, offsets.data(), lists);
}
SERRATE_COMPILE(offsets_of_counts, SERRATE_NO_TYPES)

template <class Engine>
void offsets_of_picks(Engine& engine, Out<Index> new_offsets, Offsets offsets,
                      In<Index> positions) {
  const auto size = SERRATE_LAMBDA(Index i) {
    return positions[i] < 0 ? Index{0} : offsets.size_of(positions[i]);
  };
  tabulate(engine, new_offsets, positions.size(), size);
  accumulate(engine, new_offsets.data(), positions.size());
}
SERRATE_COMPILE(offsets_of_picks, SERRATE_NO_TYPES)

template <class Engine>
void offsets_of_cross(Engine& engine, Out<Index> offsets, Offsets a, Offsets b) {
  const auto size = SERRATE_LAMBDA(Index i) { return count_cross(a.size_of(i), b.size_of(i)); };
  tabulate(engine, offsets, offsets.size() - 1, size);
  accumulate(engine, offsets.data(), offsets.size() - 1);
}
SERRATE_COMPILE(offsets_of_cross, SERRATE_NO_TYPES)

template <class Engine>
void items_of_picks(Engine& engine, Out<Index> items, In<Index> new_offsets, Offsets offsets,
                    In<Index> positions) {
  const auto run = SERRATE_LAMBDA(Index i) {
    return Progression{offsets[greater(positions[i], 0)], 1};
  };
  fill_lists(engine, items, new_offsets, positions.size(), run);
}
SERRATE_COMPILE(items_of_picks, SERRATE_NO_TYPES)

template <class Engine>
void items_of_cross(Engine& engine, Out<Index> of_a, Out<Index> of_b, In<Index> offsets, Offsets a,
                    Offsets b) {
  const auto visit = SERRATE_LAMBDA(Place pair) {
    const Index columns = b.size_of(pair.list);
    of_a.store(pair.slot, a[pair.list] + pair.rank / columns);
    of_b.store(pair.slot, b[pair.list] + pair.rank % columns);
  };
  expand(engine, offsets, offsets.size() - 1, of_a.size(), visit);
}
SERRATE_COMPILE(items_of_cross, SERRATE_NO_TYPES)

template <class Engine>
void join(Engine& engine, Out<Index> offsets, Out<Index> items, Offsets a, Offsets b,
          Index a_items) {
  const auto offset = SERRATE_LAMBDA(Index i) { return a[i] + b[i]; };
  tabulate(engine, offsets, offsets.size(), offset);
  const auto visit = SERRATE_LAMBDA(Place item) {
    const Index in_a = item.slot - b[item.list];
    const Index stop = a[item.list + 1];
    items.store(item.slot, in_a < stop ? in_a : a_items + item.slot - stop);
  };
  expand(engine, In<Index>(offsets), offsets.size() - 1, items.size(), visit);
}
SERRATE_COMPILE(join, SERRATE_NO_TYPES)

template <class Engine>
void parents(Engine& engine, Out<Index> out, In<Index> offsets) {
  const auto run = SERRATE_LAMBDA(Index list) { return Progression{list, 0}; };
  fill_lists(engine, out, offsets, offsets.size() - 1, run);
}
SERRATE_COMPILE(parents, SERRATE_NO_TYPES)

template <class Engine>
void non_empty(Engine& engine, Out<bool> out, Offsets offsets) {
  const auto flag = SERRATE_LAMBDA(Index i) { return offsets.size_of(i) > 0; };
  tabulate(engine, out, out.size(), flag);
}
SERRATE_COMPILE(non_empty, SERRATE_NO_TYPES)

}  // namespace serrate::detail::arrays::steps

// The steps of fused loops, which detail/shape.hpp declares.
namespace serrate::detail::arrays {

template <class Engine>
void accumulate(Engine& engine, Index* sizes, Index lists) {
  const auto size = SERRATE_LAMBDA(Index i) { return static_cast<TupleCount>(sizes[i]); };
  const auto emit = SERRATE_LAMBDA(Index i, TupleCount before) {
    sizes[i] = static_cast<Index>(before);
  };
  scan(engine, lists, AddTupleCounts{}, size, emit);
}
SERRATE_COMPILE(accumulate, SERRATE_NO_TYPES)

template <class Engine>
void cut_pieces(Engine& engine, const Shape& shape, Pieces& pieces) {
  const Shape own = shape;
  const auto is_long = SERRATE_LAMBDA(Index list) { return own.steps(list) > short_steps; };
  const Ranks ranks = rank(engine, own.lists, is_long);
  const Index long_lists = read_total(engine, ranks);
  Index* const lists = engine.template scratch<Index>(long_lists).data();
  const auto note = SERRATE_LAMBDA(Index list, Index number) { lists[number] = list; };
  compact(engine, ranks, note);

  const Out<Index> firsts = engine.template scratch<Index>(long_lists + 1);
  const auto count = SERRATE_LAMBDA(Index number)->Check {
    const Index list = lists[number];
    const auto steps = static_cast<Index>(own.steps(list));
    firsts.store(number, steps < 0 ? 0 : divide_up(steps, own.piece_steps(list)));
    return steps < 0 ? fail(Error::combinations_overflow, list) : Check(pass);
  };
  checked_map(engine, long_lists, count);
  accumulate(engine, firsts.data(), long_lists);
  const Out<Index> owners = engine.template scratch<Index>(engine.read(firsts, long_lists));
  steps::parents(engine, owners, firsts);
  pieces = {owners.size(), long_lists, lists, firsts.data(), owners.data()};
}
SERRATE_COMPILE(cut_pieces, SERRATE_NO_TYPES)

template <class Engine>
void total_pieces(Engine& engine, const Pieces& pieces, Index* counts, Index* totals) {
  accumulate(engine, counts, pieces.count);
  const Pieces own = pieces;
  const auto total = SERRATE_LAMBDA(Index number) {
    totals[own.lists[number]] = counts[own.firsts[number + 1]] - counts[own.firsts[number]];
  };
  map(engine, own.long_lists, total);
}
SERRATE_COMPILE(total_pieces, SERRATE_NO_TYPES)

}  // namespace serrate::detail::arrays
