#include <serrate/kernels/slicing_regular.hpp>

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail::regular_array {
namespace {

SERRATE_FUNCTION Index position_of(Index list, Index size, Index rank) {
  return wrapping_add(wrapping_multiply(list, size), rank);
}

}  // namespace

template <class Engine>
void getitem_next_at(Engine& engine, Out<Index> carry, Index at, Index lists, Index size) {
  const Index rank = from_end_if_negative(at, size);
  if (!has_rank(rank, size)) return engine.fail(Error::index_out_of_range, none, at);
  map(engine, over(lists), Progression{rank, size}, carry);
}
SERRATE_COMPILE(getitem_next_at, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array_regularize(Engine& engine, Out<Index> ranks, In<Index> index,
                                   Index index_size, Index size) {
  // A rank is stored even if it fails, which awkward's tests expect.
  const auto wrap = SERRATE_LAMBDA(Index k, Index at)->Check {
    const Index rank = from_end_if_negative(at, size);
    ranks.store(k, rank);
    return has_rank(rank, size) ? pass : fail(Error::index_out_of_range, none, at);
  };
  map(engine, over(first_items(index, index_size)), wrap);
}
SERRATE_COMPILE(getitem_next_array_regularize, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Index> advanced, In<Index> ranks, Index lists, Index size) {
  const auto pick = SERRATE_LAMBDA(Index i, Index column) {
    return together(position_of(i, size, ranks[column]), i);
  };
  map(engine, over(first_items(advanced, lists)), pick, carry, new_advanced);
}
SERRATE_COMPILE(getitem_next_array_advanced, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced, In<Index> ranks,
                        Index lists, Index rank_count, Index size) {
  if (lists <= 0) return;
  const Window<const Index> picks = ranks.subspan(0, rank_count);
  const auto pick = SERRATE_LAMBDA(Index i, Index column) {
    return together(position_of(i, size, picks[column]), column);
  };
  map(engine, Grid(over(lists), picks.size()), pick, carry, new_advanced);
}
SERRATE_COMPILE(getitem_next_array, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_range(Engine& engine, Out<Index> carry, Index first, Index step, Index lists,
                        Index size, Index new_size) {
  const auto pick = SERRATE_LAMBDA(Index i, Index column) {
    return Progression{position_of(i, size, first), step}(column);
  };
  map(engine, Grid(over(lists), new_size), pick, carry);
}
SERRATE_COMPILE(getitem_next_range, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       Index lists, Index new_size) {
  const Window<const Index> rows = advanced.subspan(0, rows_within(lists, new_size, new_advanced));
  const auto repeat = SERRATE_LAMBDA(Index /*i*/, Index /*column*/, Index item) { return item; };
  map(engine, Grid(over(rows), new_size), repeat, new_advanced);
}
SERRATE_COMPILE(getitem_next_range_spreadadvanced, SERRATE_NO_TYPES)

template <class Engine>
void getitem_carry(Engine& engine, Out<Index> carry, In<Index> picks, Index pick_count,
                   Index size) {
  const Window<const Index> lists = picks.subspan(0, rows_within(pick_count, size, carry));
  const auto pick = SERRATE_LAMBDA(Index /*i*/, Index rank, Index list) {
    return position_of(list, size, rank);
  };
  map(engine, Grid(over(lists), size), pick, carry);
}
SERRATE_COMPILE(getitem_carry, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
