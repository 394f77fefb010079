// A transposed table is a sequence of ascending columns, each of which passes over all of memory
// and uses a part of every sector. A GPU sorts short chunks of it by their first positions, so
// that all who use a sector do so while it is in the cache.
#pragma once

#include <serrate/kernels/primitives/primitives.hpp>

namespace serrate::detail {

template <class Visit>
struct VisitChunks {
  Window<const Index> positions;
  Window<const Index> order;  ///< Empty if the chunks are taken as they lie.
  Visit visit;

  SERRATE_FUNCTION void operator()(Index worker) const {
    constexpr int batch = nearby_chunk / warp_size;
    const Index turn = worker / warp_size;
    const Index first =
        (order.size() == 0 ? turn : order[turn]) * nearby_chunk + worker % warp_size;
    const auto item = [&](Index k) { return lesser(first + k * warp_size, positions.size() - 1); };
    Index own[batch];
    SERRATE_UNROLL
    for (int k = 0; k < batch; ++k) own[k] = positions[item(k)];
    SERRATE_UNROLL
    for (int k = 0; k < batch; ++k) visit(item(k), own[k]);
  }
};

/// A counting sort of the chunks, in any order within a bucket.
[[maybe_unused]] static In<Index> order_chunks(KokkosEngine& engine, Window<const Index> positions,
                                               Index extent) {
  const Index chunks = divide_up(positions.size(), nearby_chunk);
  int shift = 0;
  while (extent >> shift > nearby_buckets) ++shift;
  const Out<Index> order = engine.scratch<Index>(chunks);
  const Out<Index> tickets = engine.scratch<Index>(chunks);
  const Out<Index> starts = engine.scratch<Index>(nearby_buckets + 1);
  const auto zero = SERRATE_LAMBDA(Index /*bucket*/) { return 0; };
  map(engine, over(nearby_buckets), zero, starts);
  const auto draw = SERRATE_LAMBDA(Index chunk) {
    const Index bucket = positions[chunk * nearby_chunk] >> shift & (nearby_buckets - 1);
    return atomic_add(starts, bucket, 1) * nearby_buckets + bucket;
  };
  map(engine, over(chunks), draw, tickets);
  const auto size = SERRATE_LAMBDA(Index bucket) { return starts[bucket]; };
  scan(engine, over(nearby_buckets), size, Add{}, starts);
  const auto place = SERRATE_LAMBDA(Index chunk) {
    const Index ticket = tickets[chunk];
    order.store(starts[ticket % nearby_buckets] + ticket / nearby_buckets, chunk);
  };
  map(engine, over(chunks), place);
  return order;
}

/// Calls `visit(i, positions[i])` at least once for each `i`, in an order that suits a gather at
/// the positions, which should lie within `extent` of each other.
template <class Visit>
void visit_nearby(KokkosEngine& engine, Window<const Index> positions, Index extent, Visit visit) {
  const ScratchScope scope(engine);
  const Index chunks = divide_up(positions.size(), nearby_chunk);
  Window<const Index> order;
  if (positions.size() >= lesser(engine.tuning().tile_limit, least_nearby_positions)) {
    order = order_chunks(engine, positions, extent).subspan(0, chunks);
  }
  // Few chunks to a thread, or those that run at once would lie too far apart in the order.
  map(engine, over(chunks * warp_size), costly(VisitChunks<Visit>{positions, order, visit}));
}

}  // namespace serrate::detail
