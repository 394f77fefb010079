#pragma once

#include <serrate/arrays/detail/sources.hpp>
#include <serrate/arrays/detail/stages.hpp>

namespace serrate::detail::arrays {

/// A source with its stages. Its sinks get `(places, values...)`.
template <class Source, class Stage>
struct Steps {
  Source source;
  Stage stage;

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION auto staged(Index list, const Sink& sink) const {
    return [this, list, &sink](const auto& places, const auto&... members) {
      stage(
          list, [&](const auto&... values) { sink(places, values...); }, members...);
    };
  }

  template <class Sink>
  [[nodiscard]] SERRATE_FUNCTION bool visit_short(Index list, const Sink& sink) const {
    return source.visit_short(list, staged(list, sink));
  }

  template <class Where, class Sink>
  SERRATE_FUNCTION void visit_at(Index list, const Where& places, const Sink& sink) const {
    source.visit_at(list, places, staged(list, sink));
  }

  template <class Sink>
  SERRATE_FUNCTION void visit_piece(const Pieces& pieces, Index piece, const Sink& sink) const {
    const Index owner = pieces.owners[piece];
    const Index list = pieces.lists[owner];
    const Index size = source.shape.piece_steps(list);
    const Index begin = (piece - pieces.firsts[owner]) * size;
    const Index left = static_cast<Index>(source.shape.steps(list)) - begin;
    source.visit_part(list, begin, begin + lesser(size, left), staged(list, sink));
  }
};

/// Reduces a list if it is short.
template <class Fold>
struct FoldList {
  Fold fold;
  Writer<typename Fold::Result> results;
  Fault has_long;

  template <class Steps>
  SERRATE_FUNCTION void operator()(const Steps& steps, Index list) const {
    typename Fold::State state = fold.start();
    if (!steps.visit_short(list, [&](const auto&... step) { fold.add(state, step...); })) {
      has_long.raise();
    }
    results.store(list, fold.finish(state, steps, list));
  }
};

}  // namespace serrate::detail::arrays
