// Reduces the steps of every list.
#pragma once

#include <span>

#include <serrate/arrays/detail/folds.hpp>
#include <serrate/arrays/detail/launches.hpp>

namespace serrate::detail::arrays {

template <class Steps, class Fold>
struct FoldPiece {
  Steps steps;
  Fold fold;
  Pieces pieces;
  typename Fold::State* states;

  SERRATE_FUNCTION void operator()(Index piece) const {
    typename Fold::State state = fold.start();
    steps.visit_piece(pieces, piece, [&](const auto&... step) { fold.add(state, step...); });
    states[piece] = state;
  }
};

/// One round of merging states that are `stride` apart into the first of each group.
template <class Steps, class Fold>
struct MergePieces {
  Steps steps;
  Fold fold;
  Pieces pieces;
  typename Fold::State* states;
  Writer<typename Fold::Result> results;
  Index stride;

  SERRATE_FUNCTION void operator()(Index piece) const {
    const Index owner = pieces.owners[piece];
    const Index span = stride * merged_pieces;
    if (((piece - pieces.firsts[owner]) & (span - 1)) != 0) return;
    const Index end = lesser(piece + span, pieces.firsts[owner + 1]);
    typename Fold::State state = states[piece];
    for (Index next = piece + stride; next < end; next += stride) fold.merge(state, states[next]);
    states[piece] = state;
    const Index list = pieces.lists[owner];
    if (span == most_pieces) results.store(list, fold.finish(state, steps, list));
  }
};

/// Stores the results of the short lists, and gives the pieces of the others with their states.
template <class Engine, class Steps, class Fold>
typename Fold::State* fold_steps(Engine& engine, const Steps& steps, const Fold& fold,
                                 const Writer<typename Fold::Result>& results, Pieces& pieces) {
  const int lowered = 0;
  const In<int> has_long = engine.upload(std::span<const int>(&lowered, 1));
  const Fault flag(const_cast<int*>(has_long.data()));
  for_lists(engine, steps, FoldList<Fold>{fold, results, flag});
  if (engine.read(has_long, 0) == 0) return nullptr;
  cut_pieces(engine, steps.source.shape, pieces);
  auto* const states = engine.template scratch<typename Fold::State>(pieces.count + 1).data();
  for_each(engine, pieces.count, least_piece_steps,
           FoldPiece<Steps, Fold>{steps, fold, pieces, states});
  return states;
}

template <class Result>
Node allocate_results(const Call& call, Index count) {
  static_assert(has_no_lists<Result>(),
                "a loop stores numbers, and Maybes, Tuples and structs of them, but no Lists");
  return call.allocate(type_of<Result>(), count);
}

template <class Engine, class Steps, class Fold>
Node run_fold(const Call& call, const Steps& steps, const Fold& fold) {
  auto& engine = static_cast<Engine&>(call.engine());
  Node node = allocate_results<typename Fold::Result>(call, steps.source.shape.lists);
  const Writer<typename Fold::Result> results(node);
  call.run([&] {
    Pieces pieces;
    auto* const states = fold_steps(engine, steps, fold, results, pieces);
    for (Index stride = 1; stride < most_pieces; stride *= merged_pieces) {
      for_each(engine, pieces.count, 1,
               MergePieces<Steps, Fold>{steps, fold, pieces, states, results, stride});
    }
  });
  return node;
}

}  // namespace serrate::detail::arrays
