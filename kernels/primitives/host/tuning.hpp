// The thresholds of the host's tiles and vector forms, each with its reason.
#pragma once

#include <serrate/core/types.hpp>

namespace serrate::detail {

inline constexpr Index cache_line_bytes = 64;

/// Buffers that take unaligned vector stores begin a page: one store across two pages costs about
/// as much as a whole tile.
inline constexpr Index page_bytes = 4096;

/// Items that the host computes before it checks, scans or stores them. Their lines about fill a
/// core's write buffers, which then drain while the next tile is computed.
inline constexpr Index host_tile = 128;

/// Outputs go past the cache from this many bytes for each unit of `Tuning::host_grain`: 24 MiB.
/// The next kernel may still find a smaller one there.
inline constexpr Index host_bypass_bytes_per_grain = 1536;

/// An output of up to so many bytes is likely in a core's cache, where asking for it only costs.
inline constexpr Index host_cached_bytes = Index{1} << 20;

/// A tile of a table with at most so many columns is computed a column at a time, since a vector
/// loop over one row would never get going.
inline constexpr Index host_narrow_columns = 12;

/// `expand` marks each item with its list if this many lists have no more than so many items, and
/// then takes no branch on their lengths. Above that mean a branch miss per list is cheap.
inline constexpr Index host_marked_lists = 128;
inline constexpr Index host_marked_items = 2048;

/// A compaction lists the kept positions of so many words of flags at once, for one missed branch.
inline constexpr Index host_compact_words = 4;

/// Lists that are folded side by side at once: enough for the longer ones among them to fill
/// vectors.
inline constexpr Index host_lane_lists = 256;

/// Lanes read their lists out of order, so the items that far ahead are asked for.
inline constexpr Index host_lane_lookahead = 512;

/// Memory that is read in order is asked for so many bytes early.
inline constexpr Index host_read_ahead_bytes = 4096;

/// A gather asks for an item so many steps early: about the latency of memory.
inline constexpr Index host_prefetch_distance = 48;

/// A gather within lists of up to so many items reads its source ahead in order, that far.
inline constexpr Index host_near_items = 2048;

/// A tile of a gather is prefetched if its picks lie so many bytes apart on average. Closer ones
/// are read ahead as one stretch.
inline constexpr Index host_scattered_bytes = 16;

/// Items of a long list that are screened at once. One of them that matters costs a pass over all.
inline constexpr Index host_screen_items = 32;

/// A padded row of up to so many bytes is masked whole. A signed byte holds any distance in it.
inline constexpr Index host_narrow_bytes = 112;

/// A list of up to so many items is sorted as if it had that many, which fill whole vectors.
/// So many strings are sorted by pairs too.
inline constexpr Index host_paired_items = 8;

/// A list of more items than the first is sorted by a network, and one of more than the second,
/// which about fills the first-level cache, is cut into buckets first.
inline constexpr Index host_counting_limit = 16;
inline constexpr Index host_network_limit = 2048;

/// Keys are counted in bins of this many bits, enough to tell the exponents of doubles apart.
/// Neighbouring bins make a bucket, of which there are few enough for a line of each to stay in the
/// cache, and large enough to repay the start of a network.
inline constexpr int host_bin_bits = 12;
inline constexpr Index host_buckets = 256;
inline constexpr Index host_least_bucket = 256;

/// A run with more strings than this, or with a longer one, is left to all threads together.
inline constexpr Index host_small_run_strings = 2048;
inline constexpr Index host_small_run_bytes = 4096;

/// Groups of strings of up to this mean size are sorted as small runs from the start.
inline constexpr Index host_small_group_mean = 64;

/// The pivot of a large run is the longest of so many of its strings.
inline constexpr Index host_pivot_samples = 64;

}  // namespace serrate::detail
