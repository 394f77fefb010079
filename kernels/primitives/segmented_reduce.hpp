// segmented_reduce(engine, lists, items, reducer)
// segmented_reduce(engine, lists, items, on_short, on_long)
// segmented_reduce(engine, virtual_lists, reducer)
//
// Folds the items of each of `Lists<Index>` or `RegularLists`, which may overlap. A list that
// leaves the items is a fault and counts as empty. A reducer has a trivially copyable `State` and
//
//   State start(Index list)                  the neutral state
//   State add(State, Item, Index rank)       ranks reach a state in ascending order
//   State combine(State, State)              of any two disjoint sets of the list's items
//   void finish(State, Index list, Range)    runs once for every list, empty ones too
//
// Lists of up to `short_list_limit` items are folded left to right, by `on_short`, which needs no
// `combine`. A longer one is folded in an order that depends on that list and on the space alone:
// common/reducers.hpp gives the orders, and the optional members that make a reducer faster, such
// as `is_final` for one that can stop early.
//
//   struct Total {  // Items [1, 2, 3] with offsets [0, 2, 3] give totals = [3, 3].
//     using State = Index;
//     Out<Index> totals;
//     SERRATE_FUNCTION State start(Index) const { return 0; }
//     SERRATE_FUNCTION State add(State sum, Index item, Index) const { return sum + item; }
//     SERRATE_FUNCTION State combine(State a, State b) const { return a + b; }
//     SERRATE_FUNCTION void finish(State sum, Index list, Range) const { totals.store(list, sum); }
//   };
//   segmented_reduce(engine, Lists(offsets, 2), items, Total{totals});
//
// The third call folds items that a functor computes; common/virtual_lists.hpp has it.
//
// Cost: one pass. Threads share the lists, and also the items of a long one.
#pragma once

#include <serrate/kernels/primitives/common/reducers.hpp>

#ifdef SERRATE_FOR_KOKKOS
#include <serrate/kernels/primitives/kokkos/segmented_reduce.hpp>
#else
#include <serrate/kernels/primitives/host/segmented_reduce.hpp>
#endif

namespace serrate::detail {

template <class Engine, class Segments, class Item, class OnShort, class OnLong>
void segmented_reduce(Engine& engine, const Segments& lists, In<Item> items,
                      const OnShort& on_short, const OnLong& on_long) {
  const ScratchScope scope(engine);
  if (lists.size() > 0) run_folds(engine, lists, items, on_short, on_long);
}

template <class Engine, class Segments, class Item, class Reducer>
void segmented_reduce(Engine& engine, const Segments& lists, In<Item> items,
                      const Reducer& reducer) {
  segmented_reduce(engine, lists, items, reducer, reducer);
}

}  // namespace serrate::detail
