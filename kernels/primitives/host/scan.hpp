// Reduce and scan on the host: both begin with the total of each share.
#pragma once

#include <serrate/kernels/primitives/host/tiles.hpp>

namespace serrate::detail {

/// The totals of the first `wanted` of `shares` equal shares of `[0, count)`.
template <class Operator, class Value>
typename Operator::State* share_totals(HostEngine& engine, Index count, Index shares, Index wanted,
                                       Value value) {
  using State = typename Operator::State;
  State* const totals = engine.scratch<State>(shares).data();
  for_shares(engine, "totals", wanted, [=](Index share) {
    State total = Operator::neutral();
    for_prepared(value, share_begin(count, shares, share), share_begin(count, shares, share + 1),
                 [&](Index i) { total = Operator::combine(total, value(i)); });
    totals[share] = total;
  });
  return totals;
}

template <class Operator, class Value, class Finish>
void reduce(HostEngine& engine, Index count, Operator /*operation*/, Value value, Finish finish) {
  const ScratchScope scope(engine);
  count = greater(count, 0);
  const Index shares = engine.shares_for(count);
  const auto* totals = share_totals<Operator>(engine, count, shares, shares, value);
  auto total = Operator::neutral();
  for (Index share = 0; share < shares; ++share) total = Operator::combine(total, totals[share]);
  finish(total);
}

/// Runs `scan_share(begin, end, before)`, which returns the total at `end`, on equal shares of
/// `[0, count)`. Then it emits the total of all.
template <class Operator, class Value, class ScanShare, class Emit>
void scan_shares(HostEngine& engine, Index count, Value value, ScanShare scan_share, Emit emit) {
  using State = typename Operator::State;
  const ScratchScope scope(engine);
  count = greater(count, 0);
  const Index shares = engine.shares_for(count);
  State* const totals = share_totals<Operator>(engine, count, shares, shares - 1, value);
  for_shares(engine, "scan", shares, [=](Index share) {
    State before = Operator::neutral();
    for (Index earlier = 0; earlier < share; ++earlier) {
      before = Operator::combine(before, totals[earlier]);
    }
    const State after = scan_share(share_begin(count, shares, share),
                                   share_begin(count, shares, share + 1), before);
    if (share == shares - 1) totals[share] = after;
  });
  emit(count, totals[shares - 1]);
}

template <class Operator, class Value, class Emit>
void scan(HostEngine& engine, Index count, Operator /*operation*/, Value value, Emit emit) {
  using State = typename Operator::State;
  const auto scan_share = [=](Index begin, Index end, State before) {
    for_prepared(value, begin, end, [&](Index i) {
      const State own = value(i);
      emit(i, before);
      before = Operator::combine(before, own);
    });
    return before;
  };
  scan_shares<Operator>(engine, count, value, scan_share, emit);
}

}  // namespace serrate::detail
