// The host's forms of the maps, the scan and `checked_expand` for a visitor that `storing` made.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include <serrate/kernels/primitives/host/expand.hpp>
#include <serrate/kernels/primitives/host/scan.hpp>
#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/primitives/host/tiles.hpp>
#include <serrate/kernels/primitives/storing.hpp>

namespace serrate::detail {

/// Where the streams of one launch go.
template <class Span, int width>
class Destination {
 public:
  /// What a stage holds. As a type of its own, a store to it is known to change no input.
  enum class Item : std::remove_pointer_t<decltype(Span().data())> {};

  /// For at most `count` slots.
  Destination(HostEngine& engine, const Outputs<Span, width>& outputs, Index count) : size_(count) {
    for (int j = 0; j < width; ++j) {
      data_[j] = reinterpret_cast<Item*>(outputs.spans[j].data());
      size_ = lesser(size_, outputs.spans[j].size());
    }
    bypass_ = should_bypass(engine, size_, width * sizeof(Item));
  }

  /// How many of those slots every output has.
  [[nodiscard]] Index size() const { return size_; }

  template <Index room = host_tile>
  [[nodiscard]] Stream<Item, width, room> stream_from(Index slot) const {
    return {data_, lesser(slot, size_), size_, bypass_};
  }

 private:
  std::array<Item*, width> data_;
  Index size_;
  bool bypass_;
};

/// Puts what a functor returned at place `k` of the stages. Returns 1 if it failed, or else 0.
template <class T, int width, Index room, class Result>
Index stage_result(Stream<T, width, room>& stream, Index k, const Result& result) {
  const Checked<Together<width>> outcome = as_outcome(result);
  for (int j = 0; j < width; ++j) stream.stage(j)[k] = static_cast<T>(outcome.value.values[j]);
  return Index{outcome.check.failed()};
}

/// Streams the slots from `begin` up to `end`. Returns where it stopped: at `end`, at the end of an
/// output, or at the start of a tile in which a check fails.
template <class Span, int width, class Value>
Index stream_slots(const Destination<Span, width>& to, Index begin, Index end, const Value& value) {
  auto stream = to.stream_from(begin);
  end = lesser(end, to.size());
  while (begin < end) {
    const Index size = lesser(host_tile, end - begin);
    prepare_tile(value, begin, size);
    Index failures = 0;
    SERRATE_INDEPENDENT
    for (Index k = 0; k < size; ++k) failures += stage_result(stream, k, value(begin + k));
    if (failures != 0) break;
    stream.put(size);
    begin += size;
  }
  return begin;
}

/// As `stream_slots`, for the cells of a table.
template <class Span, int width, class Value>
Index stream_cells(const Destination<Span, width>& to, Index begin, Index end, Index columns,
                   const Value& value) {
  auto stream = to.stream_from(begin);
  end = lesser(end, to.size());
  const bool narrow = columns <= host_narrow_columns;
  const Index tile_rows = host_tile / columns;
  Index row = begin / columns;
  Index column = begin % columns;
  while (begin < end) {
    Index size = lesser(host_tile, end - begin);
    prepare_tile(value, row, tile_rows);
    Index failures = 0;
    if (narrow && column == 0 && size == host_tile) {
      size = tile_rows * columns;
      for (Index own = 0; own < columns; ++own) {
        SERRATE_INDEPENDENT
        for (Index k = 0; k < tile_rows; ++k) {
          const Index at = k * columns + own;
          failures += stage_result(stream, at, value(begin + at, row + k, own));
        }
      }
      row += tile_rows;
    } else {
      if (narrow && column != 0) size = lesser(size, columns - column);
      for (Index at = 0; at < size;) {
        const Index run = lesser(columns - column, size - at);
        SERRATE_INDEPENDENT
        for (Index k = 0; k < run; ++k) {
          failures += stage_result(stream, at + k, value(begin + at + k, row, column + k));
        }
        at += run;
        column += run;
        if (column == columns) {
          column = 0;
          ++row;
        }
      }
    }
    if (failures != 0) break;
    stream.put(size);
    begin += size;
  }
  return begin;
}

template <class Span, int width, class Value>
void map(HostEngine& engine, Index count, Storing<Span, width, Value> visit) {
  const Destination to(engine, visit.outputs, count);
  if (to.size() < count) return engine.fault().raise();
  for_ranges(engine, "map", count, 1,
             [=](Index begin, Index end) { stream_slots(to, begin, end, visit.value); });
}

template <class Span, int width, class Value>
void checked_map(HostEngine& engine, Index count, Storing<Span, width, Value> check) {
  const Destination to(engine, check.outputs, count);
  const HostEngine::Reporter report = engine.reporter();
  for_ranges(engine, "checked_map", count, 1, [=](Index begin, Index end) {
    report_first(report, stream_slots(to, begin, end, check.value), end, check);
  });
}

template <class Span, int width, class Value>
void grid_map(HostEngine& engine, Index cells, Index columns, Storing<Span, width, Value> visit) {
  if (columns <= 0) return;
  const Destination to(engine, visit.outputs, cells);
  if (to.size() < cells) return engine.fault().raise();
  for_ranges(engine, "grid_map", cells, 1,
             [=](Index begin, Index end) { stream_cells(to, begin, end, columns, visit.value); });
}

template <class Span, int width, class Value>
void checked_grid_map(HostEngine& engine, Index cells, Index columns,
                      Storing<Span, width, Value> check) {
  if (columns <= 0) return;
  const Destination to(engine, check.outputs, cells);
  const HostEngine::Reporter report = engine.reporter();
  for_ranges(engine, "grid_map", cells, 1, [=](Index begin, Index end) {
    report_first(report, stream_cells(to, begin, end, columns, check.value), end,
                 [&](Index cell) { return check(cell, cell / columns, cell % columns); });
  });
}

template <class Span, int width, class Value>
void ranked_map(HostEngine& engine, Ranks ranks, Storing<Span, width, Value> visit) {
  const Destination to(engine, visit.outputs, ranks.size());
  if (to.size() < ranks.size()) return engine.fault().raise();
  const Index words = divide_up(ranks.size(), Ranks::word_bits);
  for_ranges(engine, "map", words, Ranks::word_bits, [=](Index begin, Index end) {
    auto stream = to.stream_from(begin * Ranks::word_bits);
    Index before = ranks.before(begin * Ranks::word_bits);
    for (Index word = begin; word < end; ++word) {
      const Index first = word * Ranks::word_bits;
      const Index size = lesser(Ranks::word_bits, ranks.size() - first);
      prepare_tile(visit.value, before, size);
      std::uint64_t bits = ranks.bits(word);
      for (Index k = 0; k < size; ++k, bits >>= 1U) {
        const bool kept = (bits & 1U) != 0;
        stage_result(stream, k, visit.value(first + k, before, kept));
        before += Index{kept};
      }
      stream.put(size);
    }
  });
}

/// What `checked_expand` gives to `expand` for a `Storing`.
template <class Span, int width, class Value>
struct StreamedItems {
  Destination<Span, width> to;
  HostEngine::Reporter report;
  Value run_of;
};

template <class Offset, class Span, int width, class Value>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool portable,
                  const StreamedItems<Span, width, Value>& items) {
  if (slots.end > items.to.size()) return false;
  auto stream = items.to.template stream_from<host_tile + host_marked_items>(slots.begin);
  Index first_staged = slots.begin;
  Index failures = 0;
  const auto stage = [&](Index list) {
    return [&, run = items.run_of(list)](Place item) {
      failures += stage_result(stream, item.slot - first_staged, run(item.rank));
    };
  };
  Index visited = slots.begin;
  const auto pause = [&](Index slot) {
    // A longer stretch is of short lists, which so many requests at once would only slow.
    if (slot - visited <= host_tile) prepare_tile(items.run_of, visited, slot - visited);
    visited = slot;
    if (slot - first_staged >= host_tile) stream.put(slot - std::exchange(first_staged, slot));
  };
  const bool ordered = walk_share(offsets, lists, slots, portable, stage, pause);
  stream.put(visited - first_staged);
  if (failures != 0) [[unlikely]] {
    expand_share(offsets, lists, slots, true, [&](Place item) {
      items.report(item.slot, as_outcome(items.run_of(item.list)(item.rank)).check);
    });
  }
  return ordered;
}

