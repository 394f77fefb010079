// select(engine, over(...), keep) -> Selection
// select(engine, over(...), keep, emit, outputs...) -> Selection
//
// Finds the `i` for which `keep(i, items...)` is true. It runs once for each, and may be checked.
// The kept items have slots from 0 on, in order. `emit(i, slot)` runs for each, and what it returns
// is stored at `slot`, as in a map. The `Selection` says for any position how many were kept before
// it, and is scratch. An `emit` that reads item `i` of a buffer is faster if its
// `items_read()` gives the address of that buffer.
//
//   // Index [4, -1, 7] gives carry = [4, 7], and next = [0, -1, 1].
//   const auto is_present = SERRATE_LAMBDA(Index /*i*/, Index item) { return item >= 0; };
//   const auto item = SERRATE_LAMBDA(Index i, Index /*slot*/) { return index[i]; };
//   const Selection present = select(engine, over(index), is_present, item, carry);
//   store_slots(engine, present, next);
//
// Cost: one pass over the sources and one over the kept items, with two bits of scratch for each
// item. `select_ranks` and `select_in_place`, below, work within lists in one pass on CUDA.
#pragma once

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/primitives/scan.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/select.hpp>
#include <serrate/kernels/primitives/kokkos/select_in_place.hpp>
#include <serrate/kernels/primitives/kokkos/select_ranks.hpp>
#else
#include <serrate/kernels/primitives/host/select.hpp>
#include <serrate/kernels/primitives/host/select_in_lists.hpp>
#endif

namespace serrate::detail {

template <class Engine, class Domain, class Keep>
Selection select(Engine& engine, const Domain& domain, const Keep& keep) {
  const SelectionScratch scratch(engine, domain.size());
  with_checks(engine, Applied<Domain, Keep>{domain, keep},
              [&](const auto& flags) { pack_flags(engine, scratch, flags); });
  return count_flags(engine, scratch);
}

template <class Engine, class Domain, class Keep, class Emit, class... Spans>
Selection select(Engine& engine, const Domain& domain, const Keep& keep, const Emit& emit,
                 const Spans&... spans) {
  const SelectionScratch scratch(engine, domain.size());
  with_checks(engine, Applied<Domain, Keep>{domain, keep}, [&](const auto& flags) {
    run_select(engine, scratch, flags, emit, outputs_of(spans...));
  });
  return scratch.selection();
}

/// Selects among `count` items whose flags come 64 at a time, lowest bit first: `flags(word)` runs
/// for each of `Selection::words_for(count)` words, and leaves the bits from `count` on clear.
template <class Engine, class Flags>
Selection select_by_words(Engine& engine, Index count, const Flags& flags) {
  const SelectionScratch scratch(engine, count);
  const Out<std::uint64_t> bits(scratch.bits, scratch.words(), engine.fault());
  map(engine, over(bits.size()), flags, bits);
  return count_flags(engine, scratch);
}

/// Runs `emit(i, slot)` for the items of a selection that is made already.
template <class Engine, class Emit, class... Spans>
void for_each_kept(Engine& engine, const Selection& kept, const Emit& emit, const Spans&... spans) {
  if (kept.size() > 0) run_kept(engine, kept, emit, outputs_of(spans...));
}

/// Stores at each position its slot, or -1 if it was not kept. If `only` has a list, positions
/// outside that list are not written.
template <class Engine, OffsetType T>
void store_slots(Engine& engine, const Selection& kept, Out<T> slots, Lists<Index> only = {}) {
  run_slots(engine, kept, slots, only);
}

struct TotalKept {
  Selection kept;

  SERRATE_FUNCTION Index operator()(Index /*i*/) const { return kept.total(); }
};

/// How many items were kept, on the host. Blocks.
template <class Engine>
Index read_total(Engine& engine, const Selection& kept) {
  const Out<Index> total = engine.template scratch<Index>(1);
  map(engine, over(1), TotalKept{kept}, total);
  return engine.read(total, 0);
}

/// Within lists: stores the rank in its list of each byte for which `keep(byte)` is true, and the
/// offsets of those ranks. There must be an offset. It fails at the first list whose offsets
/// decrease, or else unless `expected` bytes are kept. Lists that leave the bytes fail it too,
/// with one of those errors or as a fault.
/// Bytes [1, 0, 1, 1] with offsets [0, 2, 4] give ranks [0, 0, 1] and offsets [0, 1, 3].
template <class Engine, class Keep>
void select_ranks(Engine& engine, Window<const Index> offsets, In<std::int8_t> bytes,
                  const Keep& keep, Index expected, Out<Index> ranks, Out<Index> kept_offsets) {
  const ScratchScope scope(engine);
  run_select_ranks(engine, offsets, bytes, keep, expected,
                   ranks.subspan(0, within(expected, ranks)), kept_offsets);
}

/// Within lists and in place: keeps the first item of each list, and each other for which
/// `keep(item, previous)` is true, at the front of `items`. There must be an offset. Offsets that
/// decrease or leave the items are a fault.
/// With `!=`, items [5, 5, 5, 6] and offsets [0, 2, 4] give [5, 5, 6] and offsets [0, 1, 3].
template <class Engine, class T, class Keep>
void select_in_place(Engine& engine, Window<const Index> offsets, Out<T> items, const Keep& keep,
                     Out<Index> kept_offsets) {
  const ScratchScope scope(engine);
  run_select_in_place(engine, offsets, items, keep, kept_offsets);
}

}  // namespace serrate::detail
