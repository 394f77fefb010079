#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/indexed_builders.hpp>
#include <serrate/reference/indexed_builders.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "indexed_builders",
    {
        SERRATE_ENTRY("localindex", indexing::localindex, SERRATE_NO_TYPES, "index length"),
        SERRATE_ENTRY("index_rpad_and_clip_axis0", indexing::rpad_and_clip_axis0, SERRATE_NO_TYPES,
                      "index target length"),
        SERRATE_ENTRY("index_rpad_and_clip_axis1", indexing::rpad_and_clip_axis1, SERRATE_NO_TYPES,
                      "starts stops target lists"),
        SERRATE_ENTRY("Index_nones_as_index", indexing::nones_as_index, SERRATE_NO_TYPES,
                      "index length"),
        SERRATE_ENTRY("IndexedArray_fill_count", indexed_array::fill_count, SERRATE_NO_TYPES,
                      "merged start length base"),
        SERRATE_ENTRY("IndexedArray_fill", indexed_array::fill, SERRATE_OFFSET_TYPES,
                      "merged start index length base"),
        SERRATE_ENTRY("IndexedArray_numnull_unique_64", indexed_array::numnull_unique,
                      SERRATE_NO_TYPES, "index length"),
        SERRATE_ENTRY("IndexedArray_reduce_next_fix_offsets_64",
                      indexed_array::reduce_next_fix_offsets, SERRATE_NO_TYPES,
                      "offsets starts lists last_stop"),
        SERRATE_ENTRY("IndexedOptionArray_rpad_and_clip_mask_axis1",
                      indexed_option_array::rpad_and_clip_mask_axis1, SERRATE_NO_TYPES,
                      "index mask length"),
    });

}  // namespace
}  // namespace serrate::detail::catalog
