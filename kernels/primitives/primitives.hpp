// What a kernel file includes. Each is compiled once for the host and, with SERRATE_FOR_DEVICE,
// once for the device. Functors capture by value, run in any order or at once, and may be called
// more than once where that is said. Only `read_total` blocks. The caller bounds each `count` by
// a span.
//
// map(engine, count, visit(i))
// checked_map(engine, count, check(i) -> Check)
//     The failure at the lowest `i` fails the call. Later launches still run, within their spans.
//     `check` may run twice. Any other functor can fail a call through `engine.reporter()`, as
//     `report(position, check)`, at the price of a branch that keeps a GPU from overlapping loads.
// tabulate(engine, out, count, value(i))
//     `out[i] = value(i)`, with `count` cut to `out`. Faster than a map that stores.
// grid_map(engine, cells, columns, visit(cell, row, column))
//     The first `cells` cells of a row-major table; see `cells_within`.
// checked_grid_map(engine, cells, columns, check(cell, row, column) -> Check)
// once(engine, action())
// require_fit<Offset>(engine, count, value(i))
//     Fails the call with `Error::offset_overflow` if a value exceeds the type's greatest.
//
// reduce(engine, count, Operator, value(i), finish(total))
//     The operator must commute. `value` runs once for each `i`, and `finish` once, also if empty.
// checked_reduce(engine, count, Operator, inspect(i) -> Checked, finish(total))
// scan(engine, count, Operator, value(i), emit(i, before))
//     Emits for every `i` from 0 to `count` inclusive, so the last call has the total. `value` may
//     run more than once, but never after `emit` for the same `i`.
// checked_scan(engine, count, Operator, inspect(i) -> Checked, emit(i, before))
//     `inspect` returns `checked(value, check)`. `emit` runs for failing items too, and `inspect`
//     may run again after it.
// running_offsets(engine, lists, size(list)) -> In<Index>
//     The running sum of the sizes in scratch: `lists + 1` offsets from 0.
//
// rank(engine, count, keep(i)) -> Ranks
//     `keep` runs once for each `i`. The result gives the running count at any position.
// checked_rank(engine, count, inspect(i) -> Checked) -> Ranks
// compact(engine, ranks, emit(i, rank))
// compact(engine, count, keep(i), emit(i, rank)) -> Ranks
// checked_compact(engine, count, inspect(i) -> Checked, emit(i, rank)) -> Ranks
//     Emits for the kept items only.
// ranked_map(engine, ranks, visit(i, before, kept))
// read_total(engine, ranks) -> Index
//
// storing(value, outputs...)
//     A `visit` or `check` for the maps, or an `emit` for the scans. It passes its arguments to
//     `value`, and stores the result at the slot that the first of them names. The host then works
//     in vectors, and writes large outputs past the cache. `value` returns an `Index`, or
//     `together(...)` for several outputs; in a checked map, `checked` of either, and a failing
//     slot is left alone. The outputs are all `Out`s, or all `Window`s that hold every slot.
//     As the `check` of `checked_expand`, it stores `value(list)(rank)` at each item's slot.
// storing_kept(value(i, rank), outputs...)
//     The same as an `emit` for `compact`: it stores at `rank`.
// reading(engine, functor(i), inputs...)
//     For a functor that reads item `i` of each input: a `Window`, or anything with `prepare` (see
//     prefetch.hpp). The host then asks for that memory early. In a `ranked_map` it expects item
//     `before` to be read, in a `grid_map` that of the row, and in a `checked_expand` that of the
//     slot.
// gathering(engine, functor(i), source, picks)
//     The same for a functor that loads `source[picks[i]]`.
//
// expand(engine, offsets, lists, capacity, visit(Place))
//     Visits each item of each list once. `capacity` is the most items that there may be, usually
//     the size of an output; a device launch is sized by it. More items than that, or offsets that
//     decrease, are a fault, and then only some items are visited.
// expand_unordered(engine, offsets, lists, extent, visit(Place))
//     The same for lists inside positions `[0, extent)` whose offsets may decrease. Of the lists
//     that cover a position, the last is visited last; others may be visited before it, even twice.
// checked_expand(engine, offsets, lists, capacity, check(Place) -> Check)
//     The failure at the lowest slot fails the call.
// fill_lists(engine, out, offsets, lists, run_of(list) -> run(rank))
// fill_unordered(engine, out, offsets, lists, run_of(list) -> run(rank))
//     `out[slot] = run(rank)` by `expand`, or `out[position]` by `expand_unordered`, and several
//     times faster on the host. A run, such as `Progression`, may be asked for any rank below
//     `fill_width`, or eight times that for bytes, whatever the length of its list.
//
// segmented_reduce(engine, items, lists, reducer)
// segmented_reduce(engine, items, lists, on_short, on_long)
//     Folds each of `OffsetLists` or `RegularLists`, which may overlap. A list that leaves `items`
//     is a fault and counts as empty. Lists of up to `short_list_limit` items are folded left to
//     right, by `on_short`, which needs no `combine`; longer ones in an order that depends on the
//     list and the kind of engine alone. A reducer has a trivially copyable `State` and
//       State start(Index list)                    the neutral state
//       State add(State, Item, Index position)     positions reach a state in ascending order
//       State combine(State, State)                of any two disjoint sets of the list's items
//       void finish(State, Index list, Range)      runs once for every list, empty ones too
//     `add` may also be given items that follow a list; the states that come of them are dropped.
//     A reducer for which that is too slow declares a type `Costly`. Three members serve the host:
//       State add_if(State, Item, int rank, bool wanted)
//           In `on_short`, for `add`: lets a `State` that is not a number be folded a list to a
//           vector lane. It takes no branch, and returns its state as it is unless `wanted`.
//       bool may_change(State, Item)
//           In `on_long`, where few items do: false if `add` would return its state as it is.
//       State add_batch(State, const Item*)
//           In `on_long`: adds `host_batch_items` items, in vectors.
//     Two serve both engines:
//       State add_bytes(State, std::uint64_t word, std::uint64_t wanted)
//           For items of a byte whose order does not matter: adds those bytes of `word` whose top
//           bit is set in `wanted`.
//       bool is_final(State)
//           True if no further item can change the state, so that the rest need not be read.
#pragma once

