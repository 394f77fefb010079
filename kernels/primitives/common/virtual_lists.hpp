// `segmented_reduce` and `for_each_item` for lists whose items are computed and may be filtered,
// such as the pairs of each list that pass a cut. Users' code includes this, so it needs no
// Highway.
//
// Virtual lists call `sink(values...)` for their items, in order. They have
//
//   const Shape& shape()
//   bool visit_short(list, sink)          all the items, if there are at most `short_virtual_list`
//   void visit_part(list, Range, sink)    those of some ranks of a longer list
//
// and their shape has
//
//   Index lists
//   Index items_before(list)              stored items, by which the lists are divided
//   Index stored_size(list)               lists with the same take the same way through their loops
//   std::uint64_t size_of(list)           before any filter, and at most `too_many`
//
// One thread takes a short list. A longer one is cut into pieces whose size depends on that list
// alone, so a result does not depend on the threads, on the other lists or on the space.
#pragma once

#include <serrate/kernels/primitives/for_each_item.hpp>
#include <serrate/kernels/primitives/host/list_chunks.hpp>
#include <serrate/kernels/primitives/host/select.hpp>
#include <serrate/kernels/primitives/select.hpp>

#if defined(SERRATE_FOR_KOKKOS) || defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || \
    defined(KOKKOS_ENABLE_SYCL)
#define SERRATE_MAY_USE_KOKKOS_FORMS
#include <serrate/kernels/primitives/kokkos/select.hpp>
#endif

namespace serrate::detail {

template <class Source>
concept VirtualLists = requires(const Source& lists) {
  lists.shape();
};

/// The pieces of all long lists, in scratch.
struct ListPieces {
  Index count = 0;
  Index long_lists = 0;
  const Index* lists = nullptr;   ///< For each long list, its number.
  const Index* firsts = nullptr;  ///< For each long list, its first piece; then `count`.
  const Index* owners = nullptr;  ///< For each piece, its long list.

  /// For a long list whose size fits an `Index`.
  template <class Shape>
  SERRATE_FUNCTION static Index size_for(const Shape& shape, Index list) {
    const auto size = static_cast<Index>(shape.size_of(list));
    const Index each = size / (shape.items_before(list + 1) - shape.items_before(list));
    return greater(clamp(each, least_virtual_piece, most_virtual_piece),
                   divide_up(size, most_pieces));
  }

  template <class Source, class Sink>
  SERRATE_FUNCTION void visit(const Source& source, Index piece, const Sink& sink) const {
    const Index list = lists[owners[piece]];
    const Index size = size_for(source.shape(), list);
    const Index begin = (piece - firsts[owners[piece]]) * size;
    const Index left = static_cast<Index>(source.shape().size_of(list)) - begin;
    source.visit_part(list, {begin, begin + lesser(size, left)}, sink);
  }
};

// These three are compiled in the library, from virtual_pieces.hpp.

/// Blocks. Fails at the first list whose size does not fit an `Index`.
template <class Engine, class Shape>
ListPieces cut_into_pieces(Engine& engine, const Shape& shape);

/// Turns `count` sizes into one more offsets. The last is negative if they overflow.
template <class Engine>
void accumulate(Engine& engine, Index* sizes, Index count);

/// Accumulates the pieces' counts, and stores each long list's total.
template <class Engine>
void total_pieces(Engine& engine, const ListPieces& pieces, Index* counts, Index* totals);

/// Runs `worker(source, list)` for some or all of a batch of lists on the host, and returns how
/// many. A kind of lists may overload it, to prepare their items first.
template <class Source, class Worker>
Index run_batch(const Source& source, Range lists, const Worker& worker) {
  const auto& shape = source.shape();
  const Index count = lists.end - lists.begin;
  const Index items = shape.items_before(lists.end) - shape.items_before(lists.begin);
  const auto size_of = [&](Index list) { return shape.stored_size(list); };
  visit_by_length(lists, items <= host_short_mean * count, size_of,
                  [&](Index list) { worker(source, list); });
  return count;
}

template <class Shape>
struct StoredOffsets {
  Shape shape;

