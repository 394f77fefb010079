#pragma once

#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/host/expand.hpp>

namespace serrate::detail {

/// The `expand_share` of `fill_lists`. Each list stores a fixed number of slots, of which later
/// lists overwrite those that are not its own, so that a short list takes no branch on its length.
template <class Offset, bool by_position, class RunOf>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool /*portable*/,
                  const Filling<by_position, RunOf>& filling) {
  const Index origin = wrapping_add(offsets[0], slots.begin);
  const Window<Index> out =
      filling.out.subspan(by_position ? origin : slots.begin, slots.end - slots.begin);
  const Index roomy_heads = greater(out.size() - fill_width + 1, 0);
  for (Index list = lists.begin; list < lists.end; ++list) {
    const Index start = offsets[list];
    const Index stop = offsets[list + 1];
    if (stop < start) return false;
    const Index head = wrapping_subtract(start, origin);
    const auto run = filling.run_of(list);
    Index at = greater(head, 0);
    if (is_below(head, roomy_heads)) [[likely]] {
      for (Index rank = 0; rank < fill_width; ++rank) out.store(head + rank, run(rank));
      at = head + fill_width;
    }
    const Index end = lesser(wrapping_subtract(stop, origin), out.size());
    for (; at < end; ++at) out.store(at, run(wrapping_subtract(at, head)));
  }
  return true;
}

}  // namespace serrate::detail
