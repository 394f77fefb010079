// Primitives made of others, the same for every engine.
#pragma once

#include <type_traits>

#include <serrate/kernels/primitives/engine.hpp>
#include <serrate/kernels/primitives/lists.hpp>
#include <serrate/kernels/primitives/operators.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

template <class Engine>
inline constexpr bool is_host = std::is_same_v<Engine, HostEngine>;

template <class Action>
struct IgnoringIndex {
  Action action;
  SERRATE_FUNCTION void operator()(Index /*i*/) const { action(); }
};

template <class Engine, class Action>
void once(Engine& engine, Action action) {
  map(engine, 1, IgnoringIndex<Action>{action});
}

template <class Value>
struct AtMost {
  Index highest;
  Value value;

  SERRATE_FUNCTION Check operator()(Index i) const {
    return value(i) > highest ? fail(Error::offset_overflow) : pass;
  }
};

/// Free for 64 bits.
template <OffsetType Offset, class Engine, class Value>
void require_fit(Engine& engine, Index count, Value value) {
  if constexpr (is_narrow<Offset>) {
    checked_map(engine, count, AtMost<Value>{highest_offset<Offset>, value});
  }
}

/// A `finish` for `reduce` that stores to `out[0]`, and an `emit` for `scan` that stores to
/// `out[i]`.
template <class T>
class StoreTo {
 public:
  explicit StoreTo(Out<T> out) : out_(out) {}

  [[nodiscard]] Out<T> out() const { return out_; }

  template <class State>
  SERRATE_FUNCTION void operator()(State total) const {
    out_.store(0, total);
  }

  template <class State>
  SERRATE_FUNCTION void operator()(Index i, State before) const {
    out_.store(i, before);
  }

 private:
  Out<T> out_;
};

/// What the functor of a checked scan, rank or reduction returns. Two functors would each capture
/// the buffers, and so load every item twice.
template <class Value>
struct Checked {
  Value value;
  Check check;
};

template <class Value>
SERRATE_FUNCTION Checked<Value> checked(Value value, Check check) {
  return {value, check};
}

/// Gives the value, and shows the check to the engine's watch.
template <class Watch, class Inspect>
struct Watched {
  Watch watch;
  Inspect inspect;

  SERRATE_FUNCTION auto operator()(Index i) const {
    const auto item = inspect(i);
    watch(i, item.check);
    return item.value;
  }

  [[gnu::always_inline]] void prepare(Index first, Index size) const {
    prepare_tile(inspect, first, size);
  }
};

template <class Inspect>
struct CheckOf {
  Inspect inspect;
  SERRATE_FUNCTION Check operator()(Index i) const { return inspect(i).check; }
};

template <class Engine, class Operator, class Inspect, class Emit>
void checked_scan(Engine& engine, Index count, Operator operation, Inspect inspect, Emit emit) {
  const auto watch = engine.watch();
  scan(engine, count, operation, Watched<decltype(watch), Inspect>{watch, inspect}, emit);
  explain(engine, watch, CheckOf<Inspect>{inspect});
}

template <class Engine, class Inspect>
Ranks checked_rank(Engine& engine, Index count, Inspect inspect) {
  const auto watch = engine.watch();
  const Ranks ranks = rank(engine, count, Watched<decltype(watch), Inspect>{watch, inspect});
  explain(engine, watch, CheckOf<Inspect>{inspect});
  return ranks;
}

template <class Engine, class Size>
In<Index> running_offsets(Engine& engine, Index lists, Size size) {
  const Out<Index> offsets = engine.template scratch<Index>(greater(lists, 0) + 1);
  scan(engine, lists, Add{}, size, StoreTo(offsets));
  return offsets;
}

template <class Engine, class Keep, class Emit>
Ranks compact(Engine& engine, Index count, Keep keep, Emit emit) {
  const Ranks ranks = rank(engine, count, keep);
  compact(engine, ranks, emit);
  return ranks;
}

template <class Engine, class Inspect, class Emit>
Ranks checked_compact(Engine& engine, Index count, Inspect inspect, Emit emit) {
  const Ranks ranks = checked_rank(engine, count, inspect);
  compact(engine, ranks, emit);
  return ranks;
}

struct TotalOf {
  Ranks ranks;
  SERRATE_FUNCTION Index operator()(Index /*i*/) const { return ranks.total(); }
};

/// How many items were kept, on the host. Blocks.
template <class Engine>
Index read_total(Engine& engine, Ranks ranks) {
  const Out<Index> total = engine.template scratch<Index>(1);
  tabulate(engine, total, 1, TotalOf{ranks});
  return engine.read(total, 0);
}

template <class Engine, class Item, class Lists, class Reducer>
void segmented_reduce(Engine& engine, In<Item> items, Lists lists, Reducer reducer) {
  segmented_reduce(engine, items, lists, reducer, reducer);
}

}  // namespace serrate::detail
