// The parts of virtual_lists.hpp that do not depend on a user's functors, for the one file that
// compiles them for each shape.
#pragma once

#include <serrate/kernels/primitives/common/virtual_lists.hpp>
#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

template <class Engine>
void accumulate(Engine& engine, Index* sizes, Index count) {
  const auto size = SERRATE_LAMBDA(Index /*i*/, Index own) {
    return static_cast<std::uint64_t>(own);
  };
  scan(engine, over(Window<Index>(sizes, count)), size, AddCounts{},
       Out<Index>(sizes, count + 1, engine.fault()));
}

template <class Engine, class Shape>
ListPieces cut_into_pieces(Engine& engine, const Shape& shape) {
  const auto is_long = SERRATE_LAMBDA(Index list) {
    return shape.size_of(list) > short_virtual_list;
  };
  const Selection long_ones = select(engine, over(shape.lists), is_long);
  const Out<Index> lists = engine.template scratch<Index>(read_total(engine, long_ones));
  const auto number = SERRATE_LAMBDA(Index list, Index /*slot*/) { return list; };
  for_each_kept(engine, long_ones, number, lists);

  const Out<Index> firsts = engine.template scratch<Index>(lists.size() + 1);
  const auto pieces = SERRATE_LAMBDA(Index /*i*/, Index list) {
    const auto size = static_cast<Index>(shape.size_of(list));
    return checked(size < 0 ? 0 : divide_up(size, ListPieces::size_for(shape, list)),
                   size < 0 ? fail(Error::combinations_overflow, list) : pass);
  };
  scan(engine, over(lists), pieces, Add{}, firsts);

  const Out<Index> owners = engine.template scratch<Index>(engine.read(firsts, lists.size()));
  const auto owner = SERRATE_LAMBDA(Index i) { return Progression{i, 0}; };
  for_each_item(engine, items_of(firsts, lists.size()), owner, owners);
  return {owners.size(), lists.size(), lists.data(), firsts.data(), owners.data()};
}

template <class Engine>
void total_pieces(Engine& engine, const ListPieces& pieces, Index* counts, Index* totals) {
  accumulate(engine, counts, pieces.count);
  const auto total = SERRATE_LAMBDA(Index i) {
    totals[pieces.lists[i]] = counts[pieces.firsts[i + 1]] - counts[pieces.firsts[i]];
  };
  map(engine, over(pieces.long_lists), total);
}

}  // namespace serrate::detail
