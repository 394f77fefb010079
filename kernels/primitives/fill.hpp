// Primitives that give each list a run of values: the commonest use of `expand`.
#pragma once

#include <serrate/kernels/primitives/lists.hpp>

namespace serrate::detail {

/// The run `first`, `first + step`, `first + 2 * step` and so on.
struct Progression {
  Index first;
  Index step;

  SERRATE_FUNCTION Index operator()(Index rank) const {
    return wrapping_add(first, wrapping_multiply(rank, step));
  }
};

/// The visitor that stores runs. The host has a faster `expand_share` for it.
template <bool by_position, class RunOf, class T = Index>
struct Filling {
  Out<T> out;
  RunOf run_of;

  SERRATE_FUNCTION void operator()(Place item) const {
    out.store(by_position ? item.position : item.slot, run_of(item.list)(item.rank));
  }
};

template <class Engine, class T, class Offset, class RunOf>
void fill_lists(Engine& engine, Out<T> out, In<Offset> offsets, Index lists, RunOf run_of) {
  expand(engine, offsets, lists, out.size(), Filling<false, RunOf, T>{out, run_of});
}

template <class Engine, class Offset, class RunOf>
void fill_unordered(Engine& engine, Out<Index> out, In<Offset> offsets, Index lists, RunOf run_of) {
  expand_unordered(engine, offsets, lists, out.size(), Filling<true, RunOf>{out, run_of});
}

}  // namespace serrate::detail
