// Stores the steps of every list.
#pragma once

#include <serrate/arrays/detail/run_fold.hpp>

namespace serrate::detail::arrays {

/// Stores the steps of a list, or of a piece, from where their counts put them.
template <class Steps, class T, bool by_piece>
struct StoreSteps {
  Steps steps;
  Offsets offsets;
  Writer<T> out;
  Pieces pieces;
  const Index* before;  ///< For each piece, the stored steps of all earlier ones.

  SERRATE_FUNCTION void operator()(Index number) const {
    Index slot = 0;
    Index end = 0;
    // The bound holds even if a user's filter does not give the same answer twice.
    const auto store = [&](const auto& /*places*/, const auto&... values) {
      if (slot < end) out.store(slot++, Bundle{}(values...));
    };
    if constexpr (by_piece) {
      const Index owner = pieces.owners[number];
      slot = offsets[pieces.lists[owner]] + before[number] - before[pieces.firsts[owner]];
      end = slot + before[number + 1] - before[number];
      steps.visit_piece(pieces, number, store);
    } else {
      slot = offsets[number];
      end = offsets[number + 1];
      if (slot < end) (void)steps.visit_short(number, store);
    }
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
    for_lists(engine, shape, StoreSteps<Steps, T, false>{steps, offsets.offsets(), out, {}, {}});
    for_each(engine, pieces.count, least_piece_steps,
             StoreSteps<Steps, T, true>{steps, offsets.offsets(), out, pieces, before});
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
    stage(0, [&](const auto& /*value*/) { kept = true; }, items[i]);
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
    stage(0, [&](const T& value) { out.store(slot, value); }, items[i]);
  }
};

struct KeptBefore {
  Ranks ranks;
  Offsets offsets;

  SERRATE_FUNCTION Index operator()(Index list) const { return ranks.before(offsets[list]); }
};

template <class Engine, class T, class Item, class Stage>
Node map_items(const Call& call, const Node& items, const Stage& stage) {
  Node out = allocate_results<T>(call, items.size);
  call.run([&] {
    map(static_cast<Engine&>(call.engine()), items.size,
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
      const Ranks ranks = rank(engine, lists.content().size, KeepItem<Item, Stage>{items, stage});
      content = allocate_results<T>(call, read_total(engine, ranks));
      compact(engine, ranks, StoreItem<Item, Stage, T>{items, stage, Writer<T>(content)});
      tabulate(engine, call.span(offsets), offsets.size, KeptBefore{ranks, lists.offsets()});
    });
    return flat ? content : list_node(offsets, content);
  }
}

}  // namespace serrate::detail::arrays
