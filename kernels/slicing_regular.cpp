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
  tabulate(engine, carry, lists, Progression{rank, size});
}
SERRATE_COMPILE(getitem_next_at, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array_regularize(Engine& engine, Out<Index> ranks, In<Index> index,
                                   Index index_size, Index size) {
  const Window<const Index> picks = index.subspan(0, within(index_size, index));
  const auto wrap = SERRATE_LAMBDA(Index k) {
    const Index at = picks[k];
    const Index rank = from_end_if_negative(at, size);
    ranks.store(k, rank);
    return has_rank(rank, size) ? pass : fail(Error::index_out_of_range, none, at);
  };
  checked_map(engine, picks.size(), reading(engine, wrap, picks, ranks));
}
SERRATE_COMPILE(getitem_next_array_regularize, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array_advanced(Engine& engine, Out<Index> carry, Out<Index> new_advanced,
                                 In<Index> advanced, In<Index> ranks, Index lists, Index size) {
  lists = within(lists, carry, new_advanced, advanced);
  const Window<const Index> picks = advanced.subspan(0, lists);
  const Window<Index> positions = carry.subspan(0, lists);
  const Window<Index> rows = new_advanced.subspan(0, lists);
  const auto pick = SERRATE_LAMBDA(Index i) {
    return together(position_of(i, size, ranks[picks[i]]), i);
  };
  map(engine, lists, storing(reading(engine, pick, picks), positions, rows));
}
SERRATE_COMPILE(getitem_next_array_advanced, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_array(Engine& engine, Out<Index> carry, Out<Index> new_advanced, In<Index> ranks,
                        Index lists, Index rank_count, Index size) {
  if (lists <= 0) return;
  const Window<const Index> picks = ranks.subspan(0, rank_count);
  const Index cells = cells_within(lists, picks.size(), carry, new_advanced);
  const Window<Index> positions = carry.subspan(0, cells);
  const Window<Index> columns = new_advanced.subspan(0, cells);
  const auto pick = SERRATE_LAMBDA(Index /*cell*/, Index i, Index column) {
    return together(position_of(i, size, picks[column]), column);
  };
  grid_map(engine, cells, picks.size(), storing(pick, positions, columns));
}
SERRATE_COMPILE(getitem_next_array, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_range(Engine& engine, Out<Index> carry, Index first, Index step, Index lists,
                        Index size, Index new_size) {
  const Window<Index> positions = carry.subspan(0, cells_within(lists, new_size, carry));
  const auto pick = SERRATE_LAMBDA(Index /*cell*/, Index i, Index column) {
    return Progression{position_of(i, size, first), step}(column);
  };
  grid_map(engine, positions.size(), new_size, storing(pick, positions));
}
SERRATE_COMPILE(getitem_next_range, SERRATE_NO_TYPES)

template <class Engine>
void getitem_next_range_spreadadvanced(Engine& engine, Out<Index> new_advanced, In<Index> advanced,
                                       Index lists, Index new_size) {
  const Window<const Index> rows = advanced.subspan(0, rows_within(lists, new_size, new_advanced));
  const Window<Index> cells = new_advanced.subspan(0, rows.size() * new_size);
  const auto repeat = SERRATE_LAMBDA(Index /*cell*/, Index i, Index /*column*/) { return rows[i]; };
  grid_map(engine, cells.size(), new_size, storing(repeat, cells));
}
SERRATE_COMPILE(getitem_next_range_spreadadvanced, SERRATE_NO_TYPES)

template <class Engine>
void getitem_carry(Engine& engine, Out<Index> carry, In<Index> picks, Index pick_count,
                   Index size) {
  const Window<const Index> lists = picks.subspan(0, rows_within(pick_count, size, carry));
  const Window<Index> positions = carry.subspan(0, lists.size() * size);
  const auto pick = SERRATE_LAMBDA(Index /*cell*/, Index i, Index rank) {
    return position_of(lists[i], size, rank);
  };
  grid_map(engine, positions.size(), size, storing(reading(engine, pick, lists), positions));
}
SERRATE_COMPILE(getitem_carry, SERRATE_NO_TYPES)

}  // namespace serrate::detail::regular_array
