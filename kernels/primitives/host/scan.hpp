// Reduce and scan on the host: both begin with the total of each chunk.
#pragma once

#include <array>

#include <serrate/kernels/primitives/common/operators.hpp>
#include <serrate/kernels/primitives/host/map.hpp>

namespace serrate::detail {

/// The totals of the first `wanted` of `chunks` equal chunks of `[0, count)`.
template <class Operator, class Values>
typename Operator::State* chunk_totals(HostEngine& engine, Index count, Index chunks, Index wanted,
                                       const Values& values) {
  using State = typename Operator::State;
  using Few = ForFew<Operator, ValueOf<Values>>;
  constexpr Index tile = Values::all_bytes ? tile_of<Byte> : host_tile;
  State* const totals = engine.scratch<State>(chunks).data();
  for_chunks(engine, "totals", wanted, [=](Index chunk) {
    const Range own = chunk_of(count, chunks, chunk);
    State total = Operator::neutral();
    for (Index first = own.begin; first < own.end; first += tile) {
      auto few = Few::neutral();
      const auto add = [&](Index /*k*/, const auto& value) { few = Few::combine(few, value); };
      evaluate_tile(values, first, lesser(tile, own.end - first), add);
      total = Operator::combine(total, few);
    }
    totals[chunk] = total;
  });
  return totals;
}

template <class Operator, class Values, class Finish>
void run_reduce(HostEngine& engine, Index count, const Values& values, const Finish& finish) {
  const Index chunks = engine.chunks_for(count);
  const auto* totals = chunk_totals<Operator>(engine, count, chunks, chunks, values);
  auto total = Operator::neutral();
  for (Index chunk = 0; chunk < chunks; ++chunk) total = Operator::combine(total, totals[chunk]);
  finish(total);
}

template <class Operator, class Values, class Emit, class... Items>
void run_scan(HostEngine& engine, Index count, const Values& values, const Emit& emit,
              const Outputs<Items...>& outputs) {
  using State = typename Operator::State;
  const Index chunks = engine.chunks_for(count);
  State* const totals = chunk_totals<Operator>(engine, count, chunks, chunks - 1, values);
  const Stores stores = stores_for(engine, outputs, count, Stores::direct);
  for_chunks(engine, "scan", chunks, [=](Index chunk) {
    State before = Operator::neutral();
    for (Index earlier = 0; earlier < chunk; ++earlier) {
      before = Operator::combine(before, totals[earlier]);
    }
    const Range own = chunk_of(count, chunks, chunk);
    Stream<host_tile, Items...> stream(outputs, own, stores);
    for (Index first = own.begin; first < own.end; first += host_tile) {
      std::array<State, host_tile> tile;
      const auto note = [&](Index k, const auto& value) { tile[k] = value; };
      const Index size = evaluate_tile(values, first, lesser(host_tile, own.end - first), note);
      const Tiles<Items...> tiles = stream.tiles();
      SERRATE_UNROLL_BY(4)
      for (Index k = 0; k < size; ++k) {
        tiles.store(k, values_of(result_of(emit, first + k, before)));
        before = Operator::combine(before, tile[k]);
        // GCC 13 would keep the sum in a vector register, and spill it in a way that stalls.
        if constexpr (std::is_integral_v<State>) asm("" : "+r"(before));
      }
      stream.put(size);
    }
    if (chunk == chunks - 1) totals[chunk] = before;
  });
  // An output that is too short is a fault here.
  outputs.store(count, values_of(result_of(emit, count, totals[chunks - 1])));
}

}  // namespace serrate::detail