  [[nodiscard]] SERRATE_FUNCTION Index size() const { return shape.lists + 1; }
  SERRATE_FUNCTION Index operator[](Index list) const { return shape.items_before(list); }
};

template <class Source, class Worker>
void for_short_lists(HostEngine& engine, const Source& source, const Worker& worker) {
  const MergePath path(StoredOffsets<std::decay_t<decltype(source.shape())>>{source.shape()}, none);
  const Window<const ListPart> parts = cut_into_chunks(engine, path);
  for_chunks(engine, "lists", parts.size(), [=](Index chunk) {
    const Index end = lesser(parts[chunk].heads.end, source.shape().lists);
    for (Index first = parts[chunk].heads.begin; first < end;) {
      first += run_batch(source, Range{first, lesser(first + host_batch_lists, end)}, worker);
    }
  });
}

template <class Worker>
void for_pieces(HostEngine& engine, Index count, Index weight, const Worker& worker) {
  for_ranges(engine, "pieces", count, weight, [worker](Index begin, Index end) {
    for (Index piece = begin; piece < end; ++piece) worker(piece);
  });
}

template <class Source, class Worker>
struct OnEachList {
  Source source;
  Worker worker;

  SERRATE_FUNCTION void operator()(Index list) const { worker(source, list); }
};

template <class Source, class Worker>
void for_short_lists(KokkosEngine& engine, const Source& source, const Worker& worker) {
  map(engine, over(source.shape().lists), costly(OnEachList<Source, Worker>{source, worker}));
}

template <class Worker>
void for_pieces(KokkosEngine& engine, Index count, Index /*weight*/, const Worker& worker) {
  map(engine, over(count), costly(worker));
}

/// Folds a list if it is short.
template <class Reducer>
struct FoldShortList {
  Reducer reducer;
  Fault has_long;

  template <class Source>
  SERRATE_FUNCTION void operator()(const Source& source, Index list) const {
    typename Reducer::State state = reducer.start();
    if (!source.visit_short(list, [&](const auto&... values) { reducer.add(state, values...); })) {
      has_long.raise();
    }
    reducer.finish(state, source, list);
  }
};

template <class Source, class Reducer>
struct FoldPiece {
  Source source;
  Reducer reducer;
  ListPieces pieces;
  typename Reducer::State* states;

  SERRATE_FUNCTION void operator()(Index piece) const {
    typename Reducer::State state = reducer.start();
    pieces.visit(source, piece, [&](const auto&... values) { reducer.add(state, values...); });
    states[piece] = state;
  }
};

/// One round of merging states that are `stride` apart into the first of each group.
template <class Source, class Reducer>
struct MergePieces {
  FoldPiece<Source, Reducer> folds;
  Index stride;

  SERRATE_FUNCTION void operator()(Index piece) const {
    const ListPieces& pieces = folds.pieces;
    const Index owner = pieces.owners[piece];
    const Index span = stride * merged_pieces;
    if (((piece - pieces.firsts[owner]) & (span - 1)) != 0) return;
    const Index end = lesser(piece + span, pieces.firsts[owner + 1]);
    typename Reducer::State state = folds.states[piece];
    for (Index next = piece + stride; next < end; next += stride) {
      folds.reducer.merge(state, folds.states[next]);
    }
    folds.states[piece] = state;
    if (span == most_pieces) folds.reducer.finish(state, folds.source, pieces.lists[owner]);
  }
};

/// In scratch, for a `Fault` to raise and the host to read.
template <class Engine>
Out<int> lowered_flag(Engine& engine) {
  const Out<int> flag = engine.template scratch<int>(1);
  map(engine, over(Copies<int>{0, 1}), Itself{}, flag);
  return flag;
}

/// Finishes the short lists, and folds each piece of the others. Blocks.
template <class Engine, class Source, class Reducer>
FoldPiece<Source, Reducer> fold_pieces(Engine& engine, const Source& source,
                                       const Reducer& reducer) {
  const Out<int> has_long = lowered_flag(engine);
  for_short_lists(engine, source, FoldShortList<Reducer>{reducer, Fault(has_long.data())});
  if (engine.read(has_long, 0) == 0) return {source, reducer, {}, nullptr};

  const ListPieces pieces = cut_into_pieces(engine, source.shape());
  auto* const states = engine.template scratch<typename Reducer::State>(pieces.count + 1).data();
  const FoldPiece<Source, Reducer> folds{source, reducer, pieces, states};
  for_pieces(engine, pieces.count, least_virtual_piece, folds);
  return folds;
}

/// The items keep their order, so `merge` need not commute. Blocks. The reducer has a `State` and
///
///   State start()
///   void add(State&, values...)
///   void merge(State&, State later)
///   void finish(State, source, list)    for every list; for a long one twice, the first in vain
template <class Engine, VirtualLists Source, class Reducer>
void segmented_reduce(Engine& engine, const Source& source, const Reducer& reducer) {
  const ScratchScope scope(engine);
  const FoldPiece<Source, Reducer> folds = fold_pieces(engine, source, reducer);
  for (Index stride = 1; stride < most_pieces; stride *= merged_pieces) {
    for_pieces(engine, folds.pieces.count, 1, MergePieces<Source, Reducer>{folds, stride});
  }
}

struct CountItems {
  using State = Index;

