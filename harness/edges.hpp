// The lengths at which the primitives change their ways, for all tests that aim at them.
#pragma once

#include <initializer_list>
#include <set>
#include <vector>

#include <serrate/kernels/primitives/common/selection.hpp>
#include <serrate/kernels/primitives/tuning.hpp>

namespace serrate::detail::harness {

/// Each threshold of the primitives and its two neighbours, from 0 on, in ascending order.
inline const std::vector<Index>& edge_lengths() {
  static const std::vector<Index> all = [] {
    const std::initializer_list<Index> thresholds = {
        1,
        Tuning::forced().tile_limit,
        2 * Tuning().host_grain,
        Selection::word_bits,
        host_batch_lists,
        host_length_classes,
        fill_width,
        host_fold_width,
        host_tuple_block,
        host_tile,
        host_narrow_columns,
        host_marked_items,
        host_lane_lists,
        host_lane_lookahead,
        host_in_place_entries,
        host_compared_bytes,
        few_ranges,
        most_counted_keys,
        host_screen_items,
        host_batch_items,
        host_paired_items,
        host_counting_limit,
        host_network_limit,
        host_small_run_strings,
        host_small_run_bytes,
        host_pivot_samples,
        block_threads,
        warp_size,
        thread_items,
        tile_items,
        block_threads * wide_thread_items,
        2 * tile_items,
        4 * tile_items,
        block_threads * (team_scan_bytes / 8 - 1),
        block_threads * (cuda_scan_bytes / 8 - 1),
        block_threads * (cuda_scan_bytes / 16 - 1),
        gpu_opening_items,
        quick_list_limit,
        quick_tile_lists,
        counting_sort_limit,
        tiny_sort_limit,
        sort_chunk,
        sort_run,
        host_strip_columns,
        vector_bytes,
        host_short_bytes,
        first_range_columns,
        first_range_columns * column_range_growth,
        short_list_limit,
        host_fold_block,
        gpu_fold_block,
    };
    std::set<Index> lengths;
    for (const Index edge : thresholds) lengths.insert({edge - 1, edge, edge + 1});
    return std::vector<Index>(lengths.begin(), lengths.end());
  }();
  return all;
}

}  // namespace serrate::detail::harness
