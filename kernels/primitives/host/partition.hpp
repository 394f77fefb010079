// Each chunk counts its keys, and then numbers its items from where the chunks before it stop.
#pragma once

#include <array>

#include <serrate/kernels/primitives/host/stream.hpp>

namespace serrate::detail {

template <class Keys, class Rank>
void run_partition(HostEngine& engine, Index count, const Keys& keys, Out<Rank> totals,
                   Out<Rank> ranks) {
  using Counts = std::array<Rank, most_counted_keys>;
  const Index chunks = engine.chunks_for(count);
  Counts* const starts = engine.scratch<Counts>(chunks).data();
  // Counts on from `seen`, and appends the ranks to the outputs, if there are any.
  const auto count_chunk = [=](Index chunk, Counts seen, auto& stream, const auto& values) {
    const Range own = chunk_of(count, chunks, chunk);
    for (Index first = own.begin; first < own.end; first += host_tile) {
      const Index size = lesser(host_tile, own.end - first);
      const auto tiles = stream.tiles();
      prefetch(keys, first, size);
      for (Index k = 0; k < size; ++k) {
        const Index key = keys(first + k);
        if (!totals.has(key)) {
          totals.fault().raise();
          return seen;
        }
        tiles.store(k, values(seen[key]++));
      }
      stream.put(size);
    }
    return seen;
  };

  starts[0] = {};
  for_chunks(engine, "keys", chunks - 1, [=](Index chunk) {
    Stream<host_tile> nowhere({}, {}, Stores::direct);
    starts[chunk + 1] = count_chunk(chunk, {}, nowhere, [](Rank /*rank*/) { return together(); });
  });
  for (Index chunk = 2; chunk < chunks; ++chunk) {
    for (Index key = 0; key < totals.size(); ++key) starts[chunk][key] += starts[chunk - 1][key];
  }

  const Outputs<Rank> outputs = outputs_of(ranks);
  const Stores stores = stores_for(engine, outputs, count, Stores::direct);
  for_chunks(engine, "ranks", chunks, [=](Index chunk) {
    Stream<host_tile, Rank> stream(outputs, chunk_of(count, chunks, chunk), stores);
    const Counts seen =
        count_chunk(chunk, starts[chunk], stream, [](Rank rank) { return together(rank); });
    for (Index key = 0; chunk == chunks - 1 && key < totals.size(); ++key) {
      totals.store(key, seen[key]);
    }
  });
}

}  // namespace serrate::detail