  Index* counts;

  [[nodiscard]] SERRATE_FUNCTION static Index start() { return 0; }

  template <class... Values>
  SERRATE_FUNCTION static void add(Index& count, const Values&... /*values*/) {
    ++count;
  }

  template <class Source>
  SERRATE_FUNCTION void finish(Index count, const Source& /*source*/, Index list) const {
    counts[list] = count;
  }
};

/// Visits the items of a short list, or of a piece, at their slots. It keeps within those even if a
/// filter does not give the same answer twice.
template <class Visit>
struct AtSlots {
  const Index* offsets;
  Visit visit;

  SERRATE_FUNCTION auto sink(Index& slot, Index end) const {
    return [this, &slot, end](const auto&... values) {
      if (slot < end) visit(slot++, values...);
    };
  }

  template <class Source>
  SERRATE_FUNCTION void operator()(const Source& source, Index list) const {
    Index slot = offsets[list];
    if (slot < offsets[list + 1]) {
      static_cast<void>(source.visit_short(list, sink(slot, offsets[list + 1])));
    }
  }
};

template <class Source, class Visit>
struct PieceAtSlots {
  FoldPiece<Source, CountItems> counted;  ///< Its states are the items of all earlier pieces.
  AtSlots<Visit> slots;

  SERRATE_FUNCTION void operator()(Index piece) const {
    const ListPieces& pieces = counted.pieces;
    const Index* const before = counted.states;
    const Index owner = pieces.owners[piece];
    Index slot = slots.offsets[pieces.lists[owner]] + before[piece] - before[pieces.firsts[owner]];
    const Index end = slot + before[piece + 1] - before[piece];
    if (slot < end) pieces.visit(counted.source, piece, slots.sink(slot, end));
  }
};

/// Counts the items, and stores the lists' offsets. Then `open(total)`, on the host, gives the
/// functor that gets `(slot, values...)` for each. Blocks.
template <class Engine, VirtualLists Source, class Open>
void for_each_item(Engine& engine, const Source& source, Window<Index> offsets, const Open& open) {
  const ScratchScope scope(engine);
  const Index lists = source.shape().lists;
  const auto counted = fold_pieces(engine, source, CountItems{offsets.data()});
  if (counted.states != nullptr) {
    total_pieces(engine, counted.pieces, counted.states, offsets.data());
  }
  accumulate(engine, offsets.data(), lists);

  using Visit = decltype(open(Index{}));
  const AtSlots<Visit> slots{
      offsets.data(),
      open(engine.read(In<Index>(offsets.data(), offsets.size(), engine.fault()), lists))};
  for_short_lists(engine, source, slots);
  for_pieces(engine, counted.pieces.count, least_virtual_piece,
             PieceAtSlots<Source, Visit>{counted, slots});
}

}  // namespace serrate::detail
