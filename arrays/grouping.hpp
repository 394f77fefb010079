// From flat arrays to lists, and the sizes that those would have.
#pragma once

#include <serrate/arrays/detail/tallies.hpp>
#include <serrate/arrays/reducers.hpp>

namespace serrate {

/// A list for each of `groups` keys from 0 on, of the values that have it, in their order.
/// [7, 8, 9] with keys [2, 0, 2] and 3 give [[8], [], [7, 9]]. It takes linear time.
template <class T, class K, class Space, class Other>
Array<List<T>, Space> group_by(const Array<T, Space>& values, const Array<K, Other>& keys,
                               Index groups) {
  using namespace detail::arrays;
  static_assert(Integer<K>, "with a number of groups, the keys are a flat array of integers");
  return Inside::apply<List<T>>("group_by", detail::arrays::group_by, values, keys, groups);
}

/// Each distinct key, in ascending order, with its values. [7, 8, 9] with keys ["b", "a", "b"]
/// gives
/// [("a", [8]), ("b", [7, 9])]. NaNs count as one key.
template <class T, class K, class Space, class Other>
Array<Tuple<K, List<T>>, Space> group_by(const Array<T, Space>& values,
                                         const Array<K, Other>& keys) {
  using namespace detail::arrays;
  static_assert(Key<K>, "the keys are a flat array of numbers or strings, none of them missing");
  return Inside::apply<Tuple<K, List<T>>>("group_by", group_by_any_key, values, keys);
}

/// How often each of `groups` keys from 0 on occurs. [2, 0, 2] and 4 give [1, 0, 2, 0].
template <class K, class Space>
Array<Index, Space> bincount(const Array<K, Space>& keys, Index groups) {
  using namespace detail::arrays;
  static_assert(Integer<K>, "bincount takes a flat array of integers");
  const ArrayCall call(Inside::runtime(keys.workspace()), "bincount");
  check_groups(call, groups);
  const Node& node = Inside::node(keys);
  const Node counts =
      tally<EngineOf<Space>>(call, FlatSteps<K, Begin>(node), groups + 1, CountKey{groups});
  if (call.read(counts, groups) > 0) refuse_keys(call, node, groups);
  return Inside::make<Index>(keys.workspace(), part(call, counts, 0, groups));
}

/// The same up to the greatest key.
template <class K, class Space>
Array<Index, Space> bincount(const Array<K, Space>& keys) {
  static_assert(detail::arrays::Integer<K>, "bincount takes a flat array of integers");
  const auto greatest = static_cast<Index>(max(keys).value_or(0));
  return bincount(keys, keys.size() == 0 ? 0 : detail::clamp(greatest, 0, none - 1) + 1);
}

/// The lengths of the runs of equal numbers or strings, in the innermost lists or in a flat array.
/// [5, 5, 2, 5] gives [2, 1, 1]. Each NaN is a run of its own.
template <class T, class Space>
auto run_lengths(const Array<T, Space>& array) {
  using namespace detail::arrays;
  static_assert(Key<Innermost<T>>, "run_lengths takes numbers or strings, none of them missing");
  return Inside::apply<WithInnermost<T, Index>>("run_lengths", detail::arrays::run_lengths, array);
}

}  // namespace serrate
