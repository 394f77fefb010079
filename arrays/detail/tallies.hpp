// Has each step of a loop add whole numbers to a table of counts. Those add up alike in any order,
// so each thread may have a copy of the table, or share one.
#pragma once

#include <bit>

#include <serrate/arrays/detail/steps.hpp>
#include <serrate/arrays/detail/whole.hpp>
#include <serrate/kernels/engine/relaxed.hpp>

namespace serrate::detail::arrays {

struct OwnCounts {
  Index* counts;

  SERRATE_FUNCTION void add(Index slot, Index amount) const { counts[slot] += amount; }
};

struct SharedCounts {
  Index* counts;

  SERRATE_FUNCTION void add(Index slot, Index amount) const {
    if (amount != 0) relaxed_add(counts + slot, amount);
  }
};

/// The copies of a table. The first is the table itself.
struct CountCopies {
  Out<Index> table;
  Index copies;
  Index stride = divide_up(table.size(), cache_line_bytes) * cache_line_bytes;
  Index* others = nullptr;

  template <class Engine>
  CountCopies(Engine& engine, Out<Index> totals, Index count) : table(totals), copies(count) {
    const Out<Index> room = engine.template scratch<Index>((copies - 1) * stride);
    map(engine, over(Copies<Index>{0, room.size()}), Itself{}, room);
    others = room.data();
  }

  [[nodiscard]] SERRATE_FUNCTION Index* copy(Index number) const {
    return number == 0 ? table.data() : others + (number - 1) * stride;
  }

  /// Adds one slot of the other copies to the table.
  SERRATE_FUNCTION void operator()(Index slot) const {
    Index total = 0;
    for (Index number = 0; number < copies; ++number) total += copy(number)[slot];
    table.data()[slot] = total;
  }
};

// These run `worker(unit, counts)` for each of some units, which take about `work` steps in all.

template <class Worker>
void add_to_table(HostEngine& engine, Out<Index> table, Index units, Index work,
                  const Worker& worker) {
  const ScratchScope scope(engine);
  const Index chunks = clamp(lesser(work / table.size(), units), 1, engine.chunks_for(work));
  const CountCopies copies(engine, table, chunks);
  for_chunks(engine, "count", chunks, [=](Index chunk) {
    const Range own = chunk_of(units, chunks, chunk);
    const OwnCounts counts{copies.copy(chunk)};
    for (Index unit = own.begin; unit < own.end; ++unit) worker(unit, counts);
  });
  if (chunks > 1) for_pieces(engine, table.size(), chunks, copies);
}

template <class Worker>
struct OnSharedCounts {
  CountCopies copies;
  Worker worker;

  SERRATE_FUNCTION void operator()(Index unit) const {
    worker(unit, SharedCounts{copies.copy(unit & (copies.copies - 1))});
  }
};

template <class Worker>
void add_to_table(KokkosEngine& engine, Out<Index> table, Index units, Index work,
                  const Worker& worker) {
  const ScratchScope scope(engine);
  const Index fitting = clamp(lesser(work, gpu_cached_counts) / table.size(), 1, gpu_count_copies);
  const auto count = static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(fitting)));
  const CountCopies copies(engine, table, count);
  for_pieces(engine, units, 1, OnSharedCounts<Worker>{copies, worker});
  if (count > 1) for_pieces(engine, table.size(), count, copies);
}

/// The steps of a loop over items whose stages do not ask for their lists.
template <class T, class Stage>
struct FlatSteps {
  Reader<T> items;
  Index size;
  Stage stage;

  explicit FlatSteps(const Node& node, const Stage& own = {})
      : items(node), size(node.size), stage(own) {}
};

// A counter gets `(counts, values...)` for each step.

template <class T, class Stage, class Counter>
struct CountItem {
  FlatSteps<T, Stage> steps;
  Counter counter;

  template <class Counts>
  SERRATE_FUNCTION void operator()(Index i, const Counts& counts) const {
    const auto count = [&](const auto&... values) { counter(counts, values...); };
    steps.stage(0, count, steps.items[i]);
  }
};

template <class AnySteps, class Counter>
struct CountListOrPiece {
  AnySteps steps;
  Counter counter;
  ListPieces pieces;

  /// A unit is a piece if there are any, and else a list, which is left out if it is long.
  template <class Counts>
  SERRATE_FUNCTION void operator()(Index unit, const Counts& counts) const {
    const auto count = [&](const auto& /*places*/, const auto&... values) {
      counter(counts, values...);
    };
    if (pieces.count > 0) return pieces.visit(steps, unit, count);
    static_cast<void>(steps.visit_short(unit, count));
  }
};

template <class Engine, class T, class Stage, class Counter>
void count_steps(Engine& engine, Out<Index> table, const FlatSteps<T, Stage>& steps,
                 const Counter& counter) {
  add_to_table(engine, table, steps.size, steps.size, CountItem<T, Stage, Counter>{steps, counter});
}

template <class Engine, class Source, class Stage, class Counter>
void count_steps(Engine& engine, Out<Index> table, const Steps<Source, Stage>& steps,
                 const Counter& counter) {
  using Worker = CountListOrPiece<Steps<Source, Stage>, Counter>;
  const Shape& shape = steps.shape();
  add_to_table(engine, table, shape.lists, shape.lists + shape.items, Worker{steps, counter, {}});
  const ListPieces pieces = cut_into_pieces(engine, shape);
  if (pieces.count == 0) return;
  add_to_table(engine, table, pieces.count, pieces.count * least_virtual_piece,
               Worker{steps, counter, pieces});
}

/// A table of `size` counts, to which `counter` has added for each step.
template <class Engine, class AnySteps, class Counter>
Node tally(const ArrayCall& call, const AnySteps& steps, Index size, const Counter& counter) {
  Node table = progression(call, size, 0, 0);
  call.run(
      [&] { count_steps(static_cast<Engine&>(call.engine()), call.span(table), steps, counter); });
  return table;
}

/// A key outside the groups counts in the slot after them.
struct CountKey {
  Index groups;

  template <class Counts, class Key>
  SERRATE_FUNCTION void operator()(const Counts& counts, Key key) const {
    const auto slot = static_cast<Index>(key);
    counts.add(is_below(slot, groups) ? slot : groups, 1);
  }
};

}  // namespace serrate::detail::arrays
