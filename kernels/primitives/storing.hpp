// Visitors that store what a functor returns, which lets the host compute a tile at a time.
#pragma once

#include <serrate/kernels/primitives/derived.hpp>

namespace serrate::detail {

/// A value for each output of `storing`.
template <int width>
struct Together {
  Index values[width];
};

template <class... Values>
SERRATE_FUNCTION Together<sizeof...(Values)> together(Values... values) {
  return {{static_cast<Index>(values)...}};
}

// What a functor of `storing` may return, brought into one form.

template <int width>
SERRATE_FUNCTION Checked<Together<width>> as_outcome(Checked<Together<width>> outcome) {
  return outcome;
}

template <int width>
SERRATE_FUNCTION Checked<Together<width>> as_outcome(Together<width> values) {
  return {values, pass};
}

SERRATE_FUNCTION Checked<Together<1>> as_outcome(Checked<Index> outcome) {
  return {together(outcome.value), outcome.check};
}

SERRATE_FUNCTION Checked<Together<1>> as_outcome(Index value) { return {together(value), pass}; }

template <class T>
SERRATE_FUNCTION void store_passed(const Out<T>& out, Index slot, Index value, bool passed) {
  out.store_when(passed, slot, value);
}

template <class T>
SERRATE_FUNCTION void store_passed(const Window<T>& out, Index slot, Index value, bool passed) {
  if (passed) out.store(slot, static_cast<T>(value));
}

/// Outputs of one kind, `Out<T>` or `Window<T>`, that are stored to at the same slots.
template <class Span, int width>
struct Outputs {
  Span spans[width];

  SERRATE_FUNCTION Check store(Index slot, const Checked<Together<width>>& outcome) const {
    SERRATE_UNROLL
    for (int j = 0; j < width; ++j) {
      store_passed(spans[j], slot, outcome.value.values[j], !outcome.check.failed());
    }
    return outcome.check;
  }
};

template <class Span, int width, class Value>
struct Storing {
  Outputs<Span, width> outputs;
  Value value;

  template <class... Rest>
  SERRATE_FUNCTION Check operator()(Index slot, Rest... rest) const {
    return outputs.store(slot, as_outcome(value(slot, rest...)));
  }

  SERRATE_FUNCTION Check operator()(Place item) const {
    return outputs.store(item.slot, as_outcome(value(item.list)(item.rank)));
  }
};

template <class Span, int width, class Value>
struct StoringKept {
  Outputs<Span, width> outputs;
  Value value;

  SERRATE_FUNCTION void operator()(Index i, Index rank) const {
    outputs.store(rank, as_outcome(value(i, rank)));
  }
};

template <class Value, class Span, class... Others>
Storing<Span, 1 + sizeof...(Others), Value> storing(Value value, Span first, Others... others) {
  return {{{first, others...}}, value};
}

template <class Value, class Span, class... Others>
StoringKept<Span, 1 + sizeof...(Others), Value> storing_kept(Value value, Span first,
                                                             Others... others) {
  return {{{first, others...}}, value};
}

template <class Visit>
struct RankedVisit {
  Ranks ranks;
  Visit visit;

  SERRATE_FUNCTION void operator()(Index i) const { visit(i, ranks.before(i), ranks.kept(i)); }
};

template <class Engine, class Visit>
void ranked_map(Engine& engine, Ranks ranks, Visit visit) {
  map(engine, ranks.size(), RankedVisit<Visit>{ranks, visit});
}

}  // namespace serrate::detail
