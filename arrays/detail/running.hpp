// Runs fused loops on the primitives. Their functors are structs, not lambdas, which nvcc would
// call indirectly on the host.
#pragma once

#include <Kokkos_Core.hpp>

#include <serrate/arrays/detail/batches.hpp>
#include <serrate/arrays/detail/folds.hpp>
#include <serrate/arrays/detail/rows.hpp>

namespace serrate::detail::arrays {

template <class Result>
Node allocate_results(const ArrayCall& call, Index count) {
  static_assert(has_no_lists<Result>(),
                "a loop stores numbers, and Maybes, Tuples and structs of them, but no Lists");
  return call.allocate(type_of<Result>(), count);
}

/// Reduces the steps of every list.
template <class Engine, class Steps, class Fold>
Node run_fold(const ArrayCall& call, const Steps& steps, const Fold& fold) {
  Node results = allocate_results<typename Fold::Result>(call, steps.shape().lists);
  call.run([&] {
    segmented_reduce(static_cast<Engine&>(call.engine()), steps,
                     StoringFold<Fold>{fold, Writer<typename Fold::Result>(results)});
  });
  return results;
}

/// Reduces the steps of each of so many rows.
template <class Engine, class A, class B, class Stage, class Fold>
Node run_fold(const ArrayCall& call, const Steps<NestedSource<A, B>, Stage>& steps,
              const Fold& fold, Index rows) {
  Node results = allocate_results<typename Fold::Result>(call, rows);
  const RowFolds<A, B, Stage, Fold> folds{steps, fold, Writer<typename Fold::Result>(results)};
  call.run([&] { fold_rows(static_cast<Engine&>(call.engine()), folds, rows); });
  return results;
}

template <class T>
struct StoreStep {
  Writer<T> out;

  template <class Where, class... Values>
  SERRATE_FUNCTION void operator()(Index slot, const Where& /*places*/,
                                   const Values&... values) const {
    out.store(slot, Bundle{}(values...));
  }
};

/// Stores the steps of every list. Gives lists.
template <class Engine, class T, class Steps>
Node store_steps(const ArrayCall& call, const Steps& steps) {
  const Node offsets = call.allocate(Kind::int64, steps.shape().lists + 1);
  Node content;
  const auto open = [&](Index total) {
    content = allocate_results<T>(call, total);
    return StoreStep<T>{Writer<T>(content)};
  };
  call.run([&] {
    for_each_item(static_cast<Engine&>(call.engine()), steps,
                  Window<Index>(offsets.as<Index>(), offsets.size), open);
  });
  return list_node(offsets, content);
}

// The functors of a loop over items whose stages do not ask for their lists.

template <class Item, class Stage>
struct KeepItem {
  Reader<Item> items;
  Stage stage;

  SERRATE_FUNCTION bool operator()(Index i) const {
    bool kept = false;
    const auto note = [&](const auto& /*value*/) { kept = true; };
    stage(0, note, items[i]);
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
    const auto store = [&](const T& value) { out.store(slot, value); };
    stage(0, store, items[i]);
  }
};

struct KeptBefore {
  Selection kept;
  Offsets offsets;

  SERRATE_FUNCTION Index operator()(Index list) const { return kept.before(offsets[list]); }
};

template <class Item, class Stage, class Fold>
struct ItemCounts {
  Reader<Item> items;
  Stage stage;
  Fold fold;

  SERRATE_FUNCTION bool operator()(Index i) const {
    typename Fold::State state = fold.start();
    stage(0, Adding<Fold>{fold, state, {}}, items[i]);
    return state != 0;
  }
};

template <class Fold>
struct FinishCount {
  Selection counted;
  Offsets offsets;
  StoringFold<Fold> fold;

  SERRATE_FUNCTION void operator()(Range lists) const {
    Index before = counted[offsets[lists.begin]].before;
    for (Index list = lists.begin; list < lists.end; ++list) {
      const Index after = counted[offsets[list + 1]].before;
      fold.finish(static_cast<typename Fold::State>(after - before), counted, list);
      before = after;
    }
  }
};

/// Flags the items that count, in one loop that can use vectors, so that no branch depends on the
/// size of a list. That does not pay for what follows a filter, which may be costly.
template <class Engine, class Item, class Stage, class Fold>
requires(Fold::counts_steps && !Stage::by_list &&
         (!Stage::drops || std::is_same_v<Fold, Counting>)) Node
    run_fold(const ArrayCall& call, const Steps<ItemSource<Item>, Stage>& steps, const Fold& fold) {
  auto& engine = static_cast<Engine&>(call.engine());
  const Shape& shape = steps.shape();
  Node results = allocate_results<typename Fold::Result>(call, shape.lists);
  call.run([&] {
    const ItemCounts<Item, Stage, Fold> counts{steps.source.items, steps.stage, fold};
    const Selection counted = detail::select(engine, over(shape.items), counts);
    map(engine, Pieces(shape.lists, 1),
        FinishCount<Fold>{counted, shape.first, {fold, Writer<typename Fold::Result>(results)}});
  });
  return results;
}

template <class Engine, class T, class Item, class Stage>
Node map_items(const ArrayCall& call, const Node& items, const Stage& stage) {
  Node out = allocate_results<T>(call, items.size);
  call.run([&] {
    map(static_cast<Engine&>(call.engine()), over(items.size),
        StoreItem<Item, Stage, T>{Reader<Item>(items), stage, Writer<T>(out)});
  });
  return out;
}

/// Runs over the content alone, so that no list matters however long it is. Gives lists, or only
/// their content.
template <class Engine, class T, class Item, class Stage>
Node store_items(const ArrayCall& call, const Node& lists, const Stage& stage, bool flat) {
  if constexpr (!Stage::drops) {
    const Node content = map_items<Engine, T, Item>(call, lists.content(), stage);
    return flat ? content : lists.around(content);
  } else {
    auto& engine = static_cast<Engine&>(call.engine());
    const Reader<Item> items(lists.content());
    const Node offsets = call.allocate(Kind::int64, flat ? 0 : lists.size + 1);
    Node content;
    call.run([&] {
      const Selection kept =
          detail::select(engine, over(lists.content().size), KeepItem<Item, Stage>{items, stage});
      content = allocate_results<T>(call, read_total(engine, kept));
      for_each_kept(engine, kept, StoreItem<Item, Stage, T>{items, stage, Writer<T>(content)});
      map(engine, over(offsets.size), KeptBefore{kept, lists.offsets()}, call.span(offsets));
    });
    return flat ? content : list_node(offsets, content);
  }
}

}  // namespace serrate::detail::arrays
