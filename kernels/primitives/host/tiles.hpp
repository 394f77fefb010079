// Runs a functor on a tile of items with no early exit, so that the loop can use vectors. A tile in
// which a check fails is run again to find the first failure.
#pragma once

#include <serrate/kernels/primitives/derived.hpp>
#include <serrate/kernels/primitives/host/shares.hpp>
#include <serrate/kernels/primitives/prefetch.hpp>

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

/// Runs `visit(i)` from `begin` up to `end`, and tells `value` of each tile if it wants to know.
template <class Value, class Visit>
void for_prepared(const Value& value, Index begin, Index end, const Visit& visit) {
  if constexpr (requires { value.prepare(begin, end); }) {
    for (; end - begin > host_tile; begin += host_tile) {
      value.prepare(begin, host_tile);
      for (Index k = 0; k < host_tile; ++k) visit(begin + k);
    }
  }
  for (Index i = begin; i < end; ++i) visit(i);
}

/// `tile[k] = value(first + k)` for each `k` below `size`.
template <class Value, class T>
void evaluate_tile(const Value& value, Index first, Index size, T* tile) {
  prepare_tile(value, first, size);
  SERRATE_INDEPENDENT
  for (Index k = 0; k < size; ++k) tile[k] = static_cast<T>(value(first + k));
}

template <class Watch, class Inspect, class T>
void evaluate_tile(const Watched<Watch, Inspect>& value, Index first, Index size, T* tile) {
  prepare_tile(value.inspect, first, size);
  Index failures = 0;
  SERRATE_INDEPENDENT
  for (Index k = 0; k < size; ++k) {
    const auto item = value.inspect(first + k);
    tile[k] = static_cast<T>(item.value);
    failures += Index{item.check.failed()};
  }
  if (failures != 0) [[unlikely]] {
    report_first(value.watch, first, first + size, CheckOf<Inspect>{value.inspect});
  }
}

}  // namespace serrate::detail
