// Every threshold of the kernels, each with its reason. harness/edges.hpp aims the tests at them.
#pragma once

#include <serrate/core/types.hpp>

namespace serrate::detail {

/// What may change at run time. None of it changes a result.
struct Tuning {
  /// Leave out the code for particular hardware: CUDA's on a Kokkos engine, and the vector code on
  /// a host engine.
  bool portable = false;

  /// Give each piece of scratch an allocation of its own, for memory checkers.
  bool separate_scratch = false;

  /// Lists plus items that a host chunk must have: some 10 µs of work, against a launch of 1 µs.
  Index host_grain = 16384;

  /// Cut work into this many chunks, if it suffices, however few threads there are.
  Index least_host_chunks = 1;

  /// An upper limit on the lists plus items of a tile, beside each primitive's own.
  Index tile_limit = none;

  /// Thresholds so low that a few items reach every parallel path.
  static Tuning forced() {
    Tuning tuning;
    tuning.host_grain = 2;
    tuning.least_host_chunks = 7;
    tuning.tile_limit = 13;
    return tuning;
  }
};

// ---- Blocks of a GPU, and Kokkos teams

/// Eight such blocks fill a multiprocessor.
inline constexpr int block_threads = 256;
inline constexpr int warp_size = 32;
inline constexpr int block_warps = block_threads / warp_size;

/// The portable form runs a block on a team of so many threads, and a warp on so many vector lanes.
/// Any smaller powers of two give the same results. Tests define these two to show that, and so
/// that nothing counts on threads that run in step.
#ifndef SERRATE_TEAM_THREADS
#define SERRATE_TEAM_THREADS block_threads
#endif
#ifndef SERRATE_VECTOR_LANES
#define SERRATE_VECTOR_LANES warp_size
#endif
inline constexpr int team_threads = SERRATE_TEAM_THREADS;
inline constexpr int vector_lanes = SERRATE_VECTOR_LANES;

/// Items that a thread takes at once. Their loads overlap, which narrow items need to fill the
/// memory pipeline, and fewer blocks are launched.
inline constexpr int thread_items = 8;
inline constexpr int tile_items = block_threads * thread_items;

/// A map that is checked or has several outputs fills it with fewer, and is up to 10% faster so.
inline constexpr int wide_thread_items = 2;

/// Shared memory that each thread of a scan fills. Larger tiles look back less often, and on CUDA
/// four of these fit a multiprocessor. A team may count on 32 kB only.
inline constexpr int cuda_scan_bytes = 192;
inline constexpr int team_scan_bytes = 64;

/// A tile whose predecessors are not ready asks again after so long, to spare the cache.
inline constexpr unsigned look_back_pause_ns = 200;

/// The threads of a team that interprets a chain, and those that a multiprocessor must have
/// registers for: more if no value has 64 bits. Each slot takes 2 kB of a team's scratch.
inline constexpr int chain_threads = 64;
inline constexpr int resident_chain_threads = 768;
inline constexpr int resident_narrow_chain_threads = 1024;

// ---- Chunks and tiles of the host

inline constexpr Index cache_line_bytes = 64;

/// Buffers that take unaligned vector stores begin a page: one store across two pages costs about
/// as much as a whole tile.
inline constexpr Index page_bytes = 4096;

/// Threads take chunks as they become free; several each even out chunks of unequal cost.
inline constexpr Index host_chunks_per_thread = 4;

/// Items that the host computes before it checks, scans or stores them. Their lines about fill a
/// core's write buffers, which then drain while the next tile is computed.
inline constexpr Index host_tile = 128;

/// Outputs go past the cache from this many bytes for each unit of `Tuning::host_grain`: 24 MiB.
/// The next kernel may still find a smaller one there.
inline constexpr Index host_bypass_bytes_per_grain = 1536;

/// An output of up to so many bytes is likely in a core's cache, where asking for it only costs.
inline constexpr Index host_cached_bytes = Index{1} << 20;

/// Memory that is read in order is asked for so many bytes early.
inline constexpr Index host_read_ahead_bytes = 4096;

/// A tile of a gather is prefetched if its picks lie so many bytes apart on average. Closer ones
/// are read ahead as one stretch.
inline constexpr Index host_scattered_bytes = 16;

/// A tile of a grid with at most so many columns is computed a column at a time, since a vector
/// loop over one row would never get going.
inline constexpr Index host_narrow_columns = 7;

// ---- select and partition

/// Flags are often bytes, of which a thread needs many in flight.
inline constexpr int select_thread_items = 16;

/// The host lists the kept positions of so many words of flags at once, for one missed branch.
inline constexpr Index host_select_words = 4;

/// Offsets plus items that the host selects from in place at once, within the first-level cache.
inline constexpr Index host_in_place_entries = 2048;

/// A thread's vectors in `select_in_place`: tiles of 32 kB, so few that looking back costs little
/// even if items are bytes.
inline constexpr int in_place_vectors = 8;

/// With more keys than this, the histograms of `partition` outgrow their tiles.
inline constexpr Index most_counted_keys = 256;

/// The items of a CUDA warp in `partition`: so many that the counts are few beside them, and so few
/// that the warps fill the device.
inline constexpr int most_partition_run = 4096;

// ---- group, and tables of counts

/// The host deals items into buckets by so many bits of their keys. A line of each bucket of a few
/// columns then stays in the second-level cache.
inline constexpr int host_group_bits = 9;

/// It finds the places of so many items at once, which stay in the first-level cache for all
/// columns.
inline constexpr Index host_group_tile = 2048;

/// One thread sorts a bucket of up to so many items, in about a millisecond. All share a larger
/// one.
inline constexpr Index host_cached_group_items = Index{1} << 18;

/// A GPU's threads add to up to so many copies of a table, so that few meet at one count. Together
/// the copies have no more counts than the second, a small part of its cache.
inline constexpr Index gpu_count_copies = 256;
inline constexpr Index gpu_cached_counts = Index{1} << 18;

// ---- for_each_item

/// Ranks of a run that the host stores however short its list is: two AVX2 stores, which hold all
/// but one in 250 lists of mean length three.
inline constexpr Index fill_width = 8;

/// The host marks so many items of short lists with their lists before it visits them.
inline constexpr Index host_marked_items = 1024;

/// A block keeps the runs of its lists in shared memory if they are no larger than the first of
/// these. A functor that holds no more than the second, a list's bounds, is cheaper to call again.
inline constexpr int most_shared_run_bytes = 16;
inline constexpr int most_plain_run_of_bytes = 24;

// ---- segmented_reduce

/// The host folds short lists in order of length, so that their loops are predicted. A batch of
/// lists stays in the first-level cache; above the mean length a branch miss per list is cheap.
inline constexpr int host_batch_lists = 512;
inline constexpr int host_length_classes = 16;
inline constexpr Index host_short_mean = 12;

/// The host folds so many items from the start of a list, however short it is, if the reducer's
/// state is no larger than this. Larger states cost more to store than the missed branch does.
inline constexpr Index host_fold_width = 8;
inline constexpr Index host_fold_width_state = 16;

/// Items at the start of a long list that a GPU's thread tries first if they may decide its result.
/// The host tries `host_fold_width`, after which random bools leave one list in 256 open. On a GPU
/// such a list costs a warp.
inline constexpr int gpu_opening_items = 16;

/// Where first items may decide long lists, the host asks for so many of them at once.
inline constexpr Index host_apart_lists = 64;

/// Lists that the host folds side by side at once: enough for the longer ones among them to fill
/// vectors. They are read out of order, so the items so far ahead are asked for.
inline constexpr Index host_lane_lists = 256;
inline constexpr Index host_lane_lookahead = 512;

/// Items of a long list that are screened at once. One of them that matters costs a pass over all.
inline constexpr Index host_screen_items = 32;

/// A CUDA thread folds a list of up to this many items as it meets it, and a block takes so many
/// lists at once. The others, about one in ten, are left for a few full warps.
inline constexpr Index quick_list_limit = 5;
inline constexpr int quick_tile_lists = 4 * block_threads;

/// From this mean length on, a CUDA warp copies its lists to shared memory before its threads fold
/// them. Eight blocks fit a multiprocessor with the least stage; a block has no room for more than
/// the most.
inline constexpr Index staged_fold_mean = 16;
inline constexpr Index least_stage_bytes = 2048;
inline constexpr Index most_stage_bytes = 6144;

/// It copies a long list in pieces of this size, which leave room for six blocks.
inline constexpr int long_stage_bytes = 4096;

// The next five fix the order of floating-point operations, and so the last bits of results.

/// One thread folds a list of up to this many items, left to right. Lists of about 40 items are
/// common, and too short for a warp.
inline constexpr Index short_list_limit = 64;

/// Longer lists fold in blocks counted from their start. A host block is long enough to hide the
/// combining of its lanes.
inline constexpr Index host_fold_block = 16384;

/// Items of a long list that a reducer's `add_batch` takes: eight for each of eight lanes.
inline constexpr Index host_batch_items = 64;

/// A warp folds a GPU's block. A list has at most so many blocks, which grow to fit, that one warp
/// can combine their results in a few microseconds, while they still fill the device.
inline constexpr Index gpu_fold_block = 2048;
inline constexpr Index gpu_fold_blocks = 4096;

// ---- Virtual lists. These too fix the order of floating-point operations.

/// The most items of a short one: the pairs of 23 items or the triples of 12. Collision events have
/// fewer, and then a loop is a single launch.
inline constexpr Index short_virtual_list = 256;

/// The items of a piece. Within these limits a list has about a piece for each stored item, which
/// bounds their memory.
inline constexpr Index least_virtual_piece = 64;
inline constexpr Index most_virtual_piece = 4096;

/// A thread merges so many pieces, in each of three rounds. That many pieces fill a GPU, and a
/// longer list has longer ones.
inline constexpr Index merged_pieces = 64;
inline constexpr Index most_pieces = merged_pieces * merged_pieces * merged_pieces;

// ---- segmented_sort

/// A list of up to this many items is sorted by counting, for each item, those that precede it.
/// That is quadratic, but has no branch to miss and no barrier.
inline constexpr Index counting_sort_limit = 64;

/// A CUDA thread sorts a list of up to this many items in registers, and a warp a longer one.
inline constexpr int tiny_sort_limit = 8;

/// A team sorts so many items in scratch memory, starting from runs that it sorts by counting.
inline constexpr int sort_chunk = 2048;
inline constexpr int sort_run = 16;

/// The host sorts a list of up to so many items as if it had that many, which fill whole vectors.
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

// ---- Families of kernels

/// The host copies the tuples of a list from a table if there are no more than this: 16 kB for each
/// member. It copies a block at a time, and one block holds the pairs or triples of five items.
inline constexpr Index host_tuple_table = 2048;
inline constexpr Index host_tuple_block = 12;

/// So few ranges are compared each with each, which needs no answer from a GPU.
inline constexpr Index few_ranges = 32;

/// The host copies this many bytes of a string however short it is: one AVX2 store.
inline constexpr Index host_short_bytes = 32;

/// Bytes of a string that one call compares with a pivot: a few vectors on a GPU, and on the host
/// enough to repay finding the pivot.
inline constexpr Index gpu_compared_bytes = 32;
inline constexpr Index host_compared_bytes = 1024;

/// A padded row of up to so many bytes is masked whole. A signed byte holds any distance in it.
inline constexpr Index host_narrow_bytes = 112;

/// A run of tied strings with more strings than this, or with a longer one, is left to all threads
/// together.
inline constexpr Index host_small_run_strings = 2048;
inline constexpr Index host_small_run_bytes = 4096;

/// Groups of strings of up to this mean size are sorted as small runs from the start.
inline constexpr Index host_small_group_mean = 64;

/// The pivot of a large run is the longest of so many of its strings.
inline constexpr Index host_pivot_samples = 64;

/// All threads together compare a string that is longer than this with its neighbour.
inline constexpr Index granule_bytes = 4096;

/// Slots of padded text that are filled at once, from code points that the cache holds.
inline constexpr int code_point_tile = 4096;

/// The ragged transpose cuts columns into ranges. Wider ones waste more on rows that end early, and
/// narrower ones take more launches.
inline constexpr Index first_range_columns = 16;
inline constexpr Index column_range_growth = 8;

/// Columns of a table that a host thread takes at once: enough for most rows of a few items.
inline constexpr Index host_strip_columns = 16;

/// A GPU gathers at the positions of a transposed table in chunks, which it sorts into buckets by
/// where they lie. Fewer positions than the least fit the cache in any order.
inline constexpr Index least_nearby_positions = Index{1} << 22;
inline constexpr Index nearby_chunk = 4 * Index{warp_size};
inline constexpr Index nearby_buckets = 4096;

/// In a range of so many columns and few rows, a thread finds its group's tail once for several.
inline constexpr Index wide_range_columns = 1024;
inline constexpr Index wide_range_turns = 8;

/// A GPU inverts a permutation in buckets, each of which fills 32 kB of a block's storage.
inline constexpr int most_bucket_bits = 13;

/// There, a tile is stray if its ascending runs are shorter than this on average.
inline constexpr int least_mean_run = 16;

/// One tile in so many may be stray and yet be dealt, which is cheaper than clearing the scratch.
inline constexpr Index tiles_per_dealt_stray = 32;

/// The columns of a regular table's groups are lists of their own if they have so many items on
/// average. Items of shorter ones find their column by a division.
inline constexpr Index tall_column = 16;

}  // namespace serrate::detail
