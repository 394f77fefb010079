// The thresholds that several primitives share, each with its reason. See also host/tuning.hpp.
#pragma once

#include <serrate/core/types.hpp>

namespace serrate::detail {

/// Thresholds that may change at run time. None of them changes a result.
struct Tuning {
  /// Use the forms in plain Kokkos and plain C++ only: no warp intrinsics, look-back or AVX2.
  bool portable = false;

  /// Give each piece of scratch an allocation of its own, for memory checkers.
  bool separate_scratch = false;

  /// Lists plus items that a host share must have: some 10 µs of work, against a launch of 1 µs.
  Index host_grain = 16384;

  /// Cut work into this many shares, if it suffices, however few threads there are.
  Index least_host_shares = 1;

  /// An upper limit on the lists plus items of a device tile, beside each primitive's own.
  Index tile_limit = none;

  /// Thresholds so low that a few items reach every parallel path.
  static Tuning forced() {
    Tuning tuning;
    tuning.host_grain = 2;
    tuning.least_host_shares = 7;
    tuning.tile_limit = 13;
    return tuning;
  }
};

/// Threads take shares as they become free; several each even out shares of unequal cost.
inline constexpr Index host_shares_per_thread = 4;

/// The host visits short lists in order of length, so that their loops are predicted. A chunk of
/// lists stays in the first-level cache; above the mean length a branch miss per list is cheap.
inline constexpr int host_chunk_lists = 512;
inline constexpr int host_length_classes = 16;
inline constexpr Index host_short_mean = 12;

/// Slots that `fill_lists` stores on the host however short a list is: two AVX2 stores, which hold
/// all but one in 250 lists of mean length three.
inline constexpr Index fill_width = 8;

/// The host folds so many items from the start of a list, however short it is, if the reducer's
/// state is no larger than this. Larger states cost more to store than the missed branch does.
inline constexpr Index host_fold_width = 8;
inline constexpr Index host_fold_width_state = 16;

/// Items at the start of a list that are tried first if they may decide its result. Random bools
/// leave one list in 256 open after eight. On a device such a list costs a warp, so it tries more.
inline constexpr Index host_opening_items = 8;
inline constexpr int device_opening_items = 16;

/// The host copies the tuples of a list from a table if there are no more than this: 4 kB for each
/// member. It copies a block at a time, and one block holds the pairs or triples of five items.
inline constexpr Index host_tuple_table = 2048;
inline constexpr Index host_tuple_block = 12;

/// Threads of a device team. Eight such teams fill a multiprocessor.
inline constexpr int team_threads = 256;
inline constexpr int warp_lanes = 32;

/// Items that a device thread takes at once. Their loads overlap, which narrow items need to fill
/// the memory pipeline, and fewer blocks are launched.
inline constexpr int thread_items = 8;
inline constexpr int tile_items = team_threads * thread_items;

/// A map that moves offsets, as checked ones do, fills it with fewer, and is up to 10% faster so.
inline constexpr int wide_thread_items = 2;

/// A CUDA team keeps the runs of a fill in shared memory if they are no larger than the first of
/// these. A functor that holds no more than the second, a list's bounds, is cheaper to call again.
inline constexpr int most_shared_run_bytes = 24;
inline constexpr int most_plain_run_of_bytes = 24;

/// Shared memory that each thread of the CUDA scan fills: 23 items of 8 bytes. Larger tiles look
/// back less often, and four of these fit a multiprocessor.
inline constexpr int scan_lane_bytes = 192;

/// A tile whose predecessors are not ready asks again after so long, to spare the cache.
inline constexpr unsigned look_back_pause_ns = 200;

/// A CUDA thread folds a list of up to this many items as it meets it, and a team takes so many
/// lists at once. The others, about one in ten, are left for a few full warps.
inline constexpr Index quick_list_limit = 5;
inline constexpr int quick_tile_lists = 4 * team_threads;

/// From this mean length on, a CUDA warp copies its lists to shared memory before its threads fold
/// them. Eight teams fit a multiprocessor with the least stage; a team has no room for more than
/// the most.
inline constexpr Index staged_fold_mean = 16;
inline constexpr Index least_stage_bytes = 2048;
inline constexpr Index most_stage_bytes = 6144;

/// It copies a long list in pieces of this size, which leave room for six teams.
inline constexpr int long_stage_bytes = 4096;

/// A list of up to this many items is sorted by counting, for each item, those that precede it.
/// That is quadratic, but has no branch to miss and no barrier.
inline constexpr Index counting_sort_limit = 64;

/// A CUDA thread sorts a list of up to this many items in registers, and a warp a longer one.
inline constexpr int tiny_sort_limit = 8;

/// Device threads that visit the items outside a sort's lists, of which there are seldom any.
inline constexpr Index margin_workers = 65536;

/// A team sorts so many items in scratch memory, starting from runs that it sorts by counting.
inline constexpr int sort_chunk = 2048;
inline constexpr int sort_run = 16;

/// Columns of a table that a host worker takes at once: enough for most rows of a few items.
inline constexpr Index host_strip_columns = 16;

/// Bytes of text that a device thread takes at once, for one search of the offsets.
inline constexpr Index device_piece_bytes = 16;

/// The host copies this many bytes of a string however short it is: one AVX2 store.
inline constexpr Index host_short_bytes = 32;

/// The ragged transpose cuts columns into bands. Wider ones waste more on rows that end early, and
/// narrower ones take more launches.
inline constexpr Index first_band_columns = 16;
inline constexpr Index band_growth = 8;

// The constants below fix the order of floating-point operations, and so the last bits of results.

/// One thread folds a list of up to this many items, left to right. Lists of about 40 items are
/// common, and too short for a warp.
inline constexpr Index short_list_limit = 64;

/// Longer lists fold in blocks counted from their start. A host block is long enough to hide the
/// combining of its lanes.
inline constexpr Index host_fold_block = 16384;

/// Items of a long list that a reducer's `add_batch` takes: eight for each of eight lanes.
inline constexpr Index host_batch_items = 64;

/// A warp folds a device block. A list has at most so many blocks, which grow to fit, that one
/// warp can combine their results in a few microseconds, while they still fill the device.
inline constexpr Index device_fold_block = 2048;
inline constexpr Index device_fold_blocks = 4096;

}  // namespace serrate::detail
