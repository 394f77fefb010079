// What makes a reducer of `segmented_reduce` faster, and the orders in which long lists are folded.
//
// All of these members are optional.
//
//   bool is_final(State)
//       True if no further item can change the state, so that the rest need not be read. Such a
//       reducer's state is a number, and depends on neither order nor rank.
//   State add_bytes(State, std::uint64_t word, std::uint64_t wanted)
//       For items of a byte whose order does not matter: adds those bytes of `word` whose top bit
//       is set in `wanted`.
//   State add_if(State, Item, int rank, bool wanted)
//       In `on_short`, in place of `add`: takes no branch, and returns its state as it is unless
//       `wanted`. The host then folds a list to a vector lane even if `State` is not a number.
//   bool may_change(State, Item)
//       In `on_long`, where few items do: false if `add` would return its state as it is.
//   State add_batch(State, const Item*)
//       In `on_long`: adds `host_batch_items` items, in vectors.
//   using Costly = void;
//       `add` is too slow to be given the items that follow a short list. Other reducers may be;
//       the states that come of those items are dropped.
//
// The order belongs to the space and not to the form, since it decides the last bits of a sum.
//
//   On a host: blocks of `host_fold_block` items, each folded as host/fold_block.hpp says, and then
//   combined from left to right.
//   On a GPU: blocks of `gpu_fold_block` items or more. In each, lane `k` of 32 folds every 32nd
//   item from the `k`th on, and the lanes are combined by halves. The blocks form at most 32 runs,
//   each combined from left to right, as the runs then are.
#pragma once

#include <serrate/kernels/primitives/common/bytes.hpp>
#include <serrate/kernels/primitives/common/lists.hpp>

namespace serrate::detail {

template <class Reducer, class Item>
concept AddsBytes = sizeof(Item) == 1 && requires {
  &Reducer::add_bytes;
};

template <class Reducer>
concept AddsIf = requires {
  &Reducer::add_if;
};

template <class Reducer>
concept StopsEarly = requires {
  &Reducer::is_final;
};

template <class Function>
concept IsCostly = requires {
  typename Function::Costly;
};

template <class Reducer>
SERRATE_FUNCTION bool is_final(const Reducer& reducer, const typename Reducer::State& state) {
  if constexpr (StopsEarly<Reducer>) {
    return reducer.is_final(state);
  } else {
    return false;
  }
}

/// Adds an item of a short list.
template <class Reducer, class State, class Item>
SERRATE_FUNCTION State add_item(const Reducer& reducer, State state, Item item, int rank) {
  if constexpr (AddsIf<Reducer>) {
    return reducer.add_if(state, item, rank, true);
  } else {
    return reducer.add(state, item, rank);
  }
}

/// The `wanted` of `add_bytes` for all of a word.
inline constexpr std::uint64_t all_bytes_wanted = 0x8080808080808080;

/// `wanted ? a : b`. The host takes a mask, which a compiler makes neither a branch nor a reason to
/// skip work.
template <class T>
requires std::is_arithmetic_v<T> SERRATE_FUNCTION T blend(bool wanted, T a, T b) {
#ifdef SERRATE_ON_DEVICE
  return wanted ? a : b;
#else
  using Bits = BitsOf<T>;
  const Bits differing = bits_as<Bits>(a) ^ bits_as<Bits>(b);
  const auto mask = static_cast<Bits>(-static_cast<Bits>(wanted));
  return bits_as<T>(static_cast<Bits>(bits_as<Bits>(b) ^ (differing & mask)));
#endif
}

}  // namespace serrate::detail
