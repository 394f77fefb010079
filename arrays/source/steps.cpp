// The steps of fused loops, which detail/shape.hpp declares.
#include <serrate/arrays/detail/shape.hpp>
#include <serrate/kernels/offsets.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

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
  list_offsets::repeat(engine, owners, In<Index>(), firsts, long_lists, true);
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
