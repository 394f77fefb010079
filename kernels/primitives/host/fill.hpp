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
  const Four first = Four{} + static_cast<std::uint64_t>(run(rank));
  for (std::uint64_t k = 0; k < fill_width; k += 4) {
    const Four values = first + Four{k * step, (k + 1) * step, (k + 2) * step, (k + 3) * step};
    std::memcpy(block + k, &values, sizeof values);
  }
}

/// The `expand_share` of `fill_lists`. Each list stages a whole block, of which later lists
/// overwrite what is not its own, so that a short list takes no branch on its length.
template <class Offset, bool by_position, class RunOf>
bool expand_share(Window<const Offset> offsets, Range lists, Range slots, bool /*portable*/,
                  const HostFilling<by_position, RunOf>& filling) {
  static_assert(fill_width * sizeof(Index) <= cache_line_bytes, "a block may reach back a line");
  const Index origin = wrapping_add(offsets[0], slots.begin);
  const Window<Index> out =
      filling.out.subspan(by_position ? origin : slots.begin, slots.end - slots.begin);
  Stream<Index, 1, host_tile + fill_width> stream({out.data()}, 0, filling.bypass);
  Index* const stage = stream.stage();
  Index staged = 0;
  const auto advance = [&](Index count) {
    staged += count;
    if (staged >= host_tile) [[unlikely]] {
      stream.put(std::exchange(staged, 0));
    }
  };
  Index at = 0;
  Index list = lists.begin;
  for (; list < lists.end; ++list) {
    const Index start = offsets[list];
    const Index stop = offsets[list + 1];
    if (stop < start) [[unlikely]]
      break;
    const auto run = filling.run_of(list);
    const Index size = clamp(wrapping_subtract(stop, origin), at, out.size()) - at;
    const Index rank = wrapping_subtract(wrapping_add(origin, at), start);
    at += size;
    if (rank == 0 && size <= fill_width) [[likely]] {
      store_block(run, 0, stage + staged);
      advance(size);
    } else if (size > 0 && !is_below(rank, none - size)) {
      break;
    } else if (size < fill_width) {
      for (Index k = 0; k < size; ++k) stage[staged + k] = run(rank + k);
      advance(size);
    } else {
      for (Index done = 0; done < size; done += fill_width) {
        const Index again = greater(done + fill_width - size, 0);  // The last block overlaps.
        store_block(run, rank + done - again, stage + staged - again);
        advance(fill_width - again);
      }
    }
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
