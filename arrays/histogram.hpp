// Histograms of flat arrays. A loop has them too. They are the same on every run and space.
#pragma once

#include <serrate/arrays/bins.hpp>
#include <serrate/arrays/detail/histograms.hpp>
#include <serrate/arrays/operations.hpp>

namespace serrate {

/// How many values fall into each bin. [0.5, 2, 0] and `Bins(2, 0, 4)` give [2, 1].
template <class T, class Space>
Array<Index, Space> histogram(const Array<T, Space>& values, const Bins& bins) {
  using namespace detail::arrays;
  static_assert(Number<T>, "histogram takes a flat array of numbers: flatten it, and drop_none");
  const ArrayCall call(Inside::runtime(values.workspace()), "histogram");
  const FlatSteps<T, Begin> steps(Inside::node(values));
  return Inside::make<Index>(values.workspace(),
                             count_in_bins<EngineOf<Space>>(call, steps, bins, Bundle{}));
}

/// The sum of their weights.
template <class T, class W, class Space, class Other>
Array<double, Space> histogram(const Array<T, Space>& values, const Bins& bins,
                               const Array<W, Other>& weights) {
  using namespace detail::arrays;
  require_one_space<Space, Other>();
  static_assert(Number<T> && Number<W>,
                "histogram takes flat arrays of numbers: flatten them, and drop_none");
  const ArrayCall call(Inside::runtime(values.workspace()), "histogram");
  const FlatSteps<Tuple<T, W>, Begin> steps(
      zip(call, {Inside::node(values), Inside::node(weights)}, 0));
  return Inside::make<double>(
      values.workspace(),
      weigh_in_bins<EngineOf<Space>>(call, steps, bins, GetMember<0>{}, GetMember<1>{}));
}

}  // namespace serrate
