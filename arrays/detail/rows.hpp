// Folds a nested cross product: each item of the first lists is a *row*, whose steps are the items
// of the second list. One thread takes a short row, and a long one may be cut into pieces.
#pragma once

#include <serrate/arrays/detail/steps.hpp>
#include <serrate/kernels/primitives/host/for_each_item.hpp>

#ifdef SERRATE_MAY_USE_KOKKOS_FORMS
#include <serrate/kernels/primitives/kokkos/for_each_item.hpp>
#endif

namespace serrate::detail::arrays {

/// A cross product whose results are for its rows.
template <class A, class B>
struct NestedSource : CrossSource<A, B> {
  static constexpr int width = 1;
};

template <class Source>
inline constexpr bool is_nested = false;

template <class A, class B>
inline constexpr bool is_nested<NestedSource<A, B>> = true;

/// The steps of one row.
template <class A, class B>
struct RowSource {
  A item;
  List<B> others;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index /*list*/, const Sink& sink) const {
    const auto size = static_cast<int>(others.size());
    SERRATE_NO_UNROLL
    for (int k = 0; k < size; ++k) sink(Places<1>{{k}}, item, others[k]);
    return true;
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_part(Index /*list*/, Index begin, Index end, const Sink& sink) const {
    SERRATE_NO_UNROLL
    for (Index k = begin; k < end; ++k) sink(Places<1>{{k}}, item, others[k]);
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_at(Index /*list*/, const Places<1>& places, const Sink& sink) const {
    sink(places, item, others[places.of[0]]);
  }
};

/// A fold that has a cheaper `add_hastily`, and can tell afterwards whether that has sufficed.
template <class Fold>
concept MayHurry = requires(typename Fold::State state) {
  Fold::is_sure(state);
};

template <class A, class B, class Stage, class Fold>
struct RowFolds {
  using State = typename Fold::State;
  using Row = Steps<RowSource<A, B>, const Stage&>;

  Steps<NestedSource<A, B>, Stage> all;
  Fold fold;
  Writer<typename Fold::Result> results;

  [[nodiscard]] SERRATE_FUNCTION List<A> rows_of(Index list) const {
    const Index start = all.source.first.starts[list];
    return {all.source.first.items, start, start + all.shape().first.size_of(list)};
  }

  [[nodiscard]] SERRATE_FUNCTION List<B> others_of(Index list) const {
    const Index start = all.source.second.starts[list];
    return {all.source.second.items, start, start + all.shape().second.size_of(list)};
  }

  [[nodiscard]] SERRATE_FUNCTION State fold_part(const Row& steps, Index list, Range ranks) const {
    State state = fold.start();
    steps.visit_part(list, ranks, [&](const auto&... values) { fold.add(state, values...); });
    return state;
  }

  [[nodiscard]] SERRATE_FUNCTION State fold_short(const Row& steps, Index list) const {
    if constexpr (MayHurry<Fold>) {
      State state = fold.start();
      const auto add = [&](const auto&... values) { fold.add_hastily(state, values...); };
      static_cast<void>(steps.visit_short(list, add));
      if (Fold::is_sure(state)) return state;
    }
    return fold_part(steps, list, {0, steps.source.others.size()});
  }
};

struct RowOffsets : Offsets {
  Index lists;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return lists + 1; }
};

template <class Folds>
struct FoldShortRow {
  Folds folds;
  Fault has_long;

  SERRATE_FUNCTION void operator()(Place item) const {
    visit_list(item.list, {item.slot - item.rank, item.slot + 1}, {item.slot, item.slot + 1});
  }

  SERRATE_FUNCTION void visit_list(Index list, Range slots, Range owned) const {
    const auto rows = folds.rows_of(list);
    const auto others = folds.others_of(list);
    if (others.size() > short_virtual_list) return has_long.raise();
    const Index end = lesser(slots.end, owned.end);
    for (Index slot = greater(slots.begin, owned.begin); slot < end; ++slot) {
      const typename Folds::Row steps{{rows[slot - slots.begin], others}, folds.all.stage};
      const auto state = folds.fold_short(steps, list);
      folds.results.store(slot, folds.fold.finish(state, steps, list));
    }
  }
};

/// The pieces of each row of a list: about one for each of its stored items, and none if the rows
/// are short.
SERRATE_FUNCTION Index pieces_of_row(const Shape& shape, Index list) {
  const Index rows = shape.first.size_of(list);
  const Index size = shape.second.size_of(list);
  if (rows == 0 || size <= short_virtual_list) return 0;
  return clamp(size / rows, 1, lesser(size / least_virtual_piece, most_virtual_piece));
}

struct PiecesOfRows {
  Shape shape;

  SERRATE_FUNCTION Index operator()(Index list) const {
    return shape.first.size_of(list) * pieces_of_row(shape, list);
  }
};

/// Runs twice: to fold each piece, and then to merge those of each row.
template <class Folds>
struct FoldLongRows {
  Folds folds;
  const Index* firsts;  ///< Each list's first piece.
  typename Folds::State* states;
  bool merges;

  SERRATE_FUNCTION void operator()(Index piece) const {
    const Shape& shape = folds.all.shape();
    const Index list = first_where(shape.lists, [&](Index k) { return firsts[k + 1] > piece; });
    const Index count = pieces_of_row(shape, list);
    const Index rank = (piece - firsts[list]) / count;
    const Index own = (piece - firsts[list]) % count;
    const typename Folds::Row steps{{folds.rows_of(list)[rank], folds.others_of(list)},
                                    folds.all.stage};
    if (!merges) {
      const Index size = steps.source.others.size();
      states[piece] = folds.fold_part(steps, list, {size * own / count, size * (own + 1) / count});
    } else if (own == 0) {
      typename Folds::State state = states[piece];
      for (Index next = 1; next < count; ++next) folds.fold.merge(state, states[piece + next]);
      folds.results.store(shape.first[list] + rank, folds.fold.finish(state, steps, list));
    }
  }
};

template <class Engine, class Folds>
void fold_rows(Engine& engine, const Folds& folds, Index rows) {
  const Shape& shape = folds.all.shape();
  const Out<int> has_long = lowered_flag(engine);
  for_each_item(engine, ItemsOf<RowOffsets>{{shape.first, shape.lists}, rows},
                FoldShortRow<Folds>{folds, Fault(has_long.data())});
  if (engine.read(has_long, 0) == 0) return;

  const Out<Index> firsts = engine.template scratch<Index>(shape.lists + 1);
  map(engine, over(shape.lists), PiecesOfRows{shape}, firsts);
  accumulate(engine, firsts.data(), shape.lists);
  const Index pieces = engine.read(firsts, shape.lists);
  auto* const states = engine.template scratch<typename Folds::State>(pieces).data();
  for (const bool merges : {false, true}) {
    for_pieces(engine, pieces, merges ? 1 : most_virtual_piece,
               FoldLongRows<Folds>{folds, firsts.data(), states, merges});
  }
}

}  // namespace serrate::detail::arrays
