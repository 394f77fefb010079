#pragma once

#include <serrate/arrays/detail/sources.hpp>
#include <serrate/arrays/detail/stages.hpp>

namespace serrate::detail::arrays {

/// A source with its stages: the virtual lists of a loop. Its sinks get `(places, values...)`.
template <class Source, class Stage>
struct Steps {
  Source source;
  Stage stage;

  [[nodiscard]] SERRATE_FUNCTION const Shape& shape() const { return source.shape; }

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
  SERRATE_FUNCTION void visit_part(Index list, Range ranks, const Sink& sink) const {
    source.visit_part(list, ranks.begin, ranks.end, staged(list, sink));
  }
};

/// A fold of folds.hpp as a reducer, which stores each list's result.
template <class Fold>
struct StoringFold : Fold {
  Writer<typename Fold::Result> results;

  template <class Steps>
  SERRATE_FUNCTION void finish(const typename Fold::State& state, const Steps& steps,
                               Index list) const {
    results.store(list, Fold::finish(state, steps, list));
  }
};

}  // namespace serrate::detail::arrays
