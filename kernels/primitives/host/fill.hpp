#pragma once

#include <utility>

#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/host/appender.hpp>
#include <serrate/kernels/primitives/host/expand.hpp>

namespace serrate::detail {

/// A `Filling` that knows whether its output should go past the cache.
template <bool by_position, class RunOf, class T>
struct HostFilling : Filling<by_position, RunOf, T> {
  bool bypass;
};

/// The `expand_share` of `fill_lists`. A short list stages a whole block, of which later lists
/// overwrite what is not its own, so that it takes no branch on its length.
template <class Offset, bool by_position, class RunOf, class T>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool /*portable*/,
                  const HostFilling<by_position, RunOf, T>& filling) {
  const Index origin = wrapping_add(offsets[0], slots.begin);
  const Window<T> out =
      filling.out.subspan(by_position ? origin : slots.begin, slots.end - slots.begin);
  constexpr Index tile = tile_of<T>;
  Stream<T, 1, 2 * tile> stream({out.data()}, 0, out.size(), filling.bypass);
  T* const stage = stream.stage();
  Index written = 0;
  Index staged = 0;
  Index list = lists.begin;
  while (list < lists.end) {
    if (staged >= tile) {
      stream.put(staged);
      written += std::exchange(staged, 0);
    }
    // Whole short lists, while the share has room for a stage of them.
    if (offsets[list] == wrapping_add(origin, written + staged) &&
        written + tile + block_of<T> <= out.size()) {
      for (; list < lists.end && staged < tile; ++list) {
        const Index size = wrapping_subtract(offsets[list + 1], offsets[list]);
        if (offsets[list + 1] < offsets[list] || !is_below(size, block_of<T> + 1)) break;
        store_block(filling.run_of(list), 0, stage + staged);
        staged += size;
      }
      if (list == lists.end || staged >= tile) continue;
    }
    // A piece of any other list.
    const Index at = written + staged;
    const Index left = clamp(wrapping_subtract(offsets[list + 1], origin), at, out.size()) - at;
    const Index rank = wrapping_subtract(wrapping_add(origin, at), offsets[list]);
    if (offsets[list + 1] < offsets[list] || (left > 0 && !is_below(rank, none - left))) break;
    const Index size = lesser(left, tile);
    store_run(filling.run_of(list), rank, size, stage + staged);
    staged += size;
    list += Index{size == left};
  }
  stream.put(staged);
  return list >= lists.end;
}

template <class T, class Offset, class RunOf>
void fill_lists(HostEngine& engine, Out<T> out, In<Offset> offsets, Index lists, RunOf run_of) {
  const bool bypass = should_bypass(engine, out.size(), sizeof(T));
  expand(engine, offsets, lists, out.size(), HostFilling<false, RunOf, T>{{out, run_of}, bypass});
}

template <class Offset, class RunOf>
void fill_unordered(HostEngine& engine, Out<Index> out, In<Offset> offsets, Index lists,
                    RunOf run_of) {
  const bool bypass = should_bypass(engine, out.size(), sizeof(Index));
  expand_unordered(engine, offsets, lists, out.size(),
                   HostFilling<true, RunOf, Index>{{out, run_of}, bypass});
}

}  // namespace serrate::detail
