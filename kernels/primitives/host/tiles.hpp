// Runs a functor on a tile of items with no early exit, so that the loop can use vectors. A tile in
// which a check fails is run again to find the first failure.
#pragma once

#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/host/shares.hpp>

namespace serrate::detail {

/// Reports the first failure from `begin` up to `end`. False if there is none.
template <class Checker>
bool report_first(HostEngine::Reporter report, Index begin, Index end, const Checker& check) {
  for (Index i = begin; i < end; ++i) {
    const Check outcome = check(i);
    if (outcome.failed()) {
      report(i, outcome);
      return true;
    }
  }
  return false;
}

/// `tile[k] = value(first + k)` for each `k` below `size`.
template <class Value, class T>
void evaluate_tile(const Value& value, Index first, Index size, T* tile) {
  SERRATE_INDEPENDENT
  for (Index k = 0; k < size; ++k) tile[k] = static_cast<T>(value(first + k));
}

template <class Inspect, class T>
void evaluate_tile(const Watched<HostEngine::Reporter, Inspect>& value, Index first, Index size,
                   T* tile) {
  Index failures = 0;
  SERRATE_INDEPENDENT
  for (Index k = 0; k < size; ++k) {
    const auto item = value.inspect(first + k);
    tile[k] = static_cast<T>(item.value);
    failures |= item.check.failed() ? -1 : 0;
  }
  if (failures != 0) [[unlikely]] {
    report_first(value.watch, first, first + size, CheckOf<Inspect>{value.inspect});
  }
}

}  // namespace serrate::detail
