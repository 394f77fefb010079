#include <serrate/catalog/entry.hpp>
#include <serrate/kernels/slicing_masks.hpp>
#include <serrate/reference/slicing_masks.hpp>

namespace serrate::detail::catalog {
namespace {

const Family family(
    "slicing_masks",
    {
        SERRATE_ENTRY("ListArray_getitem_jagged_numvalid", list_array::getitem_jagged_numvalid,
                      SERRATE_NO_TYPES, "total slice_starts slice_stops lists index index_size",
                      Error::slice_stops_before_starts, Error::slice_beyond_content),
        SERRATE_ENTRY("ListArray_getitem_jagged_shrink", list_array::getitem_jagged_shrink,
                      SERRATE_NO_TYPES,
                      "carry small_offsets large_offsets slice_starts slice_stops lists index"),
        SERRATE_ENTRY("ListOffsetArray_getitem_boolmask", list_offset_array::getitem_boolmask,
                      SERRATE_NO_TYPES, "new_offsets ranks mask offsets lists rank_count",
                      Error::offsets_decrease, Error::carry_length_differs),
    });

}  // namespace
}  // namespace serrate::detail::catalog