#include <serrate/core/type_lists.hpp>
#include <serrate/kernels/primitives/atomics.hpp>
#include <serrate/kernels/primitives/bounds.hpp>
#include <serrate/kernels/primitives/checked.hpp>
#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/gathering.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>
#include <serrate/kernels/primitives/storing.hpp>

#ifdef SERRATE_FOR_DEVICE
#include <serrate/kernels/primitives/device/compact.hpp>
#include <serrate/kernels/primitives/device/expand.hpp>
#include <serrate/kernels/primitives/device/map.hpp>
#include <serrate/kernels/primitives/device/reduce.hpp>
#include <serrate/kernels/primitives/device/scan.hpp>
#include <serrate/kernels/primitives/device/segmented_reduce.hpp>
#define SERRATE_ENGINE ::serrate::detail::DeviceEngine
#define SERRATE_LAMBDA KOKKOS_LAMBDA
#else
#include <serrate/kernels/primitives/host/compact.hpp>
#include <serrate/kernels/primitives/host/expand.hpp>
#include <serrate/kernels/primitives/host/fill.hpp>
#include <serrate/kernels/primitives/host/map.hpp>
#include <serrate/kernels/primitives/host/scan.hpp>
#include <serrate/kernels/primitives/host/segmented_reduce.hpp>
#include <serrate/kernels/primitives/host/storing.hpp>
#define SERRATE_ENGINE ::serrate::detail::HostEngine
#define SERRATE_LAMBDA [=]
#endif

// A function with a SERRATE_LAMBDA must be static if two files compile it: nvcc copies a lambda
// through function pointers that it sets for each file, so a copy linked from another would crash.

// NOLINTBEGIN(bugprone-macro-parentheses): `kernel` names a template
#define SERRATE_INSTANTIATE(kernel, ...)                               \
  template decltype(kernel<SERRATE_ENGINE __VA_OPT__(, ) __VA_ARGS__>) \
      kernel<SERRATE_ENGINE __VA_OPT__(, ) __VA_ARGS__>;
// NOLINTEND(bugprone-macro-parentheses)

/// Compiles a kernel for this file's engine and for a list of core/type_lists.hpp.
#define SERRATE_COMPILE(kernel, TYPES) TYPES(SERRATE_INSTANTIATE, kernel)
