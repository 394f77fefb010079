// What the host does with `Ranks` a word at a time.
#pragma once

#include <cstdint>

#include <serrate/kernels/primitives/host/engine.hpp>
#include <serrate/kernels/primitives/lists.hpp>
#include <serrate/kernels/primitives/ranks.hpp>

namespace serrate::detail {

/// Stores to `counts` how many bits are set in the words before each of `words`.
void count_flags(HostEngine& engine, const std::uint64_t* bits, Index* counts, Index words);

/// `out[i] = ranks.rank_or_missing(i)` for those of `positions` that `ranks` has.
template <OffsetType T>
void spread_ranks(HostEngine& engine, Out<T> out, Ranks ranks, Range positions);

}  // namespace serrate::detail
