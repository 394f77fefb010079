#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include <serrate/kernels/primitives/fill.hpp>
#include <serrate/kernels/primitives/host/expand.hpp>
#include <serrate/kernels/primitives/host/stream.hpp>

namespace serrate::detail {

/// A `Filling` that knows whether its output should go past the cache.
template <bool by_position, class RunOf>
struct HostFilling : Filling<by_position, RunOf> {
  bool bypass;
};

/// Stores `fill_width` values of a run, from `rank` on.
template <class Run>
void store_block(const Run& run, Index rank, Index* block) {
  SERRATE_INDEPENDENT
  SERRATE_UNROLL_BY(1)
  for (Index k = 0; k < fill_width; ++k) block[k] = run(rank + k);
}

/// The multiples of the step are then worked out once, and not for each list.
inline void store_block(const Progression& run, Index rank, Index* block) {
  using Four [[gnu::vector_size(32)]] = std::uint64_t;
  const auto step = static_cast<std::uint64_t>(run.step);
  Four values = Four{0, 1, 2, 3} * step + static_cast<std::uint64_t>(run(rank));
  for (Index k = 0; k < fill_width; k += 4, values += 4 * step) {
    std::memcpy(block + k, &values, sizeof values);
  }
}

/// Stores `size` values of a run from `rank` on, and asks for no others.
template <class Run>
void store_run(const Run& run, Index rank, Index size, Index* values) {
  if (size < fill_width) {
    for (Index k = 0; k < size; ++k) values[k] = run(rank + k);
    return;
  }
  const Index last = size - fill_width;  // This block may overlap the one before.
  for (Index k = 0; k < last; k += fill_width) store_block(run, rank + k, values + k);
  store_block(run, rank + last, values + last);
}

/// The `expand_share` of `fill_lists`. A short list stages a whole block, of which later lists
/// overwrite what is not its own, so that it takes no branch on its length.
template <class Offset, bool by_position, class RunOf>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool /*portable*/,
                  const HostFilling<by_position, RunOf>& filling) {
  const Index origin = wrapping_add(offsets[0], slots.begin);
  const Window<Index> out =
      filling.out.subspan(by_position ? origin : slots.begin, slots.end - slots.begin);
  Stream<Index, 1, 2 * host_tile> stream({out.data()}, 0, out.size(), filling.bypass);
  Index* const stage = stream.stage();
  Index written = 0;
  Index staged = 0;
  Index list = lists.begin;
  while (list < lists.end) {
    if (staged >= host_tile) {
      stream.put(staged);
      written += std::exchange(staged, 0);
    }
    // Whole short lists, while the share has room for a stage of them.
    if (offsets[list] == wrapping_add(origin, written + staged) &&
        written + host_tile + fill_width <= out.size()) {
      for (; list < lists.end && staged < host_tile; ++list) {
        const Index size = wrapping_subtract(offsets[list + 1], offsets[list]);
        if (offsets[list + 1] < offsets[list] || !is_below(size, fill_width + 1)) break;
        store_block(filling.run_of(list), 0, stage + staged);
        staged += size;
      }
      if (list == lists.end || staged >= host_tile) continue;
    }
    // A piece of any other list.
    const Index at = written + staged;
    const Index left = clamp(wrapping_subtract(offsets[list + 1], origin), at, out.size()) - at;
    const Index rank = wrapping_subtract(wrapping_add(origin, at), offsets[list]);
    if (offsets[list + 1] < offsets[list] || (left > 0 && !is_below(rank, none - left))) break;
    const Index size = lesser(left, host_tile);
    store_run(filling.run_of(list), rank, size, stage + staged);
    staged += size;
    list += Index{size == left};
  }
  stream.put(staged);
  return list >= lists.end;
}

template <class Offset, class RunOf>
void fill_lists(HostEngine& engine, Out<Index> out, In<Offset> offsets, Index lists, RunOf run_of) {
  const bool bypass = should_bypass(engine, out.size(), sizeof(Index));
  expand(engine, offsets, lists, out.size(), HostFilling<false, RunOf>{{out, run_of}, bypass});
}

template <class Offset, class RunOf>
void fill_unordered(HostEngine& engine, Out<Index> out, In<Offset> offsets, Index lists,
                    RunOf run_of) {
  const bool bypass = should_bypass(engine, out.size(), sizeof(Index));
  expand_unordered(engine, offsets, lists, out.size(),
                   HostFilling<true, RunOf>{{out, run_of}, bypass});
}

}  // namespace serrate::detail
