// Stores the steps of every list.
#pragma once

#include <serrate/arrays/detail/run_fold.hpp>

namespace serrate::detail::arrays {

/// Stores steps up to a bound, which holds even if a filter does not give the same answer twice.
template <class T>
struct Storing {
  const Writer<T>& out;
  Index& slot;
  Index end;

  template <class Where, class... Values>
  SERRATE_FUNCTION void operator()(const Where& /*places*/, const Values&... values) const {
    if (slot < end) out.store(slot++, Bundle{}(values...));
  }
};

template <class T>
struct StoreList {
  Offsets offsets;
  Writer<T> out;

  template <class Steps>
  SERRATE_FUNCTION void operator()(const Steps& steps, Index list) const {
    Index slot = offsets[list];
    const Index end = offsets[list + 1];
    if (slot < end) (void)steps.visit_short(list, Storing<T>{out, slot, end});
  }
};

template <class Steps, class T>
struct StorePiece {
  Steps steps;
  Offsets offsets;
  Writer<T> out;
  Pieces pieces;
  const Index* before;  ///< For each piece, the stored steps of all earlier ones.

  SERRATE_FUNCTION void operator()(Index piece) const {
    const Index owner = pieces.owners[piece];
    Index slot = offsets[pieces.lists[owner]] + before[piece] - before[pieces.firsts[owner]];
    const Index end = slot + before[piece + 1] - before[piece];
    if (slot < end) steps.visit_piece(pieces, piece, Storing<T>{out, slot, end});
  }
};

/// Counts, and then stores. Gives lists.
template <class Engine, class T, class Steps>
Node store_steps(const Call& call, const Steps& steps) {
  auto& engine = static_cast<Engine&>(call.engine());
  const Shape& shape = steps.source.shape;
  const Node offsets = call.allocate(Kind::int64, shape.lists + 1);
  Node content;
  call.run([&] {
    Pieces pieces;
    Index* const before = fold_steps(engine, steps, Counting{}, Writer<Index>(offsets), pieces);
    if (before != nullptr) total_pieces(engine, pieces, before, offsets.as<Index>());
    accumulate(engine, offsets.as<Index>(), shape.lists);
    content = allocate_results<T>(call, call.read(offsets, shape.lists));
    const Writer<T> out(content);
    for_lists(engine, steps, StoreList<T>{offsets.offsets(), out});
    for_each(engine, pieces.count, least_piece_steps,
             StorePiece<Steps, T>{steps, offsets.offsets(), out, pieces, before});
  });
  return list_node(offsets, content);
}

/// The functors of a loop over items whose stages do not ask for their lists.
template <class Item, class Stage>
struct KeepItem {
  Reader<Item> items;
  Stage stage;

  SERRATE_FUNCTION bool operator()(Index i) const {
    bool kept = false;
    stage(
        0, [&](const auto& /*value*/) { kept = true; }, items[i]);
    return kept;
  }
};

template <class Item, class Stage, class T>
struct StoreItem {
  Reader<Item> items;
  Stage stage;
  Writer<T> out;

  SERRATE_FUNCTION void operator()(Index i) const { (*this)(i, i); }
  SERRATE_FUNCTION void operator()(Index i, Index slot) const {
    stage(
        0, [&](const T& value) { out.store(slot, value); }, items[i]);
  }
};

struct KeptBefore {
  Ranks ranks;
  Offsets offsets;
  Index* kept;

  SERRATE_FUNCTION void operator()(Index list) const { kept[list] = ranks.before(offsets[list]); }
};

template <class Engine, class T, class Item, class Stage>
Node map_items(const Call& call, const Node& items, const Stage& stage) {
  Node out = allocate_results<T>(call, items.size);
  call.run([&] {
    for_items(static_cast<Engine&>(call.engine()), items.size,
              StoreItem<Item, Stage, T>{Reader<Item>(items), stage, Writer<T>(out)});
  });
  return out;
}

/// Runs over the content alone, so that no list matters however long it is. Gives lists, or only
/// their content.
template <class Engine, class T, class Item, class Stage>
Node store_items(const Call& call, const Node& lists, const Stage& stage, bool flat) {
  if constexpr (!Stage::drops) {
    const Node content = map_items<Engine, T, Item>(call, lists.content(), stage);
    return flat ? content : lists.around(content);
  } else {
    auto& engine = static_cast<Engine&>(call.engine());
    const Reader<Item> items(lists.content());
    const Node offsets = call.allocate(Kind::int64, flat ? 0 : lists.size + 1);
    Node content;
    call.run([&] {
      const Counted kept =
          rank_items(engine, lists.content().size, KeepItem<Item, Stage>{items, stage});
      content = allocate_results<T>(call, kept.total);
      for_kept(engine, kept.ranks, StoreItem<Item, Stage, T>{items, stage, Writer<T>(content)});
      for_items(engine, offsets.size, KeptBefore{kept.ranks, lists.offsets(), offsets.as<Index>()});
    });
    return flat ? content : list_node(offsets, content);
  }
}

}  // namespace serrate::detail::arrays
