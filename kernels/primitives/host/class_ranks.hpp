// Ranks items within their classes on the host: each share counts its classes, and then numbers its
// items from where the shares before it stop.
#pragma once

#include <array>

#include <serrate/kernels/primitives/host/shares.hpp>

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
  const auto count_share = [=](Index share, Counts seen, const auto& note) {
    const Index end = share_begin(out.size(), shares, share + 1);
    for (Index i = share_begin(out.size(), shares, share); i < end; ++i) {
      const Index own = classes[i];
      if (!totals.has(own)) {
        totals.fault().raise();
        break;
      }
      note(i, seen[own]++);
    }
    return seen;
  };

  starts[0] = {};
  for_shares(engine, "classes", shares - 1, [=](Index share) {
    starts[share + 1] = count_share(share, {}, [](Index /*i*/, Rank /*rank*/) {});
  });
  for (Index share = 2; share < shares; ++share) {
    for (Index own = 0; own < totals.size(); ++own) starts[share][own] += starts[share - 1][own];
  }
  for_shares(engine, "ranks", shares, [=](Index share) {
    const Counts seen =
        count_share(share, starts[share], [&](Index i, Rank rank) { out.store(i, rank); });
    for (Index own = 0; share == shares - 1 && own < totals.size(); ++own) {
      totals.store(own, seen[own]);
    }
  });
}

}  // namespace serrate::detail
