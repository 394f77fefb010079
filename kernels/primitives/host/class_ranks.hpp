// Ranks items within their classes on the host: each share counts its classes, and then numbers its
// items from where the shares before it stop.
#pragma once

#include <array>

#include <serrate/kernels/primitives/host/stream.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

namespace serrate::detail {

inline constexpr Index most_host_classes = 256;

/// Stores to `ranks[i]` how many items before `i` have its class, and to `totals` each class's
/// size. A class outside `totals`, which has at most `most_host_classes` slots, is a fault.
template <class Class, class Rank>
void rank_in_classes(HostEngine& engine, Out<Rank> ranks, Out<Rank> totals,
                     Window<const Class> classes) {
  using Counts = std::array<Rank, most_host_classes>;
  const ScratchScope scope(engine);
  const Window<Rank> out = ranks.subspan(0, classes.size());
  const Index shares = engine.shares_for(out.size());
  Counts* const starts = engine.scratch<Counts>(shares).data();
  const bool bypass = should_bypass(engine, out.size(), sizeof(Rank));
  // Gives `note` each rank of a tile, and then `close` the number of them.
  const auto count_share = [=](Index share, Counts seen, const auto& note, const auto& close) {
    const Index end = share_begin(out.size(), shares, share + 1);
    for (Index first = share_begin(out.size(), shares, share); first < end; first += host_tile) {
      const Index size = lesser(host_tile, end - first);
      prepare_tile(classes, first, size);
      for (Index k = 0; k < size; ++k) {
        const Index own = classes[first + k];
        if (!totals.has(own)) {
          totals.fault().raise();
          return seen;
        }
        note(k, seen[own]++);
      }
      close(size);
    }
    return seen;
  };

  starts[0] = {};
  for_shares(engine, "classes", shares - 1, [=](Index share) {
    const auto ignore = [](auto... /*arguments*/) {};
    starts[share + 1] = count_share(share, {}, ignore, ignore);
  });
  for (Index share = 2; share < shares; ++share) {
    for (Index own = 0; own < totals.size(); ++own) starts[share][own] += starts[share - 1][own];
  }
  for_shares(engine, "ranks", shares, [=](Index share) {
    Stream<Rank> stream({out.data()}, share_begin(out.size(), shares, share), out.size(), bypass);
    const Counts seen = count_share(
        share, starts[share], [&](Index k, Rank rank) { stream.stage()[k] = rank; },
        [&](Index size) { stream.put(size); });
    for (Index own = 0; share == shares - 1 && own < totals.size(); ++own) {
      totals.store(own, seen[own]);
    }
  });
}

}  // namespace serrate::detail