template <class Offset, class Span, int width, class Value>
void checked_expand(HostEngine& engine, In<Offset> offsets, Index lists, Index capacity,
                    Storing<Span, width, Value> check) {
  const StreamedItems<Span, width, Value> items{Destination(engine, check.outputs, capacity),
                                                engine.reporter(), check.value};
  expand(engine, offsets, lists, capacity, items);
}

template <class Operator, class Value, class Span, int width, class Result>
void scan(HostEngine& engine, Index count, Operator /*operation*/, Value value,
          Storing<Span, width, Result> emit) {
  using State = typename Operator::State;
  const Destination to(engine, emit.outputs, count);
  const auto scan_share = [=](Index begin, Index end, State before) {
    auto stream = to.stream_from(begin);
    for (Index first = begin; first < end; first += host_tile) {
      const Index size = lesser(host_tile, end - first);
      std::array<State, host_tile> values;
      evaluate_tile(value, first, size, values.data());
      SERRATE_UNROLL_BY(4)
      for (Index k = 0; k < size; ++k) {
        stage_result(stream, k, emit.value(first + k, before));
        before = Operator::combine(before, values[k]);
        // GCC 13 would keep the sum in a vector register, and spill it in a way that stalls.
        if constexpr (std::is_integral_v<State>) asm("" : "+r"(before));
      }
      stream.put(clamp(to.size() - first, 0, size));
    }
    return before;
  };
  // An output that is too short is a fault when the total is stored.
  scan_shares<Operator>(engine, count, value, scan_share, emit);
}

template <class Operator, class Value, IntegerType T>
requires std::is_integral_v<typename Operator::State>
void scan(HostEngine& engine, Index count, Operator operation, Value value, StoreTo<T> emit) {
  const auto total = [](Index /*i*/, auto before) { return static_cast<Index>(before); };
  scan(engine, count, operation, value, storing(total, emit.out()));
}

}  // namespace serrate::detail
